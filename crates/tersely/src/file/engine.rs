//! An engine as arrays, and the part of the header that explains them.

use std::collections::BTreeSet;
use std::iter::repeat_n;

use serde::{Deserialize, Serialize};
use tersely_corpus::WordId;

use super::arrays::{Arrays, Number};
use super::mixture::{MixtureLayout, push_mixture};
use crate::base::{FormatError, available_memory};
use crate::learn::Engine;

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
            Engine::Mixture(mixture) => Self::Mixture(MixtureLayout::of(mixture)),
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
            Self::Mixture(layout) => layout.read(extent, arrays).map(Engine::Mixture),
            Self::Sparse(layout) => read_sparse(layout, extent, arrays),
        }
    }
}

pub(super) fn arrays_of(engine: &Engine) -> Arrays<'static> {
    let mut arrays = Arrays::default();
    match engine {
        Engine::Mixture(mixture) => push_mixture(&mut arrays, mixture),
        Engine::Sparse { model, .. } => {
            let words = model.vocabulary_size();
            push_entries(&mut arrays, "", words, model.entries());
            arrays.push(IDF, &[words], model.idf().iter().copied());
        }
    }
    arrays
}

/// A sparse matrix: how many entries each word has, the component of each entry, and its value.
/// The names of the arrays begin with `prefix`.
pub(super) fn push_entries<T: Number>(
    arrays: &mut Arrays<'_>,
    prefix: &str,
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
    arrays.push(&format!("{prefix}{LENGTHS}"), &[words], lengths);
    arrays.push(&format!("{prefix}{COMPONENTS}"), &[components.len()], components);
    arrays.push(&format!("{prefix}{VALUES}"), &[values.len()], values);
}

pub(super) fn take_entries<T: Number>(
    arrays: &mut Arrays<'_>,
    prefix: &str,
    words: usize,
) -> Result<impl Iterator<Item = (WordId, usize, T)> + use<T>, FormatError> {
    let lengths: Vec<u16> = arrays.take(&format!("{prefix}{LENGTHS}"), &[words])?;
    let count = lengths.iter().copied().map(usize::from).sum();
    let components: Vec<u16> = arrays.take(&format!("{prefix}{COMPONENTS}"), &[count])?;
    let values: Vec<T> = arrays.take(&format!("{prefix}{VALUES}"), &[count])?;

    let words = (0..).zip(lengths).flat_map(|(word, length)| repeat_n(word, length.into()));
    let entries = words.zip(components).zip(values);
    Ok(entries.map(|((word, component), value)| (word, component.into(), value)))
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

    let entries = take_entries::<f64>(arrays, "", extent.words)?;
    let idf: Vec<f64> = arrays.take(IDF, &[extent.words])?;
    require_memory::<f64>(count, count)?;
    let model = bstc::Model::from_parts(layout.settings, idf, layout.scales.clone(), entries)
        .map_err(FormatError::invalid)?;
    let lists_all = model.entries().all(|(_, component, _)| listed.contains(&component));
    FormatError::require(lists_all, "a live topic is not listed")?;
    Ok(Engine::Sparse { model, order })
}

/// The file leaves out zeros, so a small one can stand for a large matrix.
pub(super) fn require_memory<T>(rows: usize, columns: usize) -> Result<(), FormatError> {
    let needed = size_of::<T>() as u64 * rows as u64 * columns as u64;
    if needed <= SURELY_FITS || needed <= available_memory() {
        Ok(())
    } else {
        Err(FormatError::Memory { needed })
    }
}
