//! Whether a row fits its topic, and what else it is about.

use dmm_cvb::{Candidate, Guidance};
use rayon::prelude::*;
use tersely_corpus::{DocId, Documents};

use super::assignment::{Assignment, Flag};
use super::fitted::Model;
use super::labelling::Labels;
use super::threshold::Routing;
use crate::base::{Error, TopicId};
use crate::dataset::Bags;
use crate::learn::{Engine, Mixture};
use crate::settings::checked_off_topic;

/// A tie of two topics is well below this confidence.
const DOUBTFUL_BELOW: f32 = 0.6;
/// A clause adds its topic if it is surer than this. A true chance can be lower, and still add more hits than misses cost.
const ALSO_ABOVE: f32 = 0.5;
const ALSO_ABOVE_CALIBRATED: f32 = 0.3;
/// The matches of at most this many rows are kept as so many quantiles.
const MEASURED_ROWS: usize = 20_000;
const QUANTILES: usize = 201;

impl Model {
    /// The share of new rows like those of the fit that it flags as [off-topic](Flag::OffTopic). A sparse model has none,
    /// nor has one of format 1.
    pub fn off_topic(&self) -> Option<f64> {
        self.routing.as_ref().map(|routing| routing.off_topic)
    }

    /// Sets that share, from 0 to below 1. A larger one also catches more of the rows that fit nothing.
    ///
    /// # Errors
    /// If it is out of range, or the model has none.
    pub fn set_off_topic(&mut self, share: f64) -> Result<(), Error> {
        let unsupported = Error::Unsupported { method: self.method, action: "tell off-topic rows" };
        self.routing.as_mut().ok_or(unsupported)?.off_topic = checked_off_topic(share)?;
        Ok(())
    }

    /// The flag that it would now give a row of this `topic`, [`match_score`](Assignment::match_score) and `confidence`. Labels that were stored can so follow
    /// a [drop](Self::drop_topic) or a [new share](Self::set_off_topic) without their texts.
    pub fn flag(&self, topic: TopicId, match_score: Option<f32>, confidence: f32) -> Option<Flag> {
        if self.topic(topic).is_some_and(|topic| topic.is_dropped) {
            return Some(Flag::OffTopic);
        }
        let fits_nothing = match_score? < self.least_match()?;
        flag_of(fits_nothing, confidence)
    }

    /// A row that matches less is off-topic.
    pub(crate) fn least_match(&self) -> Option<f32> {
        self.routing.as_ref().map(Routing::least_match)
    }

    /// Learns how well rows match, from some that it has just learned from. Those must be distinct, and in no order.
    pub(crate) fn measure_matches(
        &mut self,
        bags: &Bags<'_>,
        labels: &Labels,
        rows: &[DocId],
        off_topic: f64,
    ) {
        let Engine::Mixture(mixture) = &self.engine else { return };
        let left_out = |&row: &DocId| {
            let times = if self.is_taught(bags, row) { Guidance::PIN_WEIGHT } else { 1.0 };
            match_of(mixture, bags, row, labels.components[row as usize], times)
        };
        let rows = rows[..rows.len().min(MEASURED_ROWS)].par_iter();
        let mut all: Vec<f32> = rows.filter(|&&row| bags.can_place(row)).map(left_out).collect();
        all.sort_by(f32::total_cmp);
        let Some(last) = all.len().checked_sub(1) else { return };
        let matches = (0..QUANTILES).map(|step| all[step * last / (QUANTILES - 1)]).collect();
        self.routing = Some(Routing { off_topic, matches });
    }

    /// Gives each row its match, its flag and its further topics.
    pub(crate) fn route(&self, bags: &Bags<'_>, labels: Labels) -> Result<Vec<Assignment>, Error> {
        let Labels { mut assignments, components } = labels;
        if let (Engine::Mixture(mixture), Some(routing)) = (&self.engine, &self.routing) {
            let least_match = routing.least_match();
            let placed = assignments
                .par_iter_mut()
                .enumerate()
                .filter(|(_, assignment)| assignment.topic().is_some());
            placed.for_each(|(row, assignment)| {
                let is_taught = self.is_taught(bags, row as DocId);
                let matching = if is_taught {
                    1.0
                } else {
                    match_of(mixture, bags, row as DocId, components[row], 0.0)
                };
                assignment.matching = Some(matching);
                assignment.flag = flag_of(matching < least_match, assignment.confidence);
            });
            self.add_further_topics(mixture, bags, &mut assignments)?;
        }
        self.leave_out_dropped(&mut assignments);
        Ok(assignments)
    }

    pub(crate) fn leave_out_dropped(&self, assignments: &mut [Assignment]) {
        let dropped: Vec<TopicId> =
            self.topics().iter().filter(|topic| topic.is_dropped).map(|topic| topic.id).collect();
        if !dropped.is_empty() {
            assignments.iter_mut().for_each(|row| row.leave_out(|id| dropped.contains(&id)));
        }
    }

    fn add_further_topics(
        &self,
        mixture: &Mixture,
        bags: &Bags<'_>,
        assignments: &mut [Assignment],
    ) -> Result<(), Error> {
        // A clause has no embedding, and a correction that needs one is left out.
        let is_calibrated = self.is_calibrated() && self.meaning.is_none();
        let least_probability = if is_calibrated { ALSO_ABOVE_CALIBRATED } else { ALSO_ABOVE };
        let choices = mixture.choices(&bags.clauses.corpus, None)?;
        for (&row, choice) in bags.clauses.rows.iter().zip(choices) {
            let assignment = &mut assignments[row as usize];
            let topic = &self.topics()[choice.topic as usize];
            if choice.probability > least_probability && assignment.topic().is_some() {
                assignment.add_also(topic.id());
            }
        }
        Ok(())
    }

    fn is_taught(&self, bags: &Bags<'_>, row: DocId) -> bool {
        !self.taught.is_empty() && self.taught.contains_key(&bags.digests[row as usize])
    }
}

fn flag_of(fits_nothing: bool, confidence: f32) -> Option<Flag> {
    if fits_nothing {
        Some(Flag::OffTopic)
    } else {
        (confidence < DOUBTFUL_BELOW).then_some(Flag::Doubtful)
    }
}

/// How well a row fits a `component` that has `learned` it so many times.
fn match_of(mixture: &Mixture, bags: &Bags<'_>, row: DocId, component: u32, learned: f32) -> f32 {
    let candidate = Candidate::new(bags.corpus.document(row))
        .unknown_words(bags.unknown_words[row as usize])
        .raw_embedding(bags.vectors.as_ref().map(|vectors| vectors.row(row as usize)))
        .learned(learned);
    mixture.matcher().measure(&mixture.model, candidate, component as usize)
}
