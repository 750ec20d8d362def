//! Cleaning, stemming, copies and row order, through a fit and its model.

use proptest::prelude::*;
use tersely::corpus::clean::Step;
use tersely::{Batch, Builder, Cleaning, Error, Fit, Flag, Method, Notice, Preset, Status};
use tersely::{Tersely, TopicId};

use crate::common::{BASE, fit, labels, reopened, statuses};

const FOOTER: &str = "Printed on recycled password paper";

fn fit_with(builder: Builder, texts: &[impl AsRef<str>]) -> Fit {
    builder.topics(2).build().unwrap().fit(texts).unwrap()
}

fn words(fit: &Fit) -> Vec<&str> {
    let mut words: Vec<&str> = fit.model().vocabulary().iter().collect();
    words.sort_unstable();
    words
}

fn mail(text: &str) -> String {
    format!("<p>Hi Jo,</p><p>{text}</p><p>{FOOTER}</p><blockquote>walrus</blockquote>")
}

fn mails() -> Vec<String> {
    BASE.repeat(2).into_iter().map(mail).collect()
}

#[test]
fn a_saved_model_cleans_as_its_fit_did() {
    let (clean, dirty) = (fit(2, &BASE.repeat(2)), fit(2, &mails()));
    assert_eq!(dirty.assignments(), clean.assignments());
    let steps: Vec<_> =
        dirty.summary().cleaning.iter().map(|taken| (taken.step, taken.rows)).collect();
    assert_eq!(steps, [(Step::Html, 12), (Step::Quotes, 12), (Step::Boilerplate, 12)]);

    let model = reopened(dirty.model());
    assert_eq!(model, *dirty.model());
    assert_eq!(
        model.predict(&[mail("toner")]).unwrap(),
        clean.model().predict(&["toner"]).unwrap()
    );
    let updated = model.update(&[mail("toner smudge")]).unwrap();
    assert_eq!(updated.model().vocabulary().len(), model.vocabulary().len() + 1);
    assert!(!String::from_utf8_lossy(&model.to_bytes()).contains("recycled"));
}

#[test]
fn only_the_chosen_steps_run() {
    let has = |builder: Builder, word| words(&fit_with(builder, &mails())).contains(&word);
    let html = || Tersely::builder().clean(Cleaning::Only(vec![Step::Html]));
    assert!(has(html(), "walrus") && !has(html(), "blockquote"));
    assert!(has(Tersely::builder().clean("none".parse::<Cleaning>().unwrap()), "blockquote"));
    assert!(has(Tersely::builder().preset(Preset::Paper), "blockquote"));
    assert!(!has(html().preset(Preset::Paper), "blockquote"));
}

#[test]
fn own_tokens_are_never_cleaned() {
    let rows = [["n/a"], ["@desk"], ["<p>"]];
    let fit =
        Tersely::builder().topics(1).build().unwrap().fit_batch(&Batch::tokens(&rows)).unwrap();
    assert_eq!(words(&fit), ["<p>", "@desk", "n/a"]);
    assert!(fit.model().cleaner().steps().is_empty());

    let asked = Tersely::builder().clean(Cleaning::Only(vec![Step::Html])).build().unwrap();
    let refusal = asked.fit_batch(&Batch::tokens(&rows));
    assert!(matches!(refusal, Err(Error::Inapplicable { name: "clean", .. })));
}

#[test]
fn batches_of_any_kind_and_size_keep_their_order() {
    // Together these are more than is held in memory.
    let long = format!("toner{}", " ".repeat(6 << 20));
    let tersely = Tersely::builder().topics(2).build().unwrap();
    let mut trainer = tersely.trainer();
    trainer.add(&Batch::texts(&["n/a", &long, &long, &long, ""])).unwrap();
    trainer.add(&Batch::tokens(&[["login"]])).unwrap();
    trainer.add(&Batch::texts(&["-", "toner"])).unwrap();
    let fit = trainer.fit().unwrap();
    let topics: Vec<_> = fit.assignments().iter().map(|row| row.topic().map(|id| id.0)).collect();
    assert_eq!(topics, [None, Some(0), Some(0), Some(0), None, Some(1), None, Some(0)]);
    assert_eq!(fit.assignments()[6].flag(), Some(Flag::NonAnswer));
}

#[test]
fn non_answers_are_flagged_by_every_method() {
    let texts = [&BASE[..], &["N/A", "Walked out", "", "<p>none</p>", "nil"]].concat();
    for method in [Method::LapDmm, Method::BstcP] {
        let builder = Tersely::builder().method(method).non_answers(["walked out"]).keep(["nil"]);
        let fit = fit_with(builder, &texts);
        let flagged: Vec<bool> =
            fit.assignments()[6..].iter().map(|row| row.flag() == Some(Flag::NonAnswer)).collect();
        assert_eq!(flagged, [true, true, false, true, false]);
        assert_eq!(statuses(&fit.assignments()[6..10]), [Status::Empty; 4]);
        assert_eq!(reopened(fit.model()).predict(&texts).unwrap(), fit.assignments());
    }
}

