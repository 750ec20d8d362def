//! Logistic regression on the known documents alone.

use ndarray::ArrayView2;
use tersely_numerics::{Real, Rows, add_scaled, permutation, vectorized};

use super::Pin;
use crate::error::{require, require_length};
use crate::{Bag, DocId, Documents, Embeddings, Error, WordId};

/// The passes of stochastic gradient descent. Stopping there is all the regularisation that it has.
const MOST_PASSES: usize = 12;
const LEAST_PASSES: usize = 2;
/// With many documents, there are only passes enough for this many steps.
const STEPS: usize = 200_000;
const FIRST_RATE: f32 = 2.0;
/// The lengths of the features beside an embedding, which has length 1.
const WORDS_BESIDE_EMBEDDING: f32 = 0.5;
const CONSTANT_FEATURE: f32 = 0.3;
/// Beyond this exponent, a probability would be denormal.
pub(super) const LEAST_EXPONENT: f32 = -60.0;
const LARGEST_VALUE: f32 = 1e9;

/// A linear score for each class, from a document's TF-IDF and its embedding. It is a part of a [`Correction`](crate::Correction).
#[derive(Debug, Clone, PartialEq)]
pub struct Classifier {
    /// Those of the known documents, in order.
    words: Vec<WordId>,
    /// That of each of them, and then of all others.
    idf: Vec<f32>,
    /// A row for each word, one for the constant, and one for each number of an embedding.
    weights: Rows,
}

/// The rows of weights that a document touches, with its values for them.
pub(super) type Features = Vec<(usize, f32)>;

impl Classifier {
    /// Rebuilds one from its [`words`](Self::words), [`idf`](Self::idf) and [`weights`](Self::weights).
    ///
    /// # Errors
    /// If they do not suit each other, or a value is out of range.
    pub fn new(
        words: Vec<WordId>,
        idf: Vec<f32>,
        weights: ArrayView2<'_, f32>,
    ) -> Result<Self, Error> {
        require_length("the list of IDF", idf.len(), words.len() + 1)?;
        require(words.is_sorted(), "the list of words", words.len() as f64, "in order")?;
        let has_all = weights.nrows() > words.len() && weights.ncols() > 0;
        require(has_all, "the rows of weights", weights.nrows() as f64, "more than the words")?;
        for &value in idf.iter().chain(weights) {
            require(value.abs() <= LARGEST_VALUE, "a weight", value.into(), "at most 1e9 in size")?;
        }
        Ok(Self { words, idf, weights: Rows::from_view(weights) })
    }

    /// The words that it has weights for, in order.
    pub fn words(&self) -> &[WordId] {
        &self.words
    }

    /// The IDF of each of those, and then that of any other word.
    pub fn idf(&self) -> &[f32] {
        &self.idf
    }

