//! The tuned fit, and guidance for it.

use std::ops::ControlFlow;

use dmm_cvb::{Corpus, DocId, Documents, Error, Graph, GraphError, Guidance, Mode, Step};
use dmm_cvb::{Recipe, RecipeBuilder};
use docgraph::{Knn, WordCosine};
use proptest::prelude::*;

use crate::common::{agreement, corpus, planted, with_threads};

const TOPICS: usize = 4;

pub(crate) fn by_words(
    documents: &dyn Documents,
    _: &[DocId],
    knn: Knn<'_>,
) -> Result<Graph, GraphError> {
    knn.word_cosine(&WordCosine::new(documents)?)
}

fn recipe(mode: Mode, seed: u64) -> Recipe {
    Recipe::builder().topics(TOPICS).mode(mode).seed(seed).build().unwrap()
}

fn modes() -> impl Strategy<Value = Mode> {
    prop_oneof![Just(Mode::Batch), Just(Mode::Online)]
}

/// The most common label among the `planted` documents of `theme`.
fn topic_of_theme(model: &dmm_cvb::Model, corpus: &Corpus, theme: usize) -> usize {
    let mut votes = vec![0; model.topic_count()];
    for label in model.predict(corpus).unwrap().iter().skip(theme).step_by(TOPICS) {
        votes[label.topic] += 1;
    }
    (0..votes.len()).max_by_key(|&topic| votes[topic]).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(8))]

    #[test]
    fn it_finds_planted_topics_with_the_same_bits_on_any_pool(mode in modes(), seed: u64) {
        let corpus = planted(400, TOPICS as u32);
        let fit = || recipe(mode, seed).fit(&corpus, &by_words, &Guidance::new()).unwrap();
        let (alone, together) = (with_threads(1, fit), with_threads(3, fit));
        prop_assert_eq!(alone.mode(), mode);
        prop_assert_eq!(alone.model(), together.model());
        prop_assert!(agreement(alone.model(), &corpus, TOPICS) > 0.97);
    }

    #[test]
    fn copies_and_empty_rows_teach_nothing(mode in modes(), copied in 0..200u32, copies in 1..300usize) {
        let plain = planted(200, TOPICS as u32);
        let mut padded = plain.clone();
        let bag = plain.document(copied);
        let tokens: Vec<u32> = bag.iter().flat_map(|(word, count)| vec![word; count as usize]).collect();
        for _ in 0..copies {
            padded.push(&mut tokens.clone()).unwrap();
            padded.push(&mut []).unwrap();
        }
        let fit = |corpus| recipe(mode, 0).fit(corpus, &by_words, &Guidance::new()).unwrap();
        prop_assert_eq!(fit(&plain).into_model(), fit(&padded).into_model());
    }

    #[test]
    fn guided_topics_come_out_under_their_numbers(
        mode in modes(),
        seed: u64,
        themes in Just(vec![0, 1, 2, 3]).prop_shuffle(),
    ) {
        let corpus = planted(400, TOPICS as u32);
        let first_word = 10 + 20 * themes[0] as u32;
        let mut guidance = Guidance::new().seed_words(0, &[first_word, first_word + 1]);
        for row in (themes[1]..5 * TOPICS).step_by(TOPICS) {
            guidance = guidance.pin(row as DocId, 1);
        }
        let fit = recipe(mode, seed).fit(&corpus, &by_words, &guidance).unwrap();
        prop_assert_eq!(topic_of_theme(fit.model(), &corpus, themes[0]), 0);
        prop_assert_eq!(topic_of_theme(fit.model(), &corpus, themes[1]), 1);
        prop_assert!(agreement(fit.model(), &corpus, TOPICS) > 0.97);
    }

    #[test]
    fn a_source_is_told_the_row_of_each_document(mode in modes(), seed: u64) {
        let corpus = planted(300, TOPICS as u32);
        let source = |documents: &dyn Documents, rows: &[DocId], knn: Knn<'_>| {
            assert_eq!(documents.document_count(), rows.len());
            for (id, &row) in (0..).zip(rows) {
                assert_eq!(documents.document(id), corpus.document(row));
            }
            by_words(documents, rows, knn)
        };
        let last_half: Vec<DocId> = (150..300).collect();
        let fit = recipe(mode, seed).trainer(&corpus).rows(&last_half).graph(&source).fit().unwrap();
        prop_assert!((fit.model().document_counts().sum() - 150.0).abs() < 0.1);
    }
}

