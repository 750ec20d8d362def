//! Eq 8 among the few topics that a document could take.

use tersely_numerics::{Posterior, Rows};

use super::largest::Largest;
use super::mixer::{LIVE, Live, Mixer};
use crate::Bag;
use crate::counts::Counts;
use crate::embeddings::Pull;
use crate::params::Priors;

/// A document's live topics, and as many again that its words suggest.
const MOST: usize = 2 * LIVE;

/// Make one for each thread.
pub(super) struct Chooser<'a> {
    pub(super) counts: &'a Counts,
    pub(super) priors: Priors,
    /// The topics that hold most of each word.
    pub(super) of_words: &'a [Live],
    pub(super) posterior: Posterior<'a>,
    pub(super) pull: Option<Pull<'a>>,
    pub(super) mixer: Mixer,
}

/// The topics that are weighed for one document. Spare places have topic 0.
struct Shortlist {
    topics: [u32; MOST],
    /// The document's own share in the counts of each.
    own: [f32; MOST],
    count: usize,
}

impl Chooser<'_> {
    /// The new γ of document `id`, which has its `own` shares in the counts.
    #[inline(always)]
    pub(super) fn choose(&mut self, id: usize, bag: Bag<'_>, own: &Live) -> Live {
        let Shortlist { topics, own, count } = self.shortlist(bag, own);
        let mut weights = [0.0; MOST];
        let others =
            topics.iter().zip(own).map(|(&topic, own)| self.counts.sizes[topic as usize] - own);
        self.priors.weigh(others, &mut weights[..count]);
        if let Some(pull) = &mut self.pull {
            pull.apply_among(id, &topics[..count], &own, &mut weights);
        }
        let padded = Rows::stride_for(count);
        self.posterior.leave_one_out_among(
            &topics[..padded],
            bag.words,
            bag.counts,
            &own,
            &mut weights[..padded],
        );

        let mut largest = Largest::new();
        for (&topic, weight) in topics[..count].iter().zip(weights) {
            largest.offer(topic as usize, weight);
        }
        largest.into_shares()
    }

    #[inline(always)]
    fn shortlist(&mut self, bag: Bag<'_>, own: &Live) -> Shortlist {
        let mut list = Shortlist { topics: [0; MOST], own: [0.0; MOST], count: 0 };
        for (topic, share) in own.iter() {
            (list.topics[list.count], list.own[list.count]) = (topic as u32, share);
            list.count += 1;
        }
        if bag.is_empty() {
            return list;
        }
        for &word in bag.words {
            self.mixer.add_largest(&self.of_words[word as usize], 1);
        }
        let live = list.count;
        for (topic, _) in self.mixer.take().iter() {
            if !list.topics[..live].contains(&(topic as u32)) {
                list.topics[list.count] = topic as u32;
                list.count += 1;
            }
        }
        list
    }
}