#[test]
fn a_negation_alone_places_no_row_and_leads_no_name() {
    let texts = ["not printing", "not scanning", "not copying", "it is not", "login"];
    let fit = Tersely::builder().topics(1).build().unwrap().fit(&texts).unwrap();
    assert_eq!(fit.model().topics()[0].keywords()[1], "not");
    assert_eq!(fit.assignments()[3].status(), Status::Empty);
    let rows = fit.model().predict(&["it is not", "not walrus"]).unwrap();
    assert_eq!(statuses(&rows), [Status::Empty, Status::Unknown]);

    let too_few_to_detect = ["не работает", "не пришла"];
    let fit = Tersely::builder().topics(1).build().unwrap().fit(&too_few_to_detect).unwrap();
    assert_eq!(fit.model().topics()[0].keywords()[1], "не");
}

#[test]
fn a_known_language_is_stemmed_and_named_words_are_found() {
    let texts = ["it was charged", "it is charged", "the charges", "is it charging", "the parcels"];
    assert_eq!(words(&fit_with(Tersely::builder(), &texts)), ["charged", "parcels"]);
    assert_eq!(words(&fit_with(Tersely::builder().stem("none"), &texts)).len(), 4);
    assert_eq!(words(&fit_with(Tersely::builder(), &["charged", "charges"])).len(), 2);

    let very_many = texts.repeat(20_001);
    assert_eq!(words(&fit_with(Tersely::builder(), &very_many)).len(), 4);
    assert_eq!(words(&fit_with(Tersely::builder().stem("auto"), &very_many)).len(), 2);

    let kept =
        fit_with(Tersely::builder().keep(["charges"]).seed_words("Post", ["parcel"]), &texts);
    assert_eq!((words(&kept), kept.notices()), (vec!["charges", "parcels"], &[][..]));
    let apart =
        Tersely::builder().seed_words("Fees", ["charges"]).seed_words("Power", ["charging"]);
    let fit = fit_with(apart, &texts);
    assert_ne!(labels(fit.model(), &["charges"]), labels(fit.model(), &["charging"]));
}

#[test]
fn several_languages_get_their_stop_words_and_a_notice() {
    let english =
        ["where is my parcel", "the parcel is late", "it was not here", "what is this fee"];
    let german = ["wo ist mein Paket", "das Paket ist weg", "ich habe eine Karte"];
    let fit = fit(2, &[&english[..], &german].concat());
    assert_eq!(words(&fit), ["fee", "karte", "late", "not", "paket", "parcel", "weg"]);
    let codes = vec!["en".to_owned(), "de".to_owned()];
    assert_eq!(reopened(fit.model()).languages(), codes);
    assert_eq!(fit.notices()[0], Notice::SeveralLanguages { codes });
}

#[test]
fn copies_lead_their_topic_while_they_are_much_of_it() {
    let texts = [&BASE[..], &["Order smudged!", "order smudged"].repeat(3)].concat();
    let fit = fit(2, &texts);
    let topic = &fit.model().topics()[0];
    assert_eq!((topic.size(), topic.distinct()), (9, Some(4)));
    assert_eq!((fit.copies(topic.id()), fit.examples(topic.id())[0]), (Some(6), 6));
    assert!(topic.name().starts_with("order / smudged"), "{}", topic.name());
    assert_eq!(fit.copies(TopicId(1)), None);

    let mut merged = reopened(fit.model());
    merged.merge(&[TopicId(1), TopicId(0)]).unwrap();
    assert_eq!(merged.topics()[0].distinct(), Some(7));
    assert_eq!(merged.topics()[0].keywords()[..2], ["order", "smudged"]);

    let more: Vec<String> = (10..30).map(|number| format!("printer toner {number}")).collect();
    let updated = fit.model().update(&more).unwrap().into_model();
    assert_eq!(updated.topics()[0].distinct(), Some(24));
    assert_ne!(updated.topics()[0].keywords()[0], "order");
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn the_order_of_the_rows_changes_nothing(
        (texts, shuffled) in prop::collection::vec("(the |is |[b-e]at(s)? ){1,5}[f-h]og(\\. Sent by post)?", 12..60)
            .prop_flat_map(|texts| (Just(texts.clone()), Just(texts).prop_shuffle())),
        method in prop::sample::select(&[Method::LapDmm, Method::OLapDmm, Method::Dmm, Method::BstcP][..]),
    ) {
        let model = |texts: &[String]| fit_with(Tersely::builder().method(method), texts).into_model();
        prop_assert_eq!(model(&texts).to_bytes(), model(&shuffled).to_bytes());
    }
}
