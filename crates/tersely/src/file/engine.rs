//! An engine as arrays, and the part of the header that explains them.

use std::collections::BTreeSet;
use std::iter::repeat_n;

use dmm_cvb::{Centroids, TopicPrior};
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use tersely_corpus::WordId;

use super::arrays::{Arrays, Number};
use crate::base::{FormatError, available_memory};
use crate::learn::{Engine, Mixture};

pub(super) const LENGTHS: &str = "counts.lengths";
pub(super) const COMPONENTS: &str = "counts.topics";
pub(super) const VALUES: &str = "counts.values";
pub(super) const SIZES: &str = "sizes";
pub(super) const IDF: &str = "idf";
pub(super) const MEAN: &str = "centroids.mean";
pub(super) const SUMS: &str = "centroids.sums";

/// A smaller model is not worth asking the system about.
const SURELY_FITS: u64 = 64 << 20;

/// What the arrays mean.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Layout {
    Mixture(MixtureLayout),
    Sparse(SparseLayout),
}

#[derive(Serialize, Deserialize)]
pub(super) struct MixtureLayout {
    pub(super) pools: Vec<usize>,
    /// `None` for the uniform prior.
    pub(super) alpha: Option<f64>,
    pub(super) beta: f64,
    /// `None` without embeddings.
    pub(super) kappa: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SparseLayout {
    pub(super) settings: bstc::Bstc,
    pub(super) scales: Vec<f64>,
}

/// What the rest of the header says about the engine.
pub(super) struct Extent {
    pub(super) words: usize,
    /// The components of each topic.
    pub(super) components: Vec<Vec<usize>>,
    /// The width of the embeddings, if there are any.
    pub(super) width: Option<usize>,
}

impl Layout {
    pub(super) fn of(engine: &Engine) -> Self {
        match engine {
            Engine::Mixture(Mixture { model, pools, .. }) => {
                let alpha = match model.prior() {
                    TopicPrior::Learned(alpha) => Some(alpha),
                    _ => None,
                };
                let kappa = model.centroids().map(Centroids::kappa);
                let pools = pools.clone();
                Self::Mixture(MixtureLayout { pools, alpha, beta: model.beta(), kappa })
            }
            Engine::Sparse { model, .. } => {
                let scales = model.scales().to_vec();
                Self::Sparse(SparseLayout { settings: model.settings(), scales })
            }
        }
    }

    /// Takes the engine's arrays out of `arrays`.
    pub(super) fn read(
        &self,
        extent: &Extent,
        arrays: &mut Arrays<'_>,
    ) -> Result<Engine, FormatError> {
        match self {
            Self::Mixture(layout) => read_mixture(layout, extent, arrays),
            Self::Sparse(layout) => read_sparse(layout, extent, arrays),
        }
    }
}

pub(super) fn arrays_of(engine: &Engine) -> Arrays<'static> {
    let mut arrays = Arrays::default();
    match engine {
        Engine::Mixture(Mixture { model, .. }) => {
            let components = model.topic_count();
            push_entries(&mut arrays, model.vocabulary_size(), model.entries());
            arrays.push(SIZES, &[components], model.document_counts().iter().copied());
            if let Some(centroids) = model.centroids() {
                let width = centroids.mean().len();
                arrays.push(MEAN, &[width], centroids.mean().iter().copied());
                arrays.push(SUMS, &[components, width], centroids.sums().iter().copied());
            }
        }
        Engine::Sparse { model, .. } => {
            let words = model.vocabulary_size();
            push_entries(&mut arrays, words, model.entries());
            arrays.push(IDF, &[words], model.idf().iter().copied());
        }
    }
    arrays
}

/// A sparse matrix: how many entries each word has, the component of each entry, and its value.
fn push_entries<T: Number>(
    arrays: &mut Arrays<'_>,
    words: usize,
    entries: impl Iterator<Item = (WordId, usize, T)>,
) {
    let mut lengths = vec![0u16; words];
    let mut components = Vec::new();
    let mut values = Vec::new();
    for (word, component, value) in entries {
        lengths[word as usize] += 1;
        components.push(component as u16);
        values.push(value);
    }
    arrays.push(LENGTHS, &[words], lengths);
    arrays.push(COMPONENTS, &[components.len()], components);
    arrays.push(VALUES, &[values.len()], values);
}

fn take_entries<T: Number>(
    arrays: &mut Arrays<'_>,
    words: usize,
) -> Result<impl Iterator<Item = (WordId, usize, T)> + use<T>, FormatError> {
    let lengths: Vec<u16> = arrays.take(LENGTHS, &[words])?;
    let count = lengths.iter().copied().map(usize::from).sum();
    let components: Vec<u16> = arrays.take(COMPONENTS, &[count])?;
    let values: Vec<T> = arrays.take(VALUES, &[count])?;

    let words = (0..).zip(lengths).flat_map(|(word, length)| repeat_n(word, length.into()));
    let entries = words.zip(components).zip(values);
    Ok(entries.map(|((word, component), value)| (word, component.into(), value)))
}

