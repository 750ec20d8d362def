//! The joint model of words and embeddings.
//!
//! Each topic has a centroid `μ_k` beside its words, and `κ · cos(e_d, μ_k)` is added to the logarithm
//! of a document's weight for it. Embeddings are centred first, as all texts of one corpus lean one way.

use ndarray::{ArrayView1, ArrayView2};
use rayon::prelude::*;
use tersely_numerics::{Real, Rows, add_scaled, dot};

use crate::Error;
use crate::error::{require, require_length};

/// Beyond this exponent, a weight would be denormal.
const LEAST_EXPONENT: f32 = -60.0;
/// A smaller share of a document does not count towards a centroid.
const LEAST_SHARE: f32 = 0.01;

/// A vector for each document, such as a sentence embedding, to fit a model of both.
///
/// ```
/// use dmm_cvb::{Corpus, Dmm, Embeddings};
/// use ndarray::array;
///
/// // The words are the same everywhere, so only the vectors tell the documents apart.
/// let corpus = Corpus::from_dense(array![[1], [1], [1], [1]].view())?;
/// let vectors = array![[1.0, 0.1], [1.0, 0.0], [0.0, 1.0], [0.1, 1.0]];
/// let embeddings = Embeddings::new(vectors.view(), 10.0)?;
///
/// let fit = Dmm::builder(2).build()?.trainer(&corpus).embeddings(&embeddings).start(&[0, 0, 0, 1]).fit()?;
/// let labels = fit.model().predict_embedded(&corpus, vectors.view())?;
/// assert_eq!(labels.iter().map(|label| label.topic).collect::<Vec<_>>(), [0, 0, 1, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Embeddings {
    pub(crate) unit: Rows,
    space: Space,
}

/// How vectors are centred, and how much they weigh.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Space {
    pub(crate) mean: Vec<f32>,
    pub(crate) kappa: f64,
}

/// What a [`Model`](crate::Model) knows about embeddings.
#[derive(Debug, Clone, PartialEq)]
pub struct Centroids {
    pub(crate) space: Space,
    pub(crate) sums: Rows,
}

impl Embeddings {
    /// Copies `vectors`, which has a row for each document. `kappa`, from 0 to 100, is their weight
    /// against the words; about 15 suits sentence embeddings.
    ///
    /// # Errors
    /// If a value is not finite, or `kappa` is out of range.
    pub fn new(vectors: ArrayView2<'_, f32>, kappa: f64) -> Result<Self, Error> {
        let mut unit = directions(vectors)?;
        let mut mean = crate::counts::column_sums(&unit);
        mean.truncate(unit.width());
        mean.iter_mut().for_each(|sum| *sum /= unit.count().max(1) as f32);
        let space = Space { mean, kappa };
        space.validate()?;
        space.centre(&mut unit);
        Ok(Self { unit, space })
    }

    /// The vectors, centred and of unit length. Build a graph on these.
    pub fn view(&self) -> ArrayView2<'_, f32> {
        self.unit.view()
    }

    /// `kappa` must be in range.
    pub(crate) fn set_kappa(&mut self, kappa: f64) {
        self.space.kappa = kappa;
    }

    /// The centroids of the documents that have a label, which is below `topics`.
    pub(crate) fn centroids_of(&self, labels: &[Option<usize>], topics: usize) -> Centroids {
        let mut sums = Rows::zeros(topics, self.unit.width());
        for (id, label) in labels.iter().enumerate() {
            if let Some(topic) = *label {
                add_scaled(sums.row_mut(topic), 1.0, self.unit.row(id));
            }
        }
        Centroids { space: self.space.clone(), sums }
    }

    /// The mean cosine of a vector with the centroid of its label, which is below `topics`.
    pub(crate) fn cohesion(&self, labels: &[usize], topics: usize) -> f64 {
        let mut sums = Rows::zeros(topics, self.unit.width());
        for (id, &label) in labels.iter().enumerate() {
            add_scaled(sums.row_mut(label), 1.0, self.unit.row(id));
        }
        // The cosines of unit vectors with their sum add up to its length.
        let lengths =
            (0..topics).map(|topic| f64::from(dot(sums.row(topic), sums.row(topic))).sqrt());
        lengths.sum::<f64>() / labels.len().max(1) as f64
    }

    /// The centroids of `gamma`, on top of any `earlier` ones.
    pub(crate) fn centroids(&self, gamma: &Rows, earlier: Option<&Centroids>) -> Centroids {
        let shares_of = |id: usize| gamma.row(id).iter().copied().enumerate();
        self.centroids_by(gamma.width(), gamma.count(), shares_of, earlier)
    }

    /// The same for `count` documents, given the topics of each with its shares in them.
    pub(crate) fn centroids_by<I: Iterator<Item = (usize, f32)>>(
        &self,
        topics: usize,
        count: usize,
        shares_of: impl Fn(usize) -> I + Sync,
        earlier: Option<&Centroids>,
    ) -> Centroids {
        /// A fixed number of parts keeps the order of the sums.
        const PARTS: usize = 4;
        let empty = || Rows::zeros(topics, self.unit.width());
        let sum_part = |part: usize| {
            let mut sums = empty();
            for id in part * count / PARTS..(part + 1) * count / PARTS {
                for (topic, share) in shares_of(id).filter(|&(_, share)| share >= LEAST_SHARE) {
                    f32::add_scaled(sums.row_mut(topic), share, self.unit.row(id));
                }
            }
            sums
        };
        let mut sums = earlier.map_or_else(empty, |earlier| earlier.sums.clone());
        for part in (0..PARTS).into_par_iter().map(sum_part).collect::<Vec<_>>() {
            sums.view_mut().scaled_add(1.0, &part.view());
        }
        Centroids { space: self.space.clone(), sums }
    }
}

