//! Fits with an embedder: what it reads, which rows get a topic, and vectors stored in the model.

use std::ops::ControlFlow;
use std::sync::Mutex;

use ndarray::Array2;
use tersely::{Batch, Embedder, Encode, Error, Fit, Model, Stage, Status, Tersely};

use crate::common::{BASE, labels, planted, reopened, statuses};

/// Counts the words of each of two themes. It knows a word of each that the texts of a fit lack.
#[derive(Default)]
struct Themes {
    read: Mutex<Vec<String>>,
}

impl Embedder for Themes {
    fn fingerprint(&self) -> &str {
        "themes-1"
    }

    fn embed(&self, texts: &[&str]) -> Result<Array2<f32>, Error> {
        self.read.lock().unwrap().extend(texts.iter().map(|&text| text.to_owned()));
        let marks = [["t0", "scanner", "where"], ["t1", "passkey", "whom"]];
        let count = |(row, theme): (usize, usize)| {
            0.1 + marks[theme].iter().map(|mark| texts[row].matches(mark).count()).sum::<usize>()
                as f32
        };
        Ok(Array2::from_shape_fn((texts.len(), 2), count))
    }

    fn words(&self) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new(["Scanner", "passkey"].map(String::from).into_iter())
    }
}

fn fit_with(embedder: &Themes, encode: Encode, texts: &[String]) -> Fit {
    let tersely = Tersely::builder().topics(2).encode(encode).build().unwrap();
    tersely.fit_batch(&Batch::texts(texts).embedder(embedder)).unwrap()
}

#[test]
fn the_embedder_reads_each_cleaned_text_once() {
    // Lines that differ only in their numbers would pass for one piece of boilerplate.
    let as_letter = |c: char| c.to_digit(10).map_or(c, |digit| char::from(b'a' + digit as u8));
    let clean: Vec<String> =
        planted(300, 2).iter().map(|text| text.chars().map(as_letter).collect()).collect();
    // A line counts as boilerplate if it comes with some of the rows, whatever they are about.
    let footer = |row: usize| {
        if row.is_multiple_of(3) {
            "<p>This message is confidential and may be privileged</p>"
        } else {
            ""
        }
    };
    let mut dirty: Vec<String> = clean
        .iter()
        .enumerate()
        .map(|(row, text)| format!("<p>{text}</p>{}", footer(row)))
        .collect();
    dirty.extend([dirty[0].clone(), String::new(), "n/a".into()]);

    let embedder = Themes::default();
    let fit = fit_with(&embedder, Encode::All, &dirty);
    let read = std::mem::take(&mut *embedder.read.lock().unwrap());
    assert_eq!(read.iter().map(|text| text.trim()).collect::<Vec<_>>(), clean);

    let predicted = fit.model().predict_batch(&Batch::texts(&dirty).embedder(&embedder));
    assert_eq!(predicted.unwrap(), fit.assignments());
    assert_eq!(*embedder.read.lock().unwrap(), read);
}

#[test]
fn a_text_with_an_embedding_gets_a_topic_though_no_word_of_it_is_known() {
    let mut texts = planted(40, 2);
    texts.extend(["where is it", "to whom", " ", "n/a"].map(String::from));
    let embedder = Themes::default();
    let fit = fit_with(&embedder, Encode::All, &texts);
    let topics: Vec<_> = fit.assignments().iter().map(|row| row.topic()).collect();
    assert_ne!(topics[0], topics[1]);
    assert_eq!(topics[40..], [topics[0], topics[1], None, None]);
    assert_eq!(fit.summary().distinct_texts, 42);

    let vectors = ndarray::array![[0.0, 1.0], [0.0, 0.0], [0.0, 1.0], [0.0, 1.0]];
    let batch = Batch::texts(&["walrus", "walrus", "", "n/a"]).embeddings(vectors.view());
    let rows = reopened(fit.model()).predict_batch(&batch.encoder("any", "themes-1")).unwrap();
    assert_eq!(rows[0].topic(), topics[1]);
    assert_eq!(statuses(&rows[1..]), [Status::Unknown, Status::Empty, Status::Empty]);
}

#[test]
fn a_model_of_the_first_format_still_needs_a_known_word() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/1-embedded.tersely");
    let vectors = ndarray::array![[1.0, 0.0], [1.0, 0.0]];
    let batch = Batch::texts(&["walrus", "to whom"]).embeddings(vectors.view());
    let rows = reopened(&Model::load(path).unwrap()).predict_batch(&batch).unwrap();
    assert_eq!(statuses(&rows), [Status::Unknown, Status::Empty]);
}

