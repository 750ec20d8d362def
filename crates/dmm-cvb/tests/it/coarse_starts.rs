//! Fits of enough texts to start from the coarsened graph.

use std::ops::ControlFlow;

use dmm_cvb::{Corpus, DocId, Documents, Error, Graph, Guidance, Mode, Progress, Recipe};
use docgraph::Knn;
use ndarray::Array2;
use proptest::prelude::*;
use tersely_numerics::hash;

use crate::common::{agreement, planted, with_threads};
use crate::recipe::by_words;

proptest! {
    #![proptest_config(ProptestConfig::with_cases(4))]

    /// The numbers of topics take the dense fit, the sparse one, and the single start.
    #[test]
    fn planted_topics_are_found_with_the_same_bits_on_any_pool(has_embeddings: bool, seed: u64) {
        for (topics, least) in [(6, 0.99), (125, 0.93), (410, 0.88)] {
            let texts = (20 * topics).max(2200);
            let corpus = planted(texts as u32, topics as u32);
            let value = |(id, axis): (usize, usize)| (hash((id % topics) as u64, axis as u64) % 20 + hash(id as u64, axis as u64) % 3) as f32;
            let vectors = Array2::from_shape_fn((texts, 16), value);
            let recipe = Recipe::builder().topics(topics).seed(seed).build()?;
            let fit = || {
                let is_in_range = |_, at: Progress| if at.done <= at.total { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
                let trainer = recipe.trainer(&corpus).graph(&by_words).on_progress(is_in_range);
                let trainer = if has_embeddings { trainer.raw_embeddings(vectors.view()) } else { trainer };
                trainer.fit().unwrap().into_model()
            };
            let model = with_threads(1, fit);
            prop_assert_eq!(&model, &with_threads(3, fit));
            prop_assert!(agreement(&model, &corpus, topics) > least, "{topics} topics");
        }
    }

    #[test]
    fn a_seeded_topic_keeps_its_number(topics in prop_oneof![Just(6), Just(125)], theme in 0..6u32, seed: u64) {
        let corpus = planted(2500, topics);
        let guidance = Guidance::new().seed_words(0, &[10 + 20 * theme, 11 + 20 * theme]);
        let fit = Recipe::builder().topics(topics as usize).seed(seed).build()?.fit(&corpus, &by_words, &guidance)?;
        let (commonest, _) = fit.model().top_words(0, 1)?[0];
        prop_assert_eq!(commonest.saturating_sub(10) / 20, theme);
    }
}

#[test]
fn a_refusal_names_the_least_memory_that_would_do() {
    let corpus = planted(2200, 50);
    let recipe = Recipe::builder().topics(410).build().unwrap();
    let fit = |bytes| recipe.trainer(&corpus).graph(&by_words).max_memory(bytes).fit();
    let Err(Error::Memory { needed, .. }) = fit(1000) else { panic!("it was not refused") };
    assert!(fit(needed - 1).is_err() && fit(needed).is_ok());
}

#[test]
fn a_graph_with_no_edges_starts_at_random() {
    let corpus = planted(2200, 4);
    let no_edges =
        |_: &dyn Documents, rows: &[DocId], _: Knn<'_>| Graph::from_lists(vec![[0; 0]; rows.len()]);
    let fit = Recipe::builder()
        .topics(4)
        .build()
        .unwrap()
        .fit(&corpus, &no_edges, &Guidance::new())
        .unwrap();
    assert!(agreement(fit.model(), &corpus, 4) > 0.97);
}

#[test]
fn beyond_the_largest_batch_the_other_texts_join_its_fit() {
    const TEXTS: u32 = 505_000;
    let mut corpus = Corpus::new();
    (0..TEXTS).for_each(|id| corpus.push(&mut [id % 2, 2 + id % 2, 4 + id % 998]).unwrap());
    let rows: Vec<DocId> = (0..TEXTS).collect();
    // Texts of one topic come together, so these are of the same but for the last.
    let next_text = |_: &dyn Documents, rows: &[DocId], _: Knn<'_>| {
        assert!(rows.len() <= 500_000);
        Graph::from_lists((1..=rows.len()).map(|next| [(next % rows.len()) as DocId]))
    };
    let recipe = Recipe::builder().topics(2).build().unwrap();
    let fit = recipe.trainer(&corpus).rows(&rows).graph(&next_text).fit().unwrap();
    assert_eq!((fit.mode(), fit.report().iterations), (Mode::Online, 5000_usize.div_ceil(1024)));
    assert_eq!(fit.model().beta(), 0.1);
    assert!((fit.model().document_counts().sum() - TEXTS as f32).abs() < 1.0);
    assert_eq!(agreement(fit.model(), &corpus, 2), 1.0);
}
