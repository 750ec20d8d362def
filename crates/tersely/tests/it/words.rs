//! Languages, and rows that a caller has already split or counted.

use tersely::corpus::{Corpus, Vocabulary};
use tersely::{Batch, Status, Tersely};

use crate::common::{BASE, fit};

#[test]
fn the_language_is_detected() {
    let texts = [
        "der Drucker ist nicht da",
        "das Papier und der Drucker",
        "ich habe das Passwort nicht",
        "mein Passwort ist weg",
    ];
    let model = fit(2, &texts).into_model();
    assert_eq!((model.language(), model.vocabulary().id("der")), (Some("de"), None));
}

#[test]
fn stemming_joins_forms_and_shows_whole_words() {
    let texts = [
        "deliveries delayed",
        "delivery delays",
        "delivery lost",
        "batteries drain",
        "battery draining",
        "battery",
    ];
    let model = Tersely::builder()
        .topics(2)
        .stem("auto")
        .build()
        .unwrap()
        .fit(&texts)
        .unwrap()
        .into_model();
    assert!(
        model.vocabulary().id("delivery").is_some()
            && model.vocabulary().id("deliveries").is_none()
    );
    let rows = model.predict(&["delaying", "delivery"]).unwrap();
    assert!(rows[0].status() == Status::Ok && rows[0].topic() == rows[1].topic());
}

#[test]
fn chinese_is_split_into_words() {
    let model = fit(2, &["电脑坏了", "电脑很慢", "买 SSD"]).into_model();
    assert!(["电脑", "买", "ssd"].iter().all(|word| model.vocabulary().id(word).is_some()));
}

#[test]
fn texts_tokens_and_counts_agree() {
    let tersely = Tersely::builder().topics(2).build().unwrap();
    let tokens: Vec<Vec<&str>> = BASE.iter().map(|text| text.split(' ').collect()).collect();
    let (mut corpus, mut vocabulary) = (Corpus::new(), Vocabulary::new());
    for row in &tokens {
        corpus
            .push(&mut row.iter().map(|word| vocabulary.insert(word).unwrap()).collect::<Vec<_>>())
            .unwrap();
    }
    let expected = tersely.fit(&BASE).unwrap();
    for batch in [Batch::tokens(&tokens), Batch::counts(&corpus, &vocabulary)] {
        assert_eq!(tersely.fit_batch(&batch).unwrap().assignments(), expected.assignments());
    }
    let own = tersely.fit_batch(&Batch::tokens(&[["The", "a b"], ["X", "the"]])).unwrap();
    assert!(own.model().vocabulary().iter().eq(["The", "X", "a b", "the"]));
}

#[test]
fn named_words_find_their_forms_and_their_case() {
    let tokens = Batch::tokens(&[["NYC", "Jam"], ["NYC", "Login"]]);
    let fit = Tersely::builder()
        .topics(2)
        .ignore(["NYC"])
        .seed_words("Mine", ["Jam"])
        .build()
        .unwrap()
        .fit_batch(&tokens)
        .unwrap();
    assert!(fit.model().vocabulary().iter().eq(["Jam", "Login"]) && fit.notices().is_empty());
    let fit = Tersely::builder()
        .stem("en")
        .ignore(["charging"])
        .build()
        .unwrap()
        .fit(&["charged twice", "charges twice"])
        .unwrap();
    assert!(fit.model().vocabulary().iter().eq(["twice"]));
}
