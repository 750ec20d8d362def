//! The number of topics: chosen, or given.

use std::collections::BTreeSet;

use dmm_cvb::{Corpus, Documents, Guidance, Level, Mode, Model, Recipe};
use proptest::collection::btree_set;
use proptest::prelude::*;
use tersely_numerics::hash;

use crate::common::{corpus, planted, with_threads};
use crate::recipe::by_words;

fn labels(model: &Model, corpus: &Corpus) -> Vec<usize> {
    model.predict(corpus).unwrap().iter().map(|label| label.topic).collect()
}

fn used_topics(model: &Model, corpus: &Corpus) -> usize {
    BTreeSet::from_iter(labels(model, corpus)).len()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn the_best_level_is_the_planted_one_on_any_pool(topics in 2..16u32, seed: u64) {
        let corpus = planted(80 * topics, topics);
        let fit = || Recipe::builder().seed(seed).build().unwrap().fit(&corpus, &by_words, &Guidance::new()).unwrap();
        let (alone, together) = (with_threads(1, fit), with_threads(3, fit));
        prop_assert_eq!(&alone, &together);

        let best = Level::best(alone.levels()).unwrap();
        prop_assert_eq!((best.topics, alone.model().topic_count()), (topics as usize, topics as usize));
        prop_assert!(best.walk_bits > 0.0 && best.text_bits > 0.0 && best.agreement > 0.5);
        prop_assert!(alone.levels().is_sorted_by_key(|level| level.topics));
        prop_assert_eq!((alone.levels()[0].topics, alone.levels()[0].score()), (1, 0.0));
    }

    #[test]
    fn more_topics_than_themes_all_hold_texts(topics in 10..120usize, is_online: bool, has_graph: bool, seed: u64) {
        let corpus = planted(300, 3);
        let mode = if is_online { Mode::Online } else { Mode::Batch };
        let recipe = Recipe::builder().topics(topics).mode(mode).seed(seed).build()?;
        let trainer = recipe.trainer(&corpus);
        let fit = if has_graph { trainer.graph(&by_words).fit()? } else { trainer.fit()? };
        prop_assert_eq!(used_topics(fit.model(), &corpus), topics);
    }
}

proptest! {
    #[test]
    fn each_distinct_text_can_have_its_own_topic(texts in btree_set(btree_set(0..30u32, 1..6), 1..40), seed: u64) {
        let corpus = corpus(&Vec::from_iter(texts.into_iter().map(Vec::from_iter)));
        let recipe = Recipe::builder().topics(corpus.document_count()).seed(seed).build()?;
        let fit = recipe.fit(&corpus, &by_words, &Guidance::new())?;
        prop_assert_eq!(used_topics(fit.model(), &corpus), corpus.document_count());
    }
}

/// Each large theme has sides, which a fit would rather tell apart than keep a small theme.
#[test]
fn a_small_theme_beside_large_ones_gets_a_topic() {
    let text = |id: u32| {
        let draw = |place, range| (hash(id.into(), place) % range) as u32;
        let (theme, side) = (id % 3 * 1000, draw(9, 2) * 100);
        let own = match id {
            3000.. => [0, 1, 2, 3].map(|place| 5000 + draw(place, 15)),
            _ => [
                theme + draw(0, 5),
                theme + draw(1, 60),
                theme + 100 + side + draw(2, 30),
                theme + 400 + draw(3, 500),
            ],
        };
        own.into_iter().chain([4000 + draw(4, 10)]).collect()
    };
    let corpus = corpus(&Vec::from_iter((0..3030).map(text)));
    let fit = Recipe::builder().build().unwrap().fit(&corpus, &by_words, &Guidance::new()).unwrap();
    let labels = labels(fit.model(), &corpus);
    let holders: Vec<usize> = (0..labels.len()).filter(|&id| labels[id] == labels[3000]).collect();
    assert_eq!(holders, Vec::from_iter(3000..3030));
}

/// Its texts have one word of their own, and lack the word that most texts of each large theme have.
#[test]
fn a_small_theme_of_ordinary_words_gets_a_topic() {
    let text = |id: u32| {
        let draw = |place, range| (hash(id.into(), place) % range) as u32;
        let theme = 1000 + id % 3 * 100;
        let own = match id {
            3000.. => vec![2000],
            _ if draw(5, 5) == 0 => vec![theme + 1 + draw(6, 20)],
            _ => vec![theme, theme + 1 + draw(6, 20)],
        };
        (0..4).map(|place| draw(place, 150)).chain(own).collect()
    };
    let corpus = corpus(&Vec::from_iter((0..3020).map(text)));
    let fit = Recipe::builder().build().unwrap().fit(&corpus, &by_words, &Guidance::new()).unwrap();
    let labels = labels(fit.model(), &corpus);
    let in_its_topic = |labels: &[usize], topic| labels.iter().filter(|&&own| own == topic).count();
    assert!(in_its_topic(&labels[3000..], labels[3000]) >= 18);
    assert!(in_its_topic(&labels, labels[3000]) < 40);
}
