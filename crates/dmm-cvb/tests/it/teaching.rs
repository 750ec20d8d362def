//! Known documents, and how well a document fits.

use dmm_cvb::{
    Blend, Candidate, Corpus, Correction, DocId, Documents, Error, Guidance, Matcher, Model,
    Recipe, TopicPrior,
};
use ndarray::{Array2, Axis};
use proptest::collection::vec;
use proptest::prelude::*;
use tersely_numerics::{argmax, hash};

use crate::common::{corpus, planted, with_threads, word_graph};
use crate::recipe::by_words;

const THEMES: usize = 4;

/// The first `count` documents, each in its theme.
fn first_known(count: u32) -> Guidance {
    (0..count).fold(Guidance::new(), |guidance, row| guidance.pin(row, row as usize % THEMES))
}

fn labels(model: &Model, documents: &Corpus) -> Vec<usize> {
    model.predict(documents).unwrap().iter().map(|label| label.topic).collect()
}

/// Each of four words is of the document's theme only half the time.
fn blurred(documents: u32, seed: u64) -> Corpus {
    let text = |id: u32| {
        let draw = |place: u64, range: u64| (hash(hash(seed, id.into()), place) % range) as u32;
        let theme = |place| if draw(place + 8, 5) < 2 { id % 4 } else { draw(place + 16, 4) };
        (0..4).map(|place| theme(place) * 20 + draw(place, 20)).collect()
    };
    corpus(&(0..documents).map(text).collect::<Vec<_>>())
}

fn counted(
    documents: &Corpus,
    vectors: Option<&Array2<f32>>,
    labels: &[usize],
    topics: usize,
) -> Model {
    let recipe = Recipe::builder().topics(1).build().unwrap();
    let trainer = vectors
        .into_iter()
        .fold(recipe.trainer(documents), |trainer, vectors| trainer.raw_embeddings(vectors.view()));
    let whole = trainer.fit().unwrap().into_model();
    whole.of_labels(documents, vectors.map(|vectors| vectors.view()), labels, topics).unwrap()
}

/// The model that has each of the `documents` in its theme.
fn by_theme(documents: &Corpus) -> Model {
    let themes: Vec<usize> = (0..documents.document_count()).map(|id| id % THEMES).collect();
    counted(documents, None, &themes, THEMES)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: proptest::test_runner::RngSeed::Fixed(0), ..ProptestConfig::default() })]

    #[test]
    fn confidence_is_about_the_chance_of_being_right(seed: u64) {
        let documents = blurred(2400, seed);
        let fit = Recipe::builder().topics(THEMES).build()?.fit(&documents, &by_words, &first_known(800))?;
        let posteriors = fit.correction().unwrap().posteriors(fit.model(), &documents, None)?;
        let (mut confidence, mut right) = (0.0, 0.0);
        for (id, row) in posteriors.rows().into_iter().enumerate().skip(800) {
            prop_assert!((row.sum() - 1.0).abs() < 1e-4);
            let best = argmax(&row.to_vec());
            confidence += row[best] / 1600.0;
            right += f32::from(best == id % THEMES) / 1600.0;
        }
        prop_assert!((0.55..0.8).contains(&right) && (confidence - right).abs() < 0.07, "{confidence} {right}");
    }

    #[test]
    fn a_slip_is_disputed(slip in 0..40_u32) {
        let (documents, theme) = (planted(400, THEMES as u32), slip as usize % THEMES);
        let guidance = first_known(40).pin(slip, (theme + 1) % THEMES);
        let fit = |threads| with_threads(threads, || Recipe::builder().build()?.fit(&documents, &by_words, &guidance));
        let found = fit(1)?;
        prop_assert_eq!(found.disputed(), [(slip, theme)]);
        prop_assert_eq!(found, fit(3)?);
    }

    #[test]
    fn a_lesson_opens_a_topic_and_leaves_the_others(hidden in 0..THEMES) {
        let documents = planted(400, THEMES as u32);
        let blind = |theme: usize| if theme == hidden { 0 } else { theme - usize::from(theme > hidden) };
        let before: Vec<usize> = (0..400).map(|id| blind(id % THEMES)).collect();
        let model = counted(&documents, None, &before, THEMES - 1);

        let guidance = (0..5).fold(Guidance::new(), |guidance, step| guidance.pin((hidden + step * THEMES) as DocId, THEMES - 1));
        let taught = model.teacher(&documents, &guidance).graph(&word_graph(&documents, 9)).fit()?;
        let expected = |id: usize| if id % THEMES == hidden { THEMES - 1 } else { before[id] };
        let right = labels(&taught.model, &documents).into_iter().enumerate().filter(|&(id, label)| label == expected(id)).count();
        prop_assert!(right >= 390, "{right}");
        // Each document is counted once, and a pinned one ten times.
        prop_assert!((taught.model.document_counts().sum() - 445.0).abs() < 1.0);

        let again = taught.model.teacher(&documents, &guidance).earlier(&guidance, None).fit()?;
        prop_assert!((again.model.document_counts().sum() - 445.0).abs() < 10.0);
    }

    #[test]
    fn a_match_follows_its_formula(counts in vec(0..9_u8, 12), words in proptest::collection::btree_set(0..6_u32, 1..5), unknown in 0..3_u32) {
        let count = |word: u32, topic: usize| f32::from(counts[2 * word as usize + topic]);
        let entries = (0..6).flat_map(|word| [0, 1].map(|topic| (word, topic, count(word, topic))));
        let model = Model::from_counts(TopicPrior::Uniform, 0.1, &[20.0, 20.0], 6, entries)?;
        let idf = |total: f32| (41.0 / (1.0 + total)).ln() + 1.0;
        let idf_of = |word: u32| idf(count(word, 0) + count(word, 1));

        let document = corpus(&[words.iter().copied().collect()]);
        for learned in [0.0, 1.0] {
            let left = |word: u32| (count(word, 1) - learned * f32::from(words.contains(&word))).max(0.0);
            let product: f32 = words.iter().map(|&word| idf_of(word).sqrt() * (left(word) * idf_of(word)).sqrt()).sum();
            let own: f32 = words.iter().map(|&word| idf_of(word)).sum::<f32>() + unknown as f32 * idf(0.0);
            let topic: f32 = (0..6).map(|word| left(word) * idf_of(word)).sum();
            let candidate = Candidate::new(document.document(0)).unknown_words(unknown).learned(learned);
            let found = Matcher::new(&model).measure(&model, candidate, 1);
            prop_assert!((found - product / (own * topic).sqrt().max(1e-3)).abs() < 1e-4);
        }
    }

    #[test]
    fn with_embeddings_a_match_is_mostly_the_cosine_with_the_topic(seed: u64) {
        let documents = corpus(&vec![vec![0]; 60]);
        let value = |(id, column): (usize, usize)| {
            (hash(seed, (id * 64 + column) as u64) % 100) as f32 / 400.0 + f32::from(column == id % 3)
        };
        let vectors = Array2::from_shape_fn((60, 32), value);
        let model = counted(&documents, Some(&vectors), &(0..60).map(|id| id % 3).collect::<Vec<_>>(), 3);
        let sum = vectors.select(Axis(0), &(0..60).step_by(3).collect::<Vec<_>>()).sum_axis(Axis(0));
        for id in 0..3 {
            let vector = vectors.row(id);
            let cosine = sum.dot(&vector) / (sum.dot(&sum) * vector.dot(&vector)).sqrt();
            let candidate = Candidate::new(documents.document(0)).raw_embedding(Some(vector));
            let found = Matcher::new(&model).measure(&model, candidate, 0);
            prop_assert!((found - (cosine + 0.6) / 1.6).abs() < 0.01, "{found} {cosine}");
        }
    }

    #[test]
    fn an_update_counts_each_document_by_its_weight(weights in vec(0.0..=1.0_f32, 40)) {
        let documents = planted(400, THEMES as u32);
        let model = by_theme(&documents);
        let more = tersely_corpus::Subset::new(&documents, (0..40).collect())?;
        let updated = model.updater(&more).weights(&weights).fit()?.into_model();
        prop_assert!((updated.document_counts().sum() - 400.0 - weights.iter().sum::<f32>()).abs() < 0.01);
    }
}

