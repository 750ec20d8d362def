//! What must hold for all three variants.
#![cfg(test)]

use std::ops::ControlFlow;

use bstc::*;
use ndarray::{Array2, Axis, array};
use proptest::collection::vec;
use proptest::prelude::*;
use tersely_numerics::hash;

const VARIANTS: [Variant; 3] = [Variant::Poisson, Variant::Normal, Variant::Stc];

fn corpus(texts: impl IntoIterator<Item = Vec<u32>>) -> Corpus {
    let mut corpus = Corpus::new();
    texts.into_iter().for_each(|mut text| corpus.push(&mut text).unwrap());
    corpus
}

fn planted(seed: u64) -> Corpus {
    planted_of(500, seed)
}

/// Documents of 30 tokens, each an even mix of two draws among 5 disjoint topics of 20 words.
fn planted_of(count: u64, seed: u64) -> Corpus {
    corpus((0..count).map(|document| {
        let draw = |item, range| (hash(hash(seed, document), item) % range) as u32;
        (0..30).map(|token| 20 * draw(100 + token % 2, 5) + draw(token, 20)).collect()
    }))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(150))]

    #[test]
    fn no_iteration_of_a_round_raises_the_objective(
        texts in vec(vec(0..25u32, 0..16), 0..20), topics in 1..30usize, variant in 0..3usize, random: bool, seed: u64,
    ) {
        let (corpus, variant) = (corpus(texts.into_iter().chain([vec![0, 1], vec![]])), VARIANTS[variant]);
        let builder = Bstc::builder(variant, topics).seed(seed).tolerance(1e-7).start(if random { Start::Random } else { Start::Clustered });
        let bstc = if variant == Variant::Stc { builder } else { builder.keywords(4) }.build()?;
        let mut trace = Vec::new();
        let fit = bstc.trainer(&corpus).on_progress(|progress| {
            trace.extend(progress.objective.map(|objective| (progress.round, objective)));
            ControlFlow::Continue(())
        }).fit()?;
        prop_assert!(trace.len() > 1 && trace.len() == fit.report().iterations);
        for pair in trace.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            prop_assert!(pair[1].1 - pair[0].1 <= 1e-9 * (1.0 + pair[0].1.abs()), "{pair:?}");
        }

        // Many of these cases have more topics than documents or words, and so dead topics.
        let (dictionary, codes) = (fit.model().dictionary(), fit.model().encode(&corpus)?);
        prop_assert!(dictionary.iter().chain(&codes.to_dense()).all(|value| value.is_finite() && *value >= 0.0));
        prop_assert_eq!(codes.code(codes.len() as u32 - 1).count(), 0);
        for (topic, row) in dictionary.rows().into_iter().enumerate() {
            let size = if variant == Variant::Normal { row.dot(&row) } else { row.sum() };
            prop_assert_eq!(size == 0.0, fit.model().dead_topics().contains(&topic));
            prop_assert!(size < 1.0 + 1e-9 && (variant == Variant::Stc || size == 0.0 || size > 1.0 - 1e-9));
        }
    }
}

#[test]
fn planted_topics_are_recovered() {
    let truth = Array2::from_shape_fn((5, 100), |(topic, word)| {
        f64::from(word / 20 == topic) / 20f64.sqrt()
    });
    for variant in VARIANTS {
        let recovers = |&seed: &u64| {
            let found = Bstc::builder(variant, 5)
                .seed(seed)
                .build()
                .unwrap()
                .fit(&planted(seed))
                .unwrap()
                .model()
                .dictionary();
            let cosines = truth.dot(&found.t()) / found.pow2().sum_axis(Axis(1)).sqrt();
            cosines.rows().into_iter().all(|row| row.iter().any(|&cosine| cosine >= 0.95))
        };
        assert!((0..10).filter(recovers).count() >= 8, "{variant:?}");
    }
}

#[test]
fn a_new_document_gets_its_two_topics_and_each_word_its_own() {
    let new = corpus([(0..10).chain(60..70).chain([999]).collect()]);
    for variant in VARIANTS {
        let model =
            Bstc::builder(variant, 5).build().unwrap().fit(&planted(0)).unwrap().into_model();
        let codes = model.encode(&new).unwrap();
        let mut strong: Vec<_> = codes
            .code(0)
            .filter(|entry| entry.1 > 0.2)
            .map(|entry| (model.top_words(entry.0, 1).unwrap()[0].0 / 20, entry.0))
            .collect();
        strong.sort_unstable();
        assert_eq!(strong.iter().map(|entry| entry.0).collect::<Vec<_>>(), [0, 3], "{variant:?}");
        let words = model.word_codes(new.document(0), codes.code(0)).unwrap();
        assert!(
            words[[0, strong[0].1]] > words[[0, strong[1].1]]
                && words[[19, strong[1].1]] > words[[19, strong[0].1]]
        );
        assert_eq!(words.row(20).sum(), 0.0);
    }
}