fn read_mixture(
    layout: &MixtureLayout,
    extent: &Extent,
    arrays: &mut Arrays<'_>,
) -> Result<Engine, FormatError> {
    let components = layout.pools.len();
    let owners = owners_of(&extent.components, components)?;
    require_whole_pools(&layout.pools, &owners)?;
    let entries = take_entries::<f32>(arrays, extent.words)?;
    let sizes: Vec<f32> = arrays.take(SIZES, &[components])?;
    require_memory::<f32>(extent.words, components)?;

    let prior = layout.alpha.map_or(TopicPrior::Uniform, TopicPrior::Learned);
    let model = dmm_cvb::Model::from_counts(prior, layout.beta, &sizes, extent.words, entries)
        .map_err(FormatError::invalid)?;
    let model = match (layout.kappa, extent.width) {
        (None, None) => model,
        (Some(kappa), Some(width)) => {
            let centroids = read_centroids(arrays, components, width, kappa)?;
            model.with_centroids(centroids).map_err(FormatError::invalid)?
        }
        _ => return Err(FormatError::invalid("the embeddings do not match the centroids")),
    };
    Ok(Engine::Mixture(Mixture { model, owners, pools: layout.pools.clone() }))
}

fn read_centroids(
    arrays: &mut Arrays<'_>,
    components: usize,
    width: usize,
    kappa: f64,
) -> Result<Centroids, FormatError> {
    let mean: Vec<f32> = arrays.take(MEAN, &[width])?;
    let sums: Vec<f32> = arrays.take(SUMS, &[components, width])?;
    let sums = Array2::from_shape_vec((components, width), sums).map_err(FormatError::invalid)?;
    Centroids::new(&mean, sums.view(), kappa).map_err(FormatError::invalid)
}

/// The topic of each of `count` components, given the components of each topic.
fn owners_of(topics: &[Vec<usize>], count: usize) -> Result<Vec<usize>, FormatError> {
    let mut pairs = Vec::new();
    for (topic, components) in topics.iter().enumerate() {
        FormatError::require(!components.is_empty(), "a topic has no counts")?;
        pairs.extend(components.iter().map(|&component| (component, topic)));
    }
    pairs.sort_unstable();
    let (components, owners): (Vec<usize>, Vec<usize>) = pairs.into_iter().unzip();
    let has_each_once = components.into_iter().eq(0..count);
    FormatError::require(has_each_once, "the topics do not match the counts")?;
    Ok(owners)
}

/// Pools must be numbered from 0, and each must lie within one topic.
fn require_whole_pools(pools: &[usize], owners: &[usize]) -> Result<(), FormatError> {
    let pairs: BTreeSet<(&usize, &usize)> = pools.iter().zip(owners).collect();
    let has_one_topic_each = pairs.iter().map(|&(&pool, _)| pool).eq(0..pairs.len());
    FormatError::require(has_one_topic_each, "the pools do not match the topics")
}

fn read_sparse(
    layout: &SparseLayout,
    extent: &Extent,
    arrays: &mut Arrays<'_>,
) -> Result<Engine, FormatError> {
    FormatError::require(extent.width.is_none(), "a sparse model takes no embeddings")?;
    let count = layout.settings.topic_count();
    let order = extent.components.concat();
    let listed: BTreeSet<usize> = order.iter().copied().collect();
    let is_whole = extent.components.iter().all(|components| components.len() == 1)
        && listed.len() == order.len()
        && listed.iter().all(|&component| component < count);
    FormatError::require(is_whole, "the topics' order is broken")?;

    let entries = take_entries::<f64>(arrays, extent.words)?;
    let idf: Vec<f64> = arrays.take(IDF, &[extent.words])?;
    require_memory::<f64>(count, count)?;
    let model = bstc::Model::from_parts(layout.settings, idf, layout.scales.clone(), entries)
        .map_err(FormatError::invalid)?;
    let lists_all = model.entries().all(|(_, component, _)| listed.contains(&component));
    FormatError::require(lists_all, "a live topic is not listed")?;
    Ok(Engine::Sparse { model, order })
}

/// The file leaves out zeros, so a small one can stand for a large matrix.
fn require_memory<T>(rows: usize, columns: usize) -> Result<(), FormatError> {
    let needed = size_of::<T>() as u64 * rows as u64 * columns as u64;
    if needed <= SURELY_FITS || needed <= available_memory() {
        Ok(())
    } else {
        Err(FormatError::Memory { needed })
    }
}
