//! A short fit around the known documents.

use std::collections::BTreeMap;

use docgraph::spread_labels;
use tersely_numerics::Rows;

use super::Pin;
use super::anchor::{Anchor, less};
use crate::params::Priors;
use crate::solver::pin;
use crate::trainer::Tick;
use crate::{Corpus, Documents, Embeddings, Error, Guidance, Model, Neighbors, Smoothing};

const SPREADING_STEPS: usize = 20;
const SMOOTHING: Smoothing = Smoothing { rho: 0.5, steps: 1, lambda: None };

/// Checked input, which can be fitted around any known documents.
pub(crate) struct Lesson<'a> {
    pub(crate) documents: &'a dyn Documents,
    pub(crate) postings: Corpus,
    pub(crate) graph: Option<&'a dyn Neighbors>,
    pub(crate) embeddings: Option<&'a Embeddings>,
    pub(crate) priors: Priors,
    pub(crate) topics: usize,
    /// Where each document starts. One with no topic takes what the graph brings it from the known ones.
    pub(crate) start: Vec<Option<usize>>,
    /// What a model has learned from other documents.
    pub(crate) rest: Option<Model>,
    pub(crate) anchor: Option<Anchor>,
}

impl Lesson<'_> {
    /// With more, the topics drift from their known documents.
    pub(crate) const ITERATIONS: usize = 3;
    /// The iterations of all the fits of one lesson.
    pub(crate) const STEPS: usize = Self::ITERATIONS * (super::validation::FOLDS + 1);

    pub(crate) fn fit(&self, pins: &[Pin], tick: Tick<'_>) -> Result<Model, Error> {
        let mut gamma = self.shares(pins, tick)?;
        let Some(anchor) = &self.anchor else {
            return Ok(self.count(gamma, pins, self.rest.as_ref()));
        };
        anchor.steady(&mut gamma);
        Ok(less(self.count(gamma, pins, Some(&anchor.before)), &anchor.own))
    }

    /// Each document's share of each topic, after the iterations.
    pub(super) fn shares(&self, pins: &[Pin], tick: Tick<'_>) -> Result<Rows, Error> {
        let mut gamma = self.first_guess(pins)?;
        for _ in 0..Self::ITERATIONS {
            let model = self.count(gamma, pins, self.rest.as_ref());
            gamma = model.responsibilities(self.documents, self.embeddings);
            if let Some(graph) = self.graph {
                pin(&mut gamma, pins.iter().copied());
                let mut smoothed = Rows::zeros(gamma.count(), gamma.width());
                SMOOTHING.step(graph, &gamma, &mut smoothed);
                gamma = smoothed;
            }
            tick().continue_value().ok_or(Error::Cancelled)?;
        }
        Ok(gamma)
    }

    fn first_guess(&self, pins: &[Pin]) -> Result<Rows, Error> {
        let mut gamma = match self.graph.filter(|_| self.start.contains(&None)) {
            Some(graph) => {
                Rows::from_view(spread_labels(graph, pins, self.topics, SPREADING_STEPS)?.view())
            }
            None => Rows::zeros(self.start.len(), self.topics),
        };
        let started = (0..).zip(&self.start).filter_map(|(id, topic)| Some((id, (*topic)?)));
        pin(&mut gamma, started);
        pin(&mut gamma, self.companions(pins).into_iter());
        Ok(gamma)
    }

    /// A new topic could not hold out against the one that its known documents lie in, so it starts with their neighbours.
    fn companions(&self, pins: &[Pin]) -> Vec<Pin> {
        let Some(graph) = self.graph else { return Vec::new() };
        let has_counts =
            |topic: usize| self.rest.as_ref().is_some_and(|rest| rest.counts.tokens[topic] > 0.0);
        let mut is_new: Vec<bool> = (0..self.topics).map(|topic| !has_counts(topic)).collect();
        self.start.iter().flatten().for_each(|&topic| is_new[topic] = false);

        // An emptied topic would like all words equally, and draw rows that have nothing to do with its name.
        let mut members = vec![0_usize; self.topics];
        self.start.iter().flatten().for_each(|&topic| members[topic] += 1);
        let mut spare: Vec<usize> =
            members.iter().map(|members| members.saturating_sub(1) / 2).collect();

        let mut companions = BTreeMap::new();
        for &(id, topic) in pins.iter().filter(|&&(_, topic)| is_new[topic]) {
            for &other in graph.neighbors(id) {
                let Some(old) = self.start[other as usize] else { continue };
                if spare[old] > 0 && companions.insert(other, topic).is_none() {
                    spare[old] -= 1;
                }
            }
        }
        companions.into_iter().collect()
    }

    /// The model of `gamma`, in which the known documents count more, on top of an `earlier` one.
    fn count(&self, mut gamma: Rows, pins: &[Pin], earlier: Option<&Model>) -> Model {
        weigh_pins(&mut gamma, pins);
        Model::of_shares(&self.postings, self.embeddings, &gamma, earlier, self.priors)
    }
}

pub(super) fn weigh_pins(gamma: &mut Rows, pins: &[Pin]) {
    pin(gamma, pins.iter().copied());
    for &(id, topic) in pins {
        gamma.row_mut(id as usize)[topic] = Guidance::PIN_WEIGHT;
    }
}
