//! Searching the [signature index](super::signatures).

use tersely_numerics::{prefetch, vectorized};

use super::WordQuery;
use super::cosine::least_cosine;
use super::signatures::{BLOCK, Index, Term, ones};
use crate::DocId;
use crate::nearest::Nearest;

/// Candidates fetched together, so that their cache misses overlap.
const BATCH: usize = 16;

/// The postings of each word that a bounded scan looks at.
const BUDGET: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    Exact,
    /// Looks only at the head of each list, and skips documents that could at best tie.
    Bounded,
}

impl Effort {
    /// The cosine that a document's bound must reach.
    fn floor(self, nearest: &Nearest) -> f32 {
        least_cosine(nearest.cutoff()) + if self == Self::Bounded { 2e-4 } else { 0.0 }
    }
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    terms: Vec<Term>,
    /// For each later term, the postings of the current block that may hold it.
    holders: Vec<u64>,
}

impl Index {
    /// Offers `nearest` every document that could enter it.
    pub(super) fn scan(
        &self,
        query: &WordQuery<'_>,
        effort: Effort,
        scratch: &mut Scratch,
        nearest: &mut Nearest,
    ) {
        let Scratch { terms, holders } = scratch;
        self.terms(query.bag, terms);
        let floor = effort.floor(nearest);
        let mut candidates =
            Candidates { query, effort, floor, nearest, ids: [0; BATCH], count: 0 };
        vectorized(
            #[inline(always)]
            || self.scan_terms(terms, holders, &mut candidates),
        );
    }

    #[inline(always)]
    fn scan_terms(&self, terms: &[Term], holders: &mut Vec<u64>, candidates: &mut Candidates<'_>) {
        for list in terms.iter().map(|term| self.list(term.rank)).filter(|list| !list.is_empty()) {
            self.prefetch_block(list.start);
        }
        let mut squares: f64 = terms.iter().map(|term| f64::from(term.weight).powi(2)).sum();
        for (position, term) in terms.iter().enumerate() {
            if squares.max(0.0).sqrt() as f32 + 1e-6 < candidates.floor {
                break;
            }
            squares -= f64::from(term.weight).powi(2);
            // Most words of a long text are in no other.
            if let [only] = self.postings[self.list(term.rank)]
                && only.document == candidates.nearest.of()
            {
                continue;
            }
            self.scan_list(term, &terms[position + 1..], holders, candidates);
            candidates.measure();
        }
    }

    /// Starts loading a block of postings from the one at `start`, and that one's filters.
    #[inline(always)]
    fn prefetch_block(&self, start: usize) {
        // One request covers only half a block.
        self.postings[start..].chunks(BLOCK / 2).take(2).for_each(prefetch);
        let (halves, _) = self.filters[start / BLOCK].as_chunks::<{ BLOCK / 2 }>();
        halves.iter().for_each(|half| prefetch(half));
    }

    #[inline(always)]
    fn scan_list(
        &self,
        term: &Term,
        later: &[Term],
        holders: &mut Vec<u64>,
        candidates: &mut Candidates<'_>,
    ) {
        let later_sum: f32 = later.iter().map(|term| term.weight).sum();
        let later_peak = later.iter().fold(0.0, |peak, term| term.weight.max(peak));
        holders.resize(later.len(), 0);
        let list = self.list(term.rank);
        let budget = if candidates.effort == Effort::Bounded { BUDGET } else { list.len() };
        let (mut at, end) = (list.start, list.end.min(list.start + budget));
        // The first block is on its way, and the loop looks two blocks ahead.
        let second_block = (at / BLOCK + 1) * BLOCK;
        if second_block < end {
            self.prefetch_block(second_block);
        }
        while at < end {
            // The weight of shared words that the best posting from here on would need.
            let needed = candidates.floor / self.postings[at].peak() - term.weight;
            if needed > later_sum {
                return;
            }
            let (filters, first) = (&self.filters[at / BLOCK], at / BLOCK * BLOCK);
            if first + 2 * BLOCK < end {
                self.prefetch_block(first + 2 * BLOCK);
            }
            let [mut one, mut two, mut three] = [0; 3];
            for (holders, Term { bits, .. }) in holders.iter_mut().zip(later) {
                *holders = bits
                    .iter()
                    .fold(u64::MAX, |mask, &bit| mask & filters[usize::from(bit) % BLOCK]);
                three |= two & *holders;
                two |= one & *holders;
                one |= *holders;
            }
            let enough = [u64::MAX, one, two, three][usize::from(needed > 0.0)
                + usize::from(needed > later_peak)
                + usize::from(needed > 2.0 * later_peak)];
            let in_list =
                (u64::MAX << (at - first)) & (u64::MAX >> (first + BLOCK).saturating_sub(end));
            for bit in ones(enough & in_list) {
                let shares = |(holders, term): (&u64, &Term)| {
                    (holders >> bit & 1) as i32 as f32 * term.weight
                };
                let shared = if one >> bit & 1 == 0 {
                    0.0
                } else {
                    holders.iter().zip(later).map(shares).sum()
                };
                let posting = self.postings[first + bit];
                if posting.bound(term.weight, shared) >= candidates.floor {
                    candidates.push(posting.document);
                }
            }
            at = first + BLOCK;
        }
    }
}

/// Documents whose bound is high enough, waiting for their true distance.
struct Candidates<'a> {
    query: &'a WordQuery<'a>,
    nearest: &'a mut Nearest,
    effort: Effort,
    floor: f32,
    ids: [DocId; BATCH],
    count: usize,
}

impl Candidates<'_> {
    #[inline(always)]
    fn push(&mut self, id: DocId) {
        self.query.distance.lines.prefetch(id);
        self.ids[self.count] = id;
        self.count += usize::from(id != self.nearest.of());
        if self.count == BATCH {
            self.measure();
        }
    }

    #[inline(always)]
    fn measure(&mut self) {
        let ids = &self.ids[..std::mem::take(&mut self.count)];
        for &id in ids {
            if let Some(distance) =
                self.query.distance_to_document(id, least_cosine(self.nearest.cutoff()))
            {
                self.nearest.offer(id, distance);
            }
        }
        self.floor = self.effort.floor(self.nearest);
    }
}
