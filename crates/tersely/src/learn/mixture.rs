//! A mixture whose components have been gathered into topics.

use std::sync::{Arc, OnceLock};

use dmm_cvb::{Correction, Matcher};
use ndarray::{Array2, ArrayView2};

use crate::base::Error;

/// A small mixture that shares out the rows of some earlier parts.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Split {
    pub(crate) from: Vec<usize>,
    /// It has the words, the priors and the centring of the main model.
    pub(crate) model: dmm_cvb::Model,
}

/// A row goes to its likeliest pool of components, on through any splits, and to the topic that owns the part where it ends.
/// The parts are the components of the model, and then those of each split. So neither a merge nor a split moves a row of
/// any other topic.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mixture {
    pub(crate) model: dmm_cvb::Model,
    pub(crate) correction: Option<Correction>,
    /// The pool of each component. Each has its own, except those merged in a model of format 1.
    pub(crate) pools: Vec<usize>,
    pub(crate) splits: Vec<Split>,
    /// The topic of each part, unless a split has taken that.
    pub(crate) owners: Vec<Option<usize>>,
    matcher: LazyMatcher,
}

/// It follows from the model, so whether it has been made yet makes no difference.
#[derive(Debug, Clone, Default)]
struct LazyMatcher(Arc<OnceLock<Matcher>>);

impl PartialEq for LazyMatcher {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Mixture {
    /// A topic for each component.
    pub(crate) fn new(model: dmm_cvb::Model) -> Self {
        let pools: Vec<usize> = (0..model.topic_count()).collect();
        let owners = pools.iter().copied().map(Some).collect();
        Self {
            model,
            correction: None,
            pools,
            splits: Vec::new(),
            owners,
            matcher: LazyMatcher::default(),
        }
    }

    /// The same topics over `model`, whose further components become free topics of their own.
    pub(crate) fn continued(&self, model: dmm_cvb::Model) -> Result<Self, Error> {
        let (old, all) = (self.model.topic_count(), model.topic_count());
        let new_pools = self.pools.iter().max().map_or(0, |last| last + 1)..;
        let mut continued = Self::new(model);
        continued.pools = self.pools.iter().copied().chain(new_pools).take(all).collect();
        continued.correction =
            self.correction_for((0..all).map(|component| (component < old).then_some(component)))?;

        // The parts of the splits come after all components.
        continued.owners.clone_from(&self.owners);
        continued.owners.splice(old..old, (self.topic_count()..).take(all - old).map(Some));
        continued.splits.clone_from(&self.splits);
        for part in continued
            .splits
            .iter_mut()
            .flat_map(|split| &mut split.from)
            .filter(|part| **part >= old)
        {
            *part += all - old;
        }
        Ok(continued)
    }

    /// A topic for each of the components in `order`. There must be no edits yet.
    pub(crate) fn reordered(self, order: &[usize]) -> Result<Self, Error> {
        let correction = self.correction_for(order.iter().copied().map(Some))?;
        Ok(Self { correction, ..Self::new(self.model.reorder(order)?) })
    }

    /// The correction for components that have these `origins` among the present ones.
    pub(super) fn correction_for(
        &self,
        origins: impl Iterator<Item = Option<usize>>,
    ) -> Result<Option<Correction>, Error> {
        let Some(old) = &self.correction else { return Ok(None) };
        let classes = origins.map(|origin| old.classes()[origin?]).collect();
        Ok(Some(Correction::new(old.classifier().clone(), old.blend(), classes, old.known())?))
    }

    pub(crate) fn matcher(&self) -> &Matcher {
        self.matcher.0.get_or_init(|| Matcher::new(&self.model))
    }

    pub(crate) fn topic_count(&self) -> usize {
        self.owners.iter().flatten().max().map_or(0, |last| last + 1)
    }

    /// The parts of each topic.
    pub(crate) fn components(&self) -> Vec<Vec<usize>> {
        let mut components = vec![Vec::new(); self.topic_count()];
        for (part, topic) in self.owned_parts() {
            components[topic].push(part);
        }
        components
    }

    /// Each part that a topic owns, with that topic.
    pub(super) fn owned_parts(&self) -> impl Iterator<Item = (usize, usize)> {
        self.owners.iter().enumerate().filter_map(|(part, owner)| Some((part, (*owner)?)))
    }

    /// Whether each topic is the component of the same index.
    pub(crate) fn is_plain(&self) -> bool {
        let owners_count_up = self.owners.iter().copied().eq((0..self.pools.len()).map(Some));
        owners_count_up && self.pools.iter().copied().eq(0..self.pools.len())
    }

    /// Gives the parts of the topics `gone` to the topic `kept`, and closes the gaps.
    pub(crate) fn merge(&mut self, kept: usize, gone: &[usize]) {
        for owner in self.owners.iter_mut().flatten() {
            let topic = if gone.contains(owner) { kept } else { *owner };
            let gaps_before = gone.iter().filter(|&&other| other < topic).count();
            *owner = topic - gaps_before;
        }
    }

    /// Turns a column for each part into one for each topic.
    pub(super) fn sum_by_topic(&self, columns: ArrayView2<'_, f32>) -> Array2<f32> {
        let mut sums = Array2::zeros((columns.nrows(), self.topic_count()));
        for (mut sums, row) in sums.rows_mut().into_iter().zip(columns.rows()) {
            self.owned_parts().for_each(|(part, topic)| sums[topic] += row[part]);
        }
        sums
    }

    /// The model, and that of each split.
    pub(crate) fn models(&self) -> impl Iterator<Item = &dmm_cvb::Model> {
        std::iter::once(&self.model).chain(self.splits.iter().map(|split| &split.model))
    }

    /// A row for each topic, from `matrices` of its [models](Self::models) that have one for each component.
    pub(super) fn rows_by_topic<'a>(
        &'a self,
        matrices: impl Iterator<Item = ArrayView2<'a, f32>>,
    ) -> Array2<f32> {
        let rows: Vec<_> = matrices.flat_map(ArrayView2::into_outer_iter).collect();
        let mut sums = Array2::zeros((self.topic_count(), rows[0].len()));
        self.owned_parts()
            .for_each(|(part, topic)| sums.row_mut(topic).scaled_add(1.0, &rows[part]));
        sums
    }
}
