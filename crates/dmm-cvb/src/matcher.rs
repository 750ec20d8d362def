//! How well a document fits a topic at all.

use ndarray::ArrayView1;
use tersely_numerics::{Rows, add_scaled, dot};

use crate::{Bag, Model};

/// With embeddings, the words count this much beside them.
const WORDS_BESIDE_EMBEDDINGS: f32 = 0.6;
/// Less than this is what rounding leaves of nothing.
const LEAST_LENGTH: f32 = 1e-3;

/// Measures how well a document fits a topic, from 0 to 1. A posterior cannot tell: it only compares topics with each other.
///
/// By words, it is the cosine of `√idf` over the document's words with `√(count · idf)` over the topic's. Words that the
/// model does not know count against a document. With embeddings, the cosine with the topic's mean counts most.
///
/// ```
/// use dmm_cvb::{Bag, Candidate, Corpus, Dmm, Matcher};
///
/// let corpus = Corpus::from_dense(ndarray::array![[1, 1], [1, 1]].view())?;
/// let model = Dmm::builder(1).build()?.fit(&corpus)?.into_model();
/// let matcher = Matcher::new(&model);
///
/// let typical = Candidate::new(Bag { words: &[0, 1], counts: &[1, 1] });
/// assert!(matcher.measure(&model, typical, 0) > 0.99);
/// assert!(matcher.measure(&model, typical.unknown_words(5), 0) < 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Matcher {
    idf: Vec<f32>,
    unknown_idf: f32,
    /// `Σ count · idf` of each topic.
    masses: Vec<f32>,
    /// The sum of each topic's embeddings, not centred.
    sums: Option<Rows>,
}

/// A document, as a [`Matcher`] sees it.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Candidate<'a> {
    bag: Bag<'a>,
    unknown_words: u32,
    vector: Option<ArrayView1<'a, f32>>,
    learned: f32,
}

impl<'a> Candidate<'a> {
    /// A new document of these words.
    pub fn new(bag: Bag<'a>) -> Self {
        Self { bag, unknown_words: 0, vector: None, learned: 0.0 }
    }

    /// It also has so many words that have no id.
    pub fn unknown_words(self, count: u32) -> Self {
        Self { unknown_words: count, ..self }
    }

    /// Its embedding, not centred.
    pub fn raw_embedding(self, vector: Option<ArrayView1<'a, f32>>) -> Self {
        Self { vector, ..self }
    }

    /// The topic counts it so many `times`. It is left out, and so scores as if it were new.
    pub fn learned(self, times: f32) -> Self {
        Self { learned: times, ..self }
    }
}

impl Matcher {
    /// Prepares to measure against the topics of `model`.
    pub fn new(model: &Model) -> Self {
        let documents = model.document_counts().sum();
        let idf_of = |count: f32| ((1.0 + documents) / (1.0 + count)).ln().max(0.0) + 1.0;
        let words = &model.counts.words;
        let mut idf = Vec::with_capacity(words.count());
        let mut masses = vec![0.0; words.stride()];
        let ones = vec![1.0; words.stride()];
        for word in 0..words.count() {
            idf.push(idf_of(dot(words.row(word), &ones)));
            add_scaled(&mut masses, idf[word], words.row(word));
        }
        masses.truncate(model.topic_count());
        Self { idf, unknown_idf: idf_of(0.0), masses, sums: raw_sums(model) }
    }

    /// How well `document` fits `topic`.
    ///
    /// # Panics
    /// If there is no such topic, `model` is not the one that it was made for, or the embedding has another width.
    pub fn measure(&self, model: &Model, document: Candidate<'_>, topic: usize) -> f32 {
        let by_words = self.by_words(model, document, topic);
        let score = match self.sums.as_ref().zip(document.vector) {
            None => by_words,
            Some((sums, vector)) => {
                let by_meaning = cosine(sums.view().row(topic), vector, document.learned).max(0.0);
                (by_meaning + WORDS_BESIDE_EMBEDDINGS * by_words) / (1.0 + WORDS_BESIDE_EMBEDDINGS)
            }
        };
        score.min(1.0)
    }

    fn by_words(&self, model: &Model, document: Candidate<'_>, topic: usize) -> f32 {
        let known = document.bag.below(self.idf.len());
        let unknown =
            document.unknown_words as usize + document.bag.words.len() - known.words.len();
        let mut own_mass = unknown as f32 * self.unknown_idf;
        let mut topic_mass = self.masses[topic];
        let mut product = 0.0;
        for (word, count) in known.iter() {
            let idf = self.idf[word as usize];
            let held = model.counts.words.row(word as usize)[topic];
            let own = held.min(document.learned * count as f32);
            product += idf * (held - own).sqrt();
            own_mass += idf;
            topic_mass -= idf * own;
        }
        product / (own_mass * topic_mass.max(0.0)).sqrt().max(LEAST_LENGTH)
    }
}

/// Centring shortens every vector by about as much, so it can be undone for a sum.
fn raw_sums(model: &Model) -> Option<Rows> {
    let centroids = model.centroids.as_ref()?;
    let mut mean = vec![0.0; centroids.sums.stride()];
    mean[..centroids.mean().len()].copy_from_slice(centroids.mean());
    let centred_length = (1.0 - dot(&mean, &mean)).max(0.0).sqrt();

    let mut sums = Rows::zeros(centroids.sums.count(), centroids.sums.width());
    for topic in 0..sums.count() {
        add_scaled(sums.row_mut(topic), centred_length, centroids.sums.row(topic));
        add_scaled(sums.row_mut(topic), model.counts.sizes[topic], &mean);
    }
    Some(sums)
}

/// The cosine of `vector` with a `sum` of unit vectors, after its direction is taken out of that so many `times`.
fn cosine(sum: ArrayView1<'_, f32>, vector: ArrayView1<'_, f32>, times: f32) -> f32 {
    let length = vector.dot(&vector).sqrt();
    if !length.is_normal() {
        return 0.0;
    }
    let product = sum.dot(&vector) / length;
    let square = sum.dot(&sum) - times * (2.0 * product - times);
    (product - times) / square.max(LEAST_LENGTH).sqrt()
}

#[cfg(test)]
#[test]
fn a_learned_document_is_left_out_with_every_copy_of_a_word() {
    let corpus = crate::Corpus::from_dense(ndarray::array![[3, 0], [0, 1]].view()).unwrap();
    let model = crate::Dmm::builder(1).build().unwrap().fit(&corpus).unwrap().into_model();
    let candidate = Candidate::new(crate::Documents::document(&corpus, 0)).learned(1.0);
    assert_eq!(Matcher::new(&model).measure(&model, candidate, 0), 0.0);
}