    /// Features × classes. The features are the words, a constant, and the numbers of a centred embedding.
    pub fn weights(&self) -> ArrayView2<'_, f32> {
        self.weights.view()
    }

    /// The width of the embeddings that it needs, or 0.
    pub(super) fn width(&self) -> usize {
        self.weights.count() - self.words.len() - 1
    }

    pub(super) fn class_count(&self) -> usize {
        self.weights.width()
    }

    /// `examples` are documents with their classes. `frequencies` are those of the words in all `documents`.
    pub(super) fn fit(
        documents: &dyn Documents,
        frequencies: &[u32],
        embeddings: Option<&Embeddings>,
        examples: &[Pin],
        classes: usize,
    ) -> Self {
        let mut words: Vec<WordId> =
            examples.iter().flat_map(|&(id, _)| documents.document(id).words).copied().collect();
        words.sort_unstable();
        words.dedup();
        let count = documents.document_count() as f32;
        let idf_of = |frequency: u32| ((1.0 + count) / (1.0 + frequency as f32)).ln() + 1.0;
        let of_words = words.iter().map(|&word| frequencies[word as usize]);
        let idf = of_words.chain([1]).map(idf_of).collect();
        let width = embeddings.map_or(0, |embeddings| embeddings.unit.width());
        let weights = Rows::zeros(words.len() + 1 + width, classes);

        let mut classifier = Self { words, idf, weights };
        classifier.descend(documents, embeddings, examples);
        classifier
    }

    fn descend(
        &mut self,
        documents: &dyn Documents,
        embeddings: Option<&Embeddings>,
        examples: &[Pin],
    ) {
        let passes = (STEPS / examples.len().max(1)).clamp(LEAST_PASSES, MOST_PASSES);
        let mut features = Features::new();
        let mut errors = vec![0.0; self.weights.stride()];
        for pass in 0..passes {
            let rate = FIRST_RATE * (1.0 - pass as f32 / passes as f32);
            for position in permutation(examples.len(), pass as u64) {
                let (id, class) = examples[position as usize];
                self.read(documents.document(id), embedding_of(embeddings, id), &mut features);
                self.score(&features, &mut errors);
                softmax(&mut errors, self.class_count());
                errors[class] -= 1.0;
                vectorized(
                    #[inline(always)]
                    || {
                        for &(feature, value) in &features {
                            add_scaled(self.weights.row_mut(feature), -rate * value, &errors);
                        }
                    },
                );
            }
        }
    }

    /// Sets `features` to those of a document. `embedding` is empty if there is none.
    pub(super) fn read(&self, bag: Bag<'_>, embedding: &[f32], features: &mut Features) {
        features.clear();
        let mut square = 0.0;
        for (word, count) in bag.iter() {
            let position = self.words.binary_search(&word).ok();
            let value = count as f32 * self.idf[position.unwrap_or(self.words.len())];
            square += value * value;
            features.extend(position.map(|position| (position, value)));
        }
        let length = if self.width() == 0 { 1.0 } else { WORDS_BESIDE_EMBEDDING };
        let scale = length / square.sqrt().max(1.0);
        features.iter_mut().for_each(|(_, value)| *value *= scale);

        features.push((self.words.len(), CONSTANT_FEATURE));
        features
            .extend((self.words.len() + 1..self.weights.count()).zip(embedding.iter().copied()));
    }

    /// Sets the padded row `scores`.
    pub(super) fn score(&self, features: &Features, scores: &mut [f32]) {
        scores.fill(0.0);
        vectorized(
            #[inline(always)]
            || {
                for &(feature, value) in features {
                    add_scaled(scores, value, self.weights.row(feature));
                }
            },
        );
    }
}

pub(super) fn embedding_of(embeddings: Option<&Embeddings>, id: DocId) -> &[f32] {
    embeddings.map_or(&[], |embeddings| embeddings.unit.row(id as usize))
}

/// Turns the first `count` scores of a padded row into probabilities, and the others into zeros.
pub(super) fn softmax(scores: &mut [f32], count: usize) {
    let highest = scores[..count].iter().copied().fold(f32::MIN, f32::max);
    scores[..count].iter_mut().for_each(|score| *score = (*score - highest).max(LEAST_EXPONENT));
    scores[count..].fill(0.0);
    f32::exp_in_place(scores, LEAST_EXPONENT);
    scores[count..].fill(0.0);
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

#[cfg(test)]
#[test]
fn a_fit_equals_plain_gradient_descent_on_tf_idf() {
    use ndarray::{Array2, Axis, array};

    let corpus = crate::Corpus::from_dense(array![[2, 1], [0, 1], [0, 1]].view()).unwrap();
    let classifier = Classifier::fit(&corpus, &[1, 3], None, &[(0, 0), (1, 1)], 2);
    let rare = 2_f32.ln() + 1.0;
    assert_eq!(classifier.idf(), [rare, 1.0, rare]);

    let length = (2.0 * rare).hypot(1.0);
    let features =
        array![[2.0 * rare / length, 1.0 / length, CONSTANT_FEATURE], [0.0, 1.0, CONSTANT_FEATURE]];
    let mut weights = Array2::<f32>::zeros((3, 2));
    for pass in 0..MOST_PASSES {
        let rate = FIRST_RATE * (MOST_PASSES - pass) as f32 / MOST_PASSES as f32;
        for example in permutation(2, pass as u64).into_iter().map(|example| example as usize) {
            let mut errors = features.row(example).dot(&weights).exp();
            errors /= errors.sum();
            errors[example] -= 1.0;
            weights -= &(&features.row(example).insert_axis(Axis(1)) * &errors * rate);
        }
    }
    approx::assert_abs_diff_eq!(classifier.weights(), weights, epsilon = 1e-4);
}