#[test]
fn keywords_start_by_tf_idf_and_grow_by_fit() {
    // In the first document, words 1 and 2 are rare; word 0 is what its topic is about.
    let counts = array![[1, 2, 2, 1], [9, 0, 0, 1], [9, 0, 0, 1], [9, 0, 0, 1]];
    let fit = |keywords| {
        Bstc::builder(Variant::Poisson, 1)
            .keywords(keywords)
            .build()
            .unwrap()
            .fit(&Corpus::from_dense(counts.view()).unwrap())
            .unwrap()
    };
    assert_eq!((fit(1).codes().keywords(0), fit(1).report().rounds), (&[1][..], 1));
    assert_eq!((fit(2).codes().keywords(0), fit(2).report().rounds), (&[0, 1, 2][..], 2));
    // Three keywords count in full, and the other word half.
    assert!((fit(2).codes().to_dense()[[0, 0]] - 5.5).abs() < 1e-9);
}

#[test]
fn the_thread_count_changes_no_bit() {
    for variant in VARIANTS {
        let [one, seven] = [1, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                Bstc::builder(variant, 9)
                    .max_iterations(5)
                    .build()
                    .unwrap()
                    .fit(&planted(1))
                    .unwrap()
            })
        });
        assert!(one == seven);
    }
}

#[test]
fn a_fit_in_single_precision_descends_alike_on_any_threads() {
    let corpus = planted_of(5500, 2);
    assert!((0..5500).map(|id| corpus.document(id).words.len()).sum::<usize>() > 100_000);
    for variant in [Variant::Poisson, Variant::Normal] {
        let bstc = Bstc::builder(variant, 5).tolerance(0.0).max_iterations(8).build().unwrap();
        let [one, seven] = [1, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut trace = Vec::new();
            let record = |progress: Progress| {
                trace.extend(progress.objective.map(|objective| (progress.round, objective)));
                ControlFlow::Continue(())
            };
            pool.install(|| bstc.trainer(&corpus).on_progress(record).fit()).unwrap();
            trace
        });
        assert!(one.len() >= 8 && one == seven);
        for pair in one.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            assert!(pair[1].1 - pair[0].1 <= 1e-6 * pair[0].1.abs(), "{pair:?}");
        }
    }
}

#[test]
fn errors_name_the_cause() {
    let poisson = || Bstc::builder(Variant::Poisson, 2);
    assert_eq!(
        poisson().coupling(2.0).build(),
        Err(Error::Inapplicable { name: "coupling", variant: Variant::Poisson })
    );
    assert!(matches!(
        poisson().keyword_weight(f64::NAN).build(),
        Err(Error::Parameter { name: "keyword_weight", .. })
    ));
    assert_eq!(poisson().build().unwrap().fit(&corpus([vec![]])), Err(Error::NoWords));
    for round in [0, 1] {
        let stop = |progress: Progress| {
            if progress.round == round { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        assert_eq!(
            poisson().build().unwrap().trainer(&planted(0)).on_progress(stop).fit(),
            Err(Error::Cancelled)
        );
    }
}

#[test]
fn two_themes_come_apart_even_if_the_first_deal_splits_both_evenly() {
    for variant in [Variant::Poisson, Variant::Normal] {
        for (copies, seed) in [2, 4, 10].into_iter().flat_map(|n| (0..5).map(move |s| (n, s))) {
            let mut corpus = Corpus::new();
            for mut words in [vec![[0, 1]; copies], vec![[2, 3]; copies]].concat() {
                corpus.push(&mut words).unwrap();
            }
            let fit = Bstc::builder(variant, 2).seed(seed).build().unwrap().fit(&corpus).unwrap();
            let topics_of =
                |text| fit.codes().code(text).map(|(topic, _)| topic).collect::<Vec<_>>();
            let (first, second) = (topics_of(0), topics_of(copies as _));
            assert!(first.len() == 1 && first != second, "{variant:?}, {copies}, {seed}");
        }
    }
}
