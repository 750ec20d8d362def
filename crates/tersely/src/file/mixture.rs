//! A mixture as arrays, and the part of the header that explains them.

use std::collections::BTreeSet;

use dmm_cvb::{Centroids, MAX_TOPICS, TopicPrior};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::arrays::Arrays;
use super::counts::{Extent, MEAN, SIZES, SUMS, push_entries, require_memory, take_entries};
use super::teaching::{CorrectionLayout, push_correction};
use crate::base::FormatError;
use crate::learn::{Mixture, Split};

#[derive(Serialize, Deserialize)]
pub(super) struct MixtureLayout {
    pub(super) pools: Vec<usize>,
    /// `None` for the uniform prior.
    pub(super) alpha: Option<f64>,
    pub(super) beta: f64,
    /// `None` without embeddings.
    pub(super) kappa: Option<f64>,
    #[serde(default)]
    pub(super) splits: Vec<SplitLayout>,
    #[serde(default)]
    pub(super) correction: Option<CorrectionLayout>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SplitLayout {
    from: Vec<usize>,
    parts: usize,
}

impl MixtureLayout {
    pub(super) fn of(mixture: &Mixture) -> Self {
        let model = &mixture.model;
        let alpha = match model.prior() {
            TopicPrior::Learned(alpha) => Some(alpha),
            _ => None,
        };
        let of_split = |split: &Split| SplitLayout {
            from: split.from.clone(),
            parts: split.model.topic_count(),
        };
        Self {
            pools: mixture.pools.clone(),
            alpha,
            beta: model.beta(),
            kappa: model.centroids().map(Centroids::kappa),
            splits: mixture.splits.iter().map(of_split).collect(),
            correction: mixture.correction.as_ref().map(CorrectionLayout::of),
        }
    }

    /// Takes the mixture's arrays out of `arrays`.
    pub(super) fn read(
        &self,
        extent: &Extent,
        arrays: &mut Arrays<'_>,
    ) -> Result<Mixture, FormatError> {
        let takers = self.takers(&extent.components)?;
        require_whole_pools(&self.pools, &takers)?;
        require_memory::<f32>(extent.words, takers.len())?;

        let mut mixture = Mixture::new(self.read_model("", self.pools.len(), extent, arrays)?);
        for (number, SplitLayout { from, parts }) in self.splits.iter().enumerate() {
            let model = self.read_model(&prefix_of(number), *parts, extent, arrays)?;
            mixture.splits.push(Split { from: from.clone(), model });
        }
        if let Some(layout) = &self.correction {
            mixture.correction = Some(layout.read(&mixture.model, arrays)?);
        }
        let as_topic = |taker: usize| (taker < extent.components.len()).then_some(taker);
        mixture.owners = takers.into_iter().map(as_topic).collect();
        mixture.pools.clone_from(&self.pools);
        Ok(mixture)
    }

    /// Who takes each part, given those of each of the `topics`. The splits are numbered after the topics.
    fn takers(&self, topics: &[Vec<usize>]) -> Result<Vec<usize>, FormatError> {
        let mut count = self.pools.len();
        for split in &self.splits {
            let is_sound = split.parts <= MAX_TOPICS && split.from.iter().all(|&part| part < count);
            FormatError::require(is_sound, "a split does not match the counts")?;
            count += split.parts;
        }
        let mut pairs = Vec::new();
        let lists = topics.iter().chain(self.splits.iter().map(|split| &split.from));
        for (taker, parts) in lists.enumerate() {
            FormatError::require(!parts.is_empty(), "a topic has no counts")?;
            pairs.extend(parts.iter().map(|&part| (part, taker)));
        }
        pairs.sort_unstable();
        let (parts, takers): (Vec<usize>, Vec<usize>) = pairs.into_iter().unzip();
        FormatError::require(parts.into_iter().eq(0..count), "the topics do not match the counts")?;
        Ok(takers)
    }

    fn read_model(
        &self,
        prefix: &str,
        components: usize,
        extent: &Extent,
        arrays: &mut Arrays<'_>,
    ) -> Result<dmm_cvb::Model, FormatError> {
        let entries = take_entries::<f32>(arrays, prefix, extent.words)?;
        let sizes: Vec<f32> = arrays.take(&format!("{prefix}{SIZES}"), &[components])?;
        let prior = self.alpha.map_or(TopicPrior::Uniform, TopicPrior::Learned);
        let model = dmm_cvb::Model::from_counts(prior, self.beta, &sizes, extent.words, entries)
            .map_err(FormatError::invalid)?;
        let (kappa, width) = match (self.kappa, extent.width) {
            (None, None) => return Ok(model),
            (Some(kappa), Some(width)) => (kappa, width),
            _ => return Err(FormatError::invalid("the embeddings do not match the centroids")),
        };

        let mean: Vec<f32> = arrays.take(&format!("{prefix}{MEAN}"), &[width])?;
        let sums: Vec<f32> = arrays.take(&format!("{prefix}{SUMS}"), &[components, width])?;
        let sums =
            Array2::from_shape_vec((components, width), sums).map_err(FormatError::invalid)?;
        let centroids = Centroids::new(&mean, sums.view(), kappa).map_err(FormatError::invalid)?;
        model.with_centroids(centroids).map_err(FormatError::invalid)
    }
}

pub(super) fn push_mixture(arrays: &mut Arrays<'_>, mixture: &Mixture) {
    push_model(arrays, "", &mixture.model);
    for (number, split) in mixture.splits.iter().enumerate() {
        push_model(arrays, &prefix_of(number), &split.model);
    }
    if let Some(correction) = &mixture.correction {
        push_correction(arrays, correction);
    }
}

fn push_model(arrays: &mut Arrays<'_>, prefix: &str, model: &dmm_cvb::Model) {
    let components = model.topic_count();
    push_entries(arrays, prefix, model.vocabulary_size(), model.entries());
    arrays.push(
        &format!("{prefix}{SIZES}"),
        &[components],
        model.document_counts().iter().copied(),
    );
    if let Some(centroids) = model.centroids() {
        let width = centroids.mean().len();
        arrays.push(&format!("{prefix}{MEAN}"), &[width], centroids.mean().iter().copied());
        arrays.push(
            &format!("{prefix}{SUMS}"),
            &[components, width],
            centroids.sums().iter().copied(),
        );
    }
}

/// What the names of a split's arrays begin with.
fn prefix_of(split: usize) -> String {
    format!("split{split}.")
}

/// Pools must be numbered from 0, and each must have one taker.
fn require_whole_pools(pools: &[usize], takers: &[usize]) -> Result<(), FormatError> {
    let pairs: BTreeSet<(&usize, &usize)> = pools.iter().zip(takers).collect();
    let has_one_each = pairs.iter().map(|&(&pool, _)| pool).eq(0..pairs.len());
    FormatError::require(has_one_each, "the pools do not match the topics")
}