#[test]
fn stored_vectors_take_the_place_of_the_embedder() {
    let (texts, embedder) = (planted(1500, 2), Themes::default());
    let fit = fit_with(&embedder, Encode::Sample, &texts);
    assert_eq!(
        embedder.read.lock().unwrap().iter().filter(|text| text.contains(' ')).count(),
        1000
    );

    let model = reopened(fit.model());
    assert_eq!((model.encoder(), model.encode()), (Some("themes-1"), Some(Encode::Sample)));
    assert_eq!(&model, fit.model());
    assert_eq!(model.predict(&texts).unwrap(), fit.assignments());
    let themes = labels(&model, &texts[..2]);
    assert_ne!(themes[0], themes[1]);
    assert_eq!(labels(&model, &["scanners", "my passkey", "walrus"]), [themes[0], themes[1], None]);

    let mut lenient = model.clone();
    lenient.set_off_topic(0.0).unwrap();
    let updated = lenient.update(&["scanner t0w1 glass", "passkey t1w1 lost"]).unwrap();
    assert_eq!(labels(&reopened(updated.model()), &["glass", "lost"]), themes);

    let reversed: Vec<String> = texts.into_iter().rev().collect();
    assert_eq!(fit_with(&embedder, Encode::Sample, &reversed).model(), &model);
}

#[test]
fn an_update_embeds_its_rows_and_can_be_cancelled_there() {
    let (texts, embedder) = (planted(60, 2), Themes::default());
    let model = fit_with(&embedder, Encode::All, &texts).into_model();
    let update = |cancelled_in| {
        let updater = model.updater()?.embedder(&embedder);
        let mut updater = updater.on_progress(move |at| {
            if Some(at.stage) == cancelled_in {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        updater.add(&Batch::texts(&["scanner glass", "passkey lost"]))?;
        updater.fit()
    };
    let rows = update(None).unwrap().assignments().to_vec();
    assert!(rows[0].topic().is_some() && rows[0].topic() != rows[1].topic());
    assert!(matches!(update(Some(Stage::Encode)), Err(Error::Cancelled)));
    assert!(matches!(model.update(&texts), Err(Error::WrongEmbeddings { .. })));
}

#[test]
fn an_embedder_or_a_setting_that_would_go_unused_is_refused() {
    let (embedder, vectors) = (Themes::default(), Array2::ones((6, 2)));
    let (two, texts) = (Tersely::builder().topics(2), Batch::texts(&BASE));
    let plain = two.clone().build().unwrap();
    let named = two.clone().encoder("auto").build().unwrap();
    let mut late = plain.trainer();
    late.add(&texts).unwrap();
    let refusals = [
        (two.clone().encode(Encode::Sample).build().unwrap().fit(&BASE), "encoder is needed"),
        (named.fit_batch(&texts.clone().embeddings(vectors.view())), "embeddings of your own"),
        (named.fit_batch(&Batch::tokens(&[["paper"], ["login"]])), "tokens or counts"),
        (late.embedder(&embedder).fit(), "came before it"),
    ];
    for (outcome, words) in refusals {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(
        plain
            .trainer()
            .add(&texts.embedder(&embedder))
            .unwrap_err()
            .to_string()
            .contains("trainer")
    );
    assert!(two.encoder("auto").method(tersely::Method::Dmm).build().is_err());
}

#[test]
fn rows_with_no_word_at_all_are_no_copies_of_each_other_and_unseen_ones_are_blank() {
    let mut texts: Vec<String> = BASE.map(String::from).into();
    texts.extend(('😀'..).take(9).chain(['\u{200b}']).map(String::from));
    let vectors = Array2::from_shape_fn((16, 2), |(row, side)| {
        if side == usize::from(row < 3) { 50.0 } else { row as f32 }
    });
    let tersely =
        Tersely::builder().topics(2).clean(Some("none".parse().unwrap())).build().unwrap();
    let fit = tersely.fit_batch(&Batch::texts(&texts).embeddings(vectors.view())).unwrap();
    assert_eq!(statuses(&fit.assignments()[14..]), [Status::Ok, Status::Empty]);
    assert!(fit.model().topics().iter().all(|topic| fit.copies(topic.id()).is_none()));
}
