//! Which topics of a fit the known documents speak for.

use super::Pin;

/// A topic is covered if known documents are at least this share as dense in it as they are around the typical one.
const LEAST_DENSITY: f64 = 1.0 / 3.0;

/// How dense the known documents are in each topic.
pub(crate) struct Coverage {
    sizes: Vec<usize>,
    /// Against that around the typical known document.
    densities: Vec<f64>,
}

impl Coverage {
    /// `labels` has the topic of each document, below `topics`.
    pub(crate) fn new(labels: &[usize], topics: usize, pins: &[Pin]) -> Self {
        let mut sizes = vec![0; topics];
        labels.iter().for_each(|&label| sizes[label] += 1);
        let mut densities = vec![0.0; topics];
        let topics_of_pins = || pins.iter().map(|&(id, _)| labels[id as usize]);
        for topic in topics_of_pins() {
            densities[topic] += 1.0 / sizes[topic] as f64;
        }
        let typical =
            topics_of_pins().map(|topic| densities[topic]).sum::<f64>() / pins.len() as f64;
        densities
            .iter_mut()
            .filter(|density| **density > 0.0)
            .for_each(|density| *density /= typical);
        Self { sizes, densities }
    }

    pub(crate) fn covers(&self, topic: usize) -> bool {
        self.densities[topic] >= LEAST_DENSITY
    }
}

/// The topics from `first` on that stay beside the known ones: the `wanted` that are least covered, or else all that are not.
pub(crate) fn free_topics(coverage: &Coverage, first: usize, wanted: Option<usize>) -> Vec<usize> {
    let Coverage { sizes, densities } = coverage;
    let mut topics: Vec<usize> = (first..sizes.len()).filter(|&topic| sizes[topic] > 0).collect();
    topics.sort_by(|&first, &second| {
        densities[first].total_cmp(&densities[second]).then(sizes[second].cmp(&sizes[first]))
    });
    match wanted {
        Some(count) => topics.truncate(count),
        None => topics.retain(|&topic| !coverage.covers(topic)),
    }
    topics
}