impl Space {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        require((0.0..=100.0).contains(&self.kappa), "kappa", self.kappa, "from 0 to 100")
    }

    /// New vectors, centred as those of the fit were.
    pub(crate) fn place(&self, vectors: ArrayView2<'_, f32>) -> Result<Embeddings, Error> {
        require_length("each embedding", vectors.ncols(), self.mean.len())?;
        let mut unit = directions(vectors)?;
        self.centre(&mut unit);
        Ok(Embeddings { unit, space: self.clone() })
    }

    /// A vector of zeros says nothing, and stays so.
    fn centre(&self, unit: &mut Rows) {
        unit.update(
            || (),
            |(), _, row| {
                if row.iter().any(|&value| value != 0.0) {
                    add_scaled(&mut row[..self.mean.len()], -1.0, &self.mean);
                }
            },
        );
        unit.normalize();
    }
}

pub(crate) fn require_finite(vectors: ArrayView2<'_, f32>) -> Result<(), Error> {
    let is_broken = |row: ArrayView1<'_, f32>| row.iter().any(|value| !value.is_finite());
    match vectors.rows().into_iter().position(is_broken) {
        Some(document) => Err(Error::NonFiniteEmbedding { document }),
        None => Ok(()),
    }
}

pub(crate) fn directions(vectors: ArrayView2<'_, f32>) -> Result<Rows, Error> {
    require_finite(vectors)?;
    let mut unit = Rows::from_view(vectors);
    unit.normalize();
    Ok(unit)
}

impl Centroids {
    /// Rebuilds centroids from what [`mean`](Self::mean), [`sums`](Self::sums) and
    /// [`kappa`](Self::kappa) gave.
    ///
    /// # Errors
    /// If the widths differ, or a value is out of range.
    pub fn new(mean: &[f32], sums: ArrayView2<'_, f32>, kappa: f64) -> Result<Self, Error> {
        require_length("each centroid", sums.ncols(), mean.len())?;
        let within = |name, value: &f32, bound, allowed| {
            require(value.abs() <= bound, name, f64::from(*value), allowed)
        };
        mean.iter().try_for_each(|value| within("a mean", value, 2.0, "at most 2 in size"))?;
        sums.iter().try_for_each(|value| within("a sum", value, 1e15, "at most 1e15 in size"))?;
        let space = Space { mean: mean.to_vec(), kappa };
        space.validate()?;
        Ok(Self { space, sums: Rows::from_view(sums) })
    }

    /// What is taken from each embedding, once it has unit length, to centre it.
    pub fn mean(&self) -> &[f32] {
        &self.space.mean
    }

    /// For each topic, the sum of its documents' centred vectors. Sums, unlike directions, can be merged.
    pub fn sums(&self) -> ArrayView2<'_, f32> {
        self.sums.view()
    }

    /// κ, their weight against the words.
    pub fn kappa(&self) -> f64 {
        self.space.kappa
    }

    /// Prepares to weigh the documents of `embeddings`. Make one for each thread.
    pub(crate) fn pull<'a>(&'a self, embeddings: &'a Embeddings) -> Pull<'a> {
        let topics = self.sums.count();
        Pull {
            centroids: self,
            unit: &embeddings.unit,
            topics: (0..topics as u32).collect(),
            squares: (0..topics)
                .map(|topic| dot(self.sums.row(topic), self.sums.row(topic)))
                .collect(),
            loaded: 0..0,
            products: Vec::new(),
            exponents: vec![0.0; Rows::stride_for(topics)],
        }
    }
}