#[test]
fn a_scheme_of_its_own_takes_the_place_of_the_old_topics() {
    let documents = planted(400, THEMES as u32);
    let model =
        counted(&documents, None, &(0..400).map(|id| id % THEMES / 2).collect::<Vec<_>>(), 2);
    let guidance =
        (0..8).fold(Guidance::new(), |guidance, row| guidance.pin(row, 2 + row as usize % THEMES));
    let taught =
        model.teacher(&documents, &guidance).graph(&word_graph(&documents, 9)).fit().unwrap();
    assert_eq!(
        labels(&taught.model, &documents),
        (0..400).map(|id| 2 + id % THEMES).collect::<Vec<_>>()
    );
}

#[test]
fn corrections_alone_calibrate_nothing() {
    let documents = planted(400, THEMES as u32);
    let model = by_theme(&documents);
    let wrong = (0..40)
        .fold(Guidance::new(), |guidance, row| guidance.pin(row, (row as usize + 1) % THEMES));
    assert!(model.teacher(&documents, &wrong).fit().unwrap().correction.is_none());
    assert!(model.teacher(&documents, &first_known(40)).fit().unwrap().correction.is_some());
}

#[test]
fn a_correction_is_rebuilt_from_its_parts_if_its_weights_are_in_range() {
    let documents = planted(400, THEMES as u32);
    let model = by_theme(&documents);
    let learned = model.teacher(&documents, &first_known(40)).fit().unwrap().correction.unwrap();
    let rebuilt = |blend| {
        let classes = learned.classes().to_vec();
        Correction::new(learned.classifier().clone(), blend, classes, learned.known())
    };
    assert_eq!(rebuilt(learned.blend()).unwrap(), learned);

    let blend = rebuilt(Blend::new(0.0, 2.0, 1000.0)).unwrap().blend();
    assert_eq!((blend.alone, blend.mixture, blend.classifier), (0.0, 2.0, 1000.0));
    for wrong in [-1.0, 1001.0, f32::NAN] {
        assert!(rebuilt(Blend::new(wrong, 1.0, 1.0)).is_err());
        assert!(rebuilt(Blend::new(1.0, wrong, 1.0)).is_err());
        assert!(rebuilt(Blend::new(1.0, 1.0, wrong)).is_err());
    }
}

#[test]
fn a_lesson_names_what_is_wrong() {
    let documents = planted(40, THEMES as u32);
    let model = counted(&documents, None, &[0; 40], 1);
    let fails = |guidance: Guidance| model.teacher(&documents, &guidance).fit().unwrap_err();
    assert!(matches!(fails(Guidance::new().pin(40, 0)), Error::Corpus(_)));
    assert!(matches!(
        fails(Guidance::new().pin(0, usize::MAX)),
        Error::Parameter { name: "topics", .. }
    ));
    assert!(matches!(fails(Guidance::new().seed_words(0, &[1])), Error::Unsupported { .. }));
}

#[test]
#[should_panic = "out of bounds"]
fn no_match_is_given_for_a_topic_that_the_model_lacks() {
    let documents = corpus(&[vec![0], vec![1]]);
    let model = counted(&documents, None, &[0, 1], 2);
    Matcher::new(&model).measure(&model, Candidate::new(documents.document(0)), 2);
}
