//! How well a row must match its topic.

use serde::{Deserialize, Serialize};

use crate::settings::checked_off_topic;

/// What decides that a row is off-topic.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Routing {
    /// The share of rows like those of the fit that is flagged.
    pub(super) off_topic: f64,
    /// Evenly spaced quantiles of the match of those rows, each left out of its topic.
    pub(super) matches: Vec<f32>,
}

impl Routing {
    pub(crate) fn is_valid(&self) -> bool {
        checked_off_topic(self.off_topic).is_ok()
            && !self.matches.is_empty()
            && self.matches.is_sorted()
    }

    pub(super) fn least_match(&self) -> f32 {
        let place = self.off_topic * (self.matches.len() - 1) as f64;
        if self.off_topic == 0.0 { 0.0 } else { self.matches[place.round() as usize] }
    }
}