/// Weighs topics by their centroids, for documents that come in ascending order.
pub(crate) struct Pull<'a> {
    centroids: &'a Centroids,
    unit: &'a Rows,
    topics: Vec<u32>,
    squares: Vec<f32>,
    /// The documents whose products with every centroid are at hand.
    loaded: std::ops::Range<usize>,
    products: Vec<f32>,
    exponents: Vec<f32>,
}

impl Pull<'_> {
    /// Multiplies `weights` by `exp(κ · cos)`, with the document's `own` shares out of the centroids.
    pub(crate) fn apply(&mut self, id: usize, own: Option<&[f32]>, weights: &mut [f32]) {
        const AHEAD: usize = 32;
        let count = self.topics.len();
        if !self.loaded.contains(&id) {
            self.loaded = id..self.unit.count().min(id + AHEAD);
            let ids: Vec<u32> = self.loaded.clone().map(|id| id as u32).collect();
            self.products.resize(ids.len() * count, 0.0);
            self.unit.products(&ids, &self.centroids.sums, &self.topics, &mut self.products);
        }
        let products = &self.products[(id - self.loaded.start) * count..][..count];
        let (kappa, length) = (self.centroids.space.kappa as f32, self.length(id));
        for (topic, (&product, exponent)) in products.iter().zip(&mut self.exponents).enumerate() {
            let share = own.map_or(0.0, |own| own[topic]);
            *exponent = kappa * cosine(product, self.squares[topic], length, share);
        }
        weigh(&mut self.exponents, count, weights);
    }

    /// The same among a few `topics`, for each of which `own` and `weights` have a value.
    pub(crate) fn apply_among(
        &mut self,
        id: usize,
        topics: &[u32],
        own: &[f32],
        weights: &mut [f32],
    ) {
        let (kappa, length) = (self.centroids.space.kappa as f32, self.length(id));
        let exponents = &mut self.exponents[..Rows::stride_for(topics.len())];
        self.unit.products(
            &[id as u32],
            &self.centroids.sums,
            topics,
            &mut exponents[..topics.len()],
        );
        for ((exponent, &topic), &share) in exponents.iter_mut().zip(topics).zip(own) {
            *exponent = kappa * cosine(*exponent, self.squares[topic as usize], length, share);
        }
        weigh(exponents, topics.len(), weights);
    }

    /// The squared length of a document's vector: 1, or 0 if it has none.
    fn length(&self, id: usize) -> f32 {
        dot(self.unit.row(id), self.unit.row(id))
    }
}

/// The cosine of a vector with a sum that holds this `share` of it, once that is taken out. `square` and `length`
/// are their squared lengths.
#[inline]
fn cosine(product: f32, square: f32, length: f32, share: f32) -> f32 {
    let share = if share >= LEAST_SHARE { share } else { 0.0 };
    let square = square - share * (2.0 * product - share * length);
    // What is left of an emptied centroid is rounding, and must not count as a direction.
    (product - share * length) / square.max(0.01).sqrt()
}

/// Multiplies `weights` by the exponentials of the padded `exponents`, scaled so that the largest of the first `count` is 1.
fn weigh(exponents: &mut [f32], count: usize, weights: &mut [f32]) {
    let highest = exponents[..count].iter().copied().fold(f32::MIN, f32::max);
    exponents
        .iter_mut()
        .for_each(|exponent| *exponent = (*exponent - highest).clamp(LEAST_EXPONENT, 0.0));
    f32::exp_in_place(exponents, LEAST_EXPONENT);
    weights.iter_mut().zip(exponents).for_each(|(weight, factor)| *weight *= *factor);
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_pull_is_the_cosine_with_the_other_documents(count in 8..70usize, topics in 1..4usize, seed: u64) {
        let noise = |(row, column): (usize, usize)| (tersely_numerics::hash(seed, (row * 11 + column) as u64) % 99) as f32;
        let embeddings = Embeddings::new(ndarray::Array2::from_shape_fn((count, 11), noise).view(), 5.0).unwrap();
        let gamma = crate::solver::one_hot(count, topics, |id| id % topics);
        let (centroids, unit) = (embeddings.centroids(&gamma, None), embeddings.view());
        let mut pull = centroids.pull(&embeddings);
        for id in 0..count {
            let cosine = |topic: usize| {
                let others: Vec<usize> = (topic..count).step_by(topics).filter(|&other| other != id).collect();
                let sum = unit.select(ndarray::Axis(0), &others).sum_axis(ndarray::Axis(0));
                sum.dot(&unit.row(id)) / sum.dot(&sum).sqrt()
            };
            let mut weights = vec![1.0; gamma.stride()];
            pull.apply(id, Some(gamma.row(id)), &mut weights);
            for topic in 0..topics {
                proptest::prop_assert!(((weights[topic] / weights[0]).ln() - 5.0 * (cosine(topic) - cosine(0))).abs() < 1e-2);
            }
        }
    }
}
