//! A search for short texts that bounds each candidate's score without leaving the posting list.
//!
//! Words are ordered from rare to common, and a pair of documents is judged under the rarest word
//! that it shares. Only the words after that one can add to its score. So each posting carries a
//! signature of its document's later words, and the largest weight among this word and those. Lists
//! are sorted by that weight, and a scan stops where even a full match would fall short.

use rayon::prelude::*;
use tersely_corpus::WordId;

use super::WordCosine;
use super::cosine::{least_cosine, squared_length};
use crate::nearest::Nearest;
use crate::{Bag, Distance, DocId, Query};

#[derive(Clone, Copy, Default)]
struct Posting {
    later_words: u64,
    peak_weight: f32,
    document: DocId,
}

/// A word of one document, with a summary of the words after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Term {
    rank: WordId,
    weight: f32,
    later_words: u64,
    later_sum: f32,
    later_squares: f32,
    later_peak: f32,
    /// The weight of later words whose bit another of them has set, so that counting bits misses it.
    later_hidden: f32,
}

pub(super) struct Index {
    /// Each word's place in the order from rare to common.
    ranks: Vec<WordId>,
    offsets: Vec<usize>,
    postings: Vec<Posting>,
}

impl Index {
    pub(super) fn new(distance: &WordCosine<'_>) -> Self {
        let frequencies = distance.frequencies();
        let mut words: Vec<usize> = (0..frequencies.len()).collect();
        words.sort_by_key(|&word| frequencies[word]);
        let (mut ranks, mut offsets) = (vec![0; words.len()], vec![0]);
        for (rank, &word) in words.iter().enumerate() {
            ranks[word] = rank as WordId;
            offsets.push(offsets[rank] + frequencies[word] as usize);
        }

        let mut postings = vec![Posting::default(); distance.posting_count()];
        let (mut next, mut terms) = (offsets.clone(), Vec::new());
        for document in 0..distance.point_count() as DocId {
            rank_terms(&ranks, distance.documents().document(document), &mut terms);
            for term in &terms {
                let peak_weight = term.weight.max(term.later_peak);
                let slot = &mut next[term.rank as usize];
                postings[*slot] = Posting { later_words: term.later_words, peak_weight, document };
                *slot += 1;
            }
        }

        let mut rest = &mut postings[..];
        let lists = offsets.windows(2).filter_map(|span| rest.split_off_mut(..span[1] - span[0]));
        lists.collect::<Vec<_>>().into_par_iter().for_each(|list| {
            list.sort_by_key(|posting| std::cmp::Reverse(posting.peak_weight.to_bits()));
        });
        Self { ranks, offsets, postings }
    }

    pub(super) fn search(
        &self,
        distance: &WordCosine<'_>,
        terms: &mut Vec<Term>,
        nearest: &mut Nearest,
    ) {
        rank_terms(&self.ranks, distance.documents().document(nearest.of()), terms);
        let mut query = distance.query(nearest.of());
        let mut floor = least_cosine(nearest.cutoff());
        for term in terms.iter() {
            if (term.weight * term.weight + term.later_squares).sqrt() < floor {
                break;
            }
            let rank = term.rank as usize;
            for posting in &self.postings[self.offsets[rank]..self.offsets[rank + 1]] {
                if posting.peak_weight * (term.weight + term.later_sum) < floor {
                    break;
                }
                let shared = (posting.later_words & term.later_words).count_ones() as f32;
                let reach =
                    term.weight + term.later_hidden * shared.min(1.0) + shared * term.later_peak;
                if posting.peak_weight * reach >= floor
                    && let Some(distance) = query.distance_to(posting.document, nearest.cutoff())
                {
                    nearest.offer(posting.document, distance);
                    floor = least_cosine(nearest.cutoff());
                }
            }
        }
    }
}

/// Sets `terms` to the words of `bag` from rare to common, with weights of unit length.
fn rank_terms(ranks: &[WordId], bag: Bag<'_>, terms: &mut Vec<Term>) {
    let scale = (squared_length(bag) as f32).sqrt().recip();
    terms.clear();
    terms.extend(bag.iter().map(|(word, count)| Term {
        rank: ranks[word as usize],
        weight: count as f32 * scale,
        ..Term::default()
    }));
    terms.sort_unstable_by_key(|term| term.rank);
    let mut later = Term::default();
    for term in terms.iter_mut().rev() {
        *term = Term { rank: term.rank, weight: term.weight, ..later };
        let bit = 1 << (term.rank % u64::BITS);
        if later.later_words & bit != 0 {
            later.later_hidden += term.weight;
        }
        later.later_words |= bit;
        later.later_sum += term.weight;
        later.later_squares += term.weight * term.weight;
        later.later_peak = later.later_peak.max(term.weight);
    }
}