#[test]
fn an_open_number_of_topics_is_found() {
    let corpus = planted(600, 5);
    let recipe = Recipe::builder().build().unwrap();
    let fit = recipe.fit(&corpus, &by_words, &Guidance::new()).unwrap();
    assert_eq!(fit.model().topic_count(), 5);
    assert!(!fit.levels().is_empty());
}

#[test]
fn no_setting_is_ignored() {
    let corpus = planted(200, TOPICS as u32);
    let builder = Recipe::builder().topics(TOPICS);
    let lacks = |builder: RecipeBuilder| match builder
        .build()
        .and_then(|recipe| recipe.trainer(&corpus).fit())
    {
        Err(Error::Unsupported { needs, .. }) => needs,
        other => panic!("{other:?}"),
    };
    assert_eq!(lacks(builder.kappa(3.0)), "embeddings");
    assert_eq!(lacks(builder.rho(0.2)), "a graph");
    assert_eq!(lacks(builder.neighbors(5)), "a graph");
    assert_eq!(lacks(builder.passes(2).tolerance(0.1)), "a batch fit");
    assert_eq!(lacks(builder.passes(2).mode(Mode::Batch)), "an online fit");
}

#[test]
fn failures_name_their_cause() {
    let planted = planted(200, TOPICS as u32);
    let recipe = recipe(Mode::Batch, 0);
    let trainer = |documents| recipe.trainer(documents).graph(&by_words);

    let (blank, copies) = (corpus(&[vec![]]), corpus(&vec![vec![0, 1]; 9]));
    assert_eq!(trainer(&blank).fit().unwrap_err(), Error::NoWords);
    assert_eq!(trainer(&copies).fit().unwrap_err(), Error::TooFewTexts { topics: 4, texts: 1 });
    assert!(matches!(trainer(&planted).max_memory(100).fit(), Err(Error::Memory { .. })));

    let beyond_the_rows = Guidance::new().pin(200, 0);
    let beyond_the_words = Guidance::new().seed_words(0, &[90]);
    let beyond_the_topics = Guidance::new().pin(0, TOPICS);
    for guidance in [beyond_the_rows, beyond_the_words, beyond_the_topics] {
        assert!(trainer(&planted).guidance(&guidance).fit().is_err(), "{guidance:?}");
    }
    let without_graph =
        recipe.trainer(&planted).guidance(&Guidance::new().seed_words(0, &[10])).fit();
    assert!(matches!(without_graph, Err(Error::Unsupported { what: "a seed word", .. })));

    for last in [Step::Graph, Step::Fit] {
        let stop =
            |step, _| if step == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let cancelled = recipe.trainer(&planted).graph(&by_words).on_progress(stop).fit();
        assert_eq!(cancelled.unwrap_err(), Error::Cancelled);
    }
}

#[test]
fn a_broken_embedding_is_named_by_its_own_row() {
    let corpus = planted(200, TOPICS as u32);
    let mut vectors = ndarray::Array2::from_shape_fn((200, 3), |(row, at)| (row + at) as f32);
    vectors[[77, 1]] = f32::NAN;
    let fit = recipe(Mode::Batch, 0).trainer(&corpus).raw_embeddings(vectors.view()).fit();
    assert!(matches!(fit, Err(Error::NonFiniteEmbedding { document: 77 })));
}

#[test]
fn a_fit_around_pins_has_its_number_of_topics_even_if_some_die() {
    let recipe = Recipe::builder().topics(30).paper(true).build().unwrap();
    let fit = recipe.fit(&planted(100, 2), &by_words, &Guidance::new().pin(0, 0)).unwrap();
    assert_eq!(fit.model().topic_count(), 30);
}
