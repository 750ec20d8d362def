//! Names for clusters. The texts are model-written.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use tersely_corpus::text::Namer;

fn name_of(texts: &[&str], language: &str) -> Option<String> {
    Namer::new(texts, language).names(&[Vec::from_iter(0..texts.len())]).remove(0)
}

proptest! {
    #[test]
    fn names_differ_and_several_texts_share_each_part(
        rows in vec((vec(select(&["card", "pin", "lost", "fee", "the", "my", "not", "late.", "42"][..]), 1..7), 0..4usize), 0..60),
    ) {
        let texts: Vec<String> = rows.iter().map(|(words, _)| words.join(" ")).collect();
        let members = |cluster| Vec::from_iter((0..rows.len()).filter(|&row| rows[row].1 == cluster));
        let clusters: Vec<Vec<usize>> = (0..4).map(members).collect();
        let mut namer = Namer::new(&texts, "en");
        let mut seen = BTreeSet::new();
        let twice = [namer.names(&clusters), namer.names(&clusters)];
        for (cluster, name) in twice.iter().flat_map(|names| clusters.iter().zip(names)) {
            let Some(name) = name else { continue };
            prop_assert!(seen.insert(name.clone()) && !name.contains('.'));
            for part in name.split([':', ',']).map(str::trim) {
                let holders: BTreeSet<_> = cluster.iter().map(|&row| &texts[row]).filter(|text| text.contains(part)).collect();
                prop_assert!(holders.len() >= 2, "{name}");
                prop_assert!(!["the", "my", "42"].iter().any(|word| part.starts_with(word)), "{name}");
                prop_assert!(!["the", "my", "not"].iter().any(|word| part.ends_with(word)), "{name}");
            }
        }
    }

    #[test]
    fn any_text_is_taken(texts in vec("\\PC{0,12}", 1..4), shared in "\\PC{0,12}") {
        let texts: Vec<String> = texts.iter().map(|own| format!("{own}{shared}")).collect();
        let names = Namer::new(&texts, "en").names(&[[0, 1, 2, 9]]);
        prop_assert!(names[0].as_ref().is_none_or(|name| !name.trim().is_empty()));
    }
}

#[test]
fn a_phrase_is_spelt_as_people_wrote_it() {
    let cases: [(&[&str], &str, &str); 6] = [
        (&["Top-up by SEPA failed", "a top-up by SEPA, please"], "en", "top-up by SEPA"),
        (
            &["The app is not loading today", "app is not loading at all"],
            "en",
            "app is not loading",
        ),
        (
            &["Ich habe mein Passwort vergessen", "Leider das Passwort vergessen!"],
            "de",
            "Passwort vergessen",
        ),
        (&["Мой заказ не пришёл вовремя", "Почему заказ не пришёл?"], "ru", "заказ не пришёл"),
        (&["我忘记密码了", "忘记密码怎么办"], "zh", "忘记密码"),
        (&["パスワードを変更したい", "パスワードを変更できますか"], "ja", "パスワードを変更"),
    ];
    for (texts, language, name) in cases {
        assert_eq!(name_of(texts, language).as_deref(), Some(name));
    }
}

#[test]
fn a_telling_word_that_the_phrase_lacks_follows_it() {
    let texts =
        ["freeze it, my bank account", "bank account hacked, freeze", "bank account? Freeze"];
    assert_eq!(name_of(&texts, "en").unwrap(), "bank account: freeze");
}

#[test]
fn nothing_that_points_to_a_person_is_in_a_name() {
    let secrets = [
        "jo@example.org",
        "https://example.org/jo",
        "example.org",
        "@jo_doe",
        "4929123456",
        "AB-123456",
        "0800 123 456",
        "(555) 123-4567",
        "10.20.30.40",
        "example.net/u/jo",
        "example.co.uk",
        "u/jodoe",
        "#1234-AB-5678",
    ];
    for secret in secrets {
        let texts = [format!("late parcel {secret} again"), format!("my late parcel {secret}")];
        let name = name_of(&[&texts[0], &texts[1]], "en").unwrap();
        assert_eq!(name, "late parcel", "{secret}");
    }
    assert_eq!(name_of(&["Office 2019 broke", "my Office 2019"], "en").unwrap(), "Office 2019");
    assert_eq!(name_of(&["ASP.NET page hangs", "my ASP.NET page"], "en").unwrap(), "ASP.NET page");
    assert_eq!(name_of(&["3岁女儿失踪", "寻找5岁女儿"], "zh").unwrap(), "女儿");
    assert_eq!(name_of(&["Jo owes rent", "jo owes rent!", "walrus"], "en"), None);
}

#[test]
fn a_reserved_name_is_not_given() {
    let texts = ["late parcel again", "my late parcel"];
    let mut namer = Namer::new(&texts, "en");
    namer.reserve("Late Parcel");
    assert_eq!(namer.names(&[[0, 1]]), [Some("late: parcel".to_owned())]);
}
