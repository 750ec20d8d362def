//! Detecting languages, their lists, and the keys of their words.

use proptest::prelude::*;
use tersely_corpus::text::{Languages, StopList, WordTokenizer, word_key};
use tersely_corpus::{CorpusBuilder, Tokenizer};

fn detect(texts: &[&str]) -> Languages {
    let mut builder = CorpusBuilder::new();
    builder.add_texts(texts, &WordTokenizer::as_spelt()).unwrap();
    Languages::detect(builder.corpus(), builder.vocabulary()).unwrap()
}

fn words(tokenizer: WordTokenizer, text: &str) -> Vec<String> {
    let mut words = Vec::new();
    tokenizer.tokenize(text, &mut |word| words.push(word.to_owned()));
    words
}

#[test]
fn kindred_languages_are_told_apart() {
    let cases = [
        ("ru", "Я не могу зайти на сайт, что мне делать, если это уже было"),
        ("uk", "Я не можу зайти на сайт, що мені робити, якщо це вже було"),
        ("bg", "Не мога да вляза, какво да правя, ако това се повтори"),
        ("cs", "Nemůžu se přihlásit, co mám dělat, když jsem to už zkusil"),
        ("sk", "Nemôžem sa prihlásiť, čo mám robiť, keď som to už skúsil"),
        ("es", "No puedo entrar en mi cuenta porque el código es muy largo"),
        ("pt", "Não posso entrar na minha conta porque o código é muito longo"),
        ("ar", "لماذا لم يصل الطلب الى المنزل في هذا اليوم"),
        ("fa", "چرا سفارش من هنوز به خانه نرسیده است و این خیلی بد است"),
        ("vi", "Tôi không nhận được hàng và tôi muốn hoàn tiền"),
    ];
    for (code, text) in cases {
        assert_eq!(detect(&[text]).codes(), [code]);
    }
    assert!(detect(&["parcel late", "die cast model"]).codes().is_empty());
    assert!(detect(&["Mac OS update", "no sound", "DOS prompt", "no refund"]).codes().is_empty());
    let queries: Vec<String> =
        ('a'..='z').map(|letter| format!("{letter}ork {letter}orks {letter}orking")).collect();
    assert_eq!(detect(&queries.iter().map(String::as_str).collect::<Vec<_>>()).codes(), ["en"]);
    assert!(detect(&[&queries.join(" ").replace("orks", "ork")]).codes().is_empty());
}

#[test]
fn a_mixed_corpus_spares_what_is_a_word_in_its_other_language() {
    let english =
        ["where is my car", "the car is not here", "it was in the car", "what about that car"];
    let french = ["je ne suis pas là", "le colis est pour vous car", "nous avons une carte"];
    let languages = detect(&[&english[..], &english, &french].concat());
    assert_eq!(languages.codes(), ["en", "fr"]);
    let list = languages.stop_list();
    assert!(list.contains("the") && list.contains("nous"));
    assert!(!list.contains("car") && !list.contains("pas"));
}

#[test]
fn no_list_holds_a_negation_or_a_subject() {
    for code in StopList::languages() {
        let list = StopList::for_language(code).unwrap();
        assert!(StopList::negations(code).iter().all(|word| !list.contains(word)), "{code}");
    }
    let subjects = [
        ("es", "estado"),
        ("fr", "son avions"),
        ("hu", "cikk új"),
        ("pl", "rok numer"),
        ("id", "masalah waktu"),
        ("ko", "시간"),
        ("fa", "سال کار"),
        ("ms", "akaun bank bayaran"),
    ];
    for (code, subjects) in subjects {
        let list = StopList::for_language(code).unwrap();
        assert!(subjects.split(' ').all(|word| !list.contains(word)), "{code}");
    }
}

#[test]
fn spellings_of_a_word_share_a_key_and_other_words_do_not() {
    for forms in [
        "고양이 고양이가 고양이들이",
        "앱 앱이 앱에서는",
        "ΔΕΜΑ δέμα",
        "счёт счет",
        "خدمة خدمه",
        "۴۰۴ 404",
    ] {
        let keys: Vec<_> = forms.split(' ').map(|form| word_key(form, None)).collect();
        assert!(keys.iter().all(|key| *key == keys[0]), "{forms}");
    }
    for [first, second] in [
        ["결과", "결제"],
        ["속도", "속"],
        ["마을", "마"],
        ["종이", "종"],
        ["추가", "추"],
        ["año", "ano"],
    ] {
        assert_ne!(word_key(first, None), word_key(second, None));
    }
}

#[test]
fn the_first_version_keeps_its_ways() {
    let text = "طَلَب 배송은 ชำระ";
    assert_eq!(words(WordTokenizer::first_version(), text), ["طَلَب", "배송은", "ชํ", "า", "ระ"]);
    assert_eq!(words(WordTokenizer::new(), text), ["طلب", "배송", "ชำระ"]);
}

#[test]
fn symbols_are_words_only_if_asked_for() {
    let text = "ok👍🏽 ❤️ 🇩🇪 5€";
    assert_eq!(words(WordTokenizer::new(), text), ["ok", "5"]);
    assert_eq!(words(WordTokenizer::new().symbols(true), text), ["ok", "👍", "❤", "🇩🇪", "5", "€"]);
}

proptest! {
    #[test]
    fn keeping_the_spelling_changes_no_key(text in "[a-cA-CßẞİıIΣσςά-ώאבְ-ָا-يً-ْ가-갛은이ёЁ ]{0,20}") {
        let keys = |tokenizer| -> Vec<String> {
            words(tokenizer, &text).iter().map(|word| word_key(word, None).into_owned()).collect()
        };
        prop_assert_eq!(keys(WordTokenizer::as_spelt()), keys(WordTokenizer::new()));
    }
}

#[test]
fn a_word_that_was_listed_as_it_is_can_be_taken_off() {
    let mut list = StopList::default();
    list.insert("Wi-Fi");
    list.remove("Wi-Fi");
    assert_eq!(list.iter().len(), 0);
}
