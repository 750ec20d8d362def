//! An engine as arrays, and the part of the header that explains them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::arrays::Arrays;
use super::counts::{Extent, IDF, push_entries, require_memory, take_entries};
use super::mixture::{MixtureLayout, push_mixture};
use crate::base::FormatError;
use crate::learn::Engine;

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
