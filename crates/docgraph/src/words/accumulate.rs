//! The classic search, which adds up dot products along every posting list, for several queries at once.
//!
//! Each query has a SIMD lane, so a list that several of them need is read once. The sums only shortlist the
//! documents, whose distances are then measured exactly.

use tersely_corpus::WordId;
use tersely_numerics::vectorized;

use super::WordCosine;
use super::cosine::least_cosine;
use super::signatures::{Term, whole_weight};
use crate::nearest::Nearest;
use crate::{Distance, DocId};

const QUERIES: usize = 16;
/// Weights and sums are integers. A term of a sum is too high by less than this, as both weights and their product are rounded up.
const TERM_ERROR: usize = 4;
/// Going through so many documents in order takes as long as finding one again through the lists.
const DOCUMENTS_PER_POSTING: usize = 2;

/// A value for each query.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
struct Lanes([u16; QUERIES]);

/// The scratch space of one thread.
pub(super) struct Accumulator<'a> {
    distance: &'a WordCosine<'a>,
    /// The rank of each word of the queries, and its weight in each.
    words: Vec<(WordId, Lanes)>,
    /// For each document. They are zero between searches.
    sums: Vec<Lanes>,
}

impl<'a> Accumulator<'a> {
    pub(super) fn new(distance: &'a WordCosine<'a>) -> Self {
        Self { distance, words: Vec::new(), sums: vec![Lanes::default(); distance.point_count()] }
    }

    /// Offers each of the `lists` every document that could enter it.
    pub(super) fn search(&mut self, lists: &mut [Nearest]) {
        for lists in lists.chunks_mut(QUERIES) {
            let slack = self.read_words(lists);
            // A query finds itself too.
            let mut shortlist = Shortlist::new(lists[0].capacity() + 1, slack);
            vectorized(
                #[inline(always)]
                || {
                    let postings = self.add_up();
                    self.drain(postings, lists[0].of() as usize, &mut shortlist);
                    shortlist.prune();
                    self.measure(&shortlist, lists);
                },
            );
        }
    }

    /// Lists the words of the queries of `lists`. Gives how far two sums can be out of the order of their cosines.
    fn read_words(&mut self, lists: &[Nearest]) -> u16 {
        let mut terms: Vec<Term> = Vec::new();
        let mut most_terms = 0;
        self.words.clear();
        for (lane, nearest) in lists.iter().enumerate() {
            self.distance.index.terms(self.distance.documents().document(nearest.of()), &mut terms);
            for term in &terms {
                let mut weights = Lanes::default();
                weights.0[lane] = whole_weight(term.weight);
                self.words.push((term.rank, weights));
            }
            most_terms = most_terms.max(terms.len());
        }
        self.words.sort_unstable_by_key(|&(rank, _)| rank);
        self.words.dedup_by(|(rank, weights), (kept_rank, kept)| {
            let is_same = rank == kept_rank;
            if is_same {
                *kept = kept.max(*weights);
            }
            is_same
        });
        u16::try_from(TERM_ERROR * most_terms).unwrap_or(u16::MAX)
    }

    /// Adds each posting of the words to the sums of its document. Gives the number of postings.
    #[inline(always)]
    fn add_up(&mut self) -> usize {
        let (index, sums) = (&self.distance.index, &mut self.sums[..]);
        let mut count = 0;
        for &(rank, weights) in &self.words {
            let postings = &index.postings[index.list(rank)];
            for posting in postings {
                sums[posting.document as usize].add_scaled(posting.weight, weights);
            }
            count += postings.len();
        }
        count
    }

    /// Hands the sums of so many `postings` to the `shortlist`.
    #[inline(always)]
    fn drain(&mut self, postings: usize, first_query: usize, shortlist: &mut Shortlist) {
        let (index, sums) = (&self.distance.index, &mut self.sums[..]);
        if DOCUMENTS_PER_POSTING * postings < sums.len() {
            for &(rank, _) in &self.words {
                for posting in &index.postings[index.list(rank)] {
                    shortlist.take(posting.document, &mut sums[posting.document as usize]);
                }
            }
            return;
        }
        // Similar documents often stand together, and raise the floors early.
        let (earlier, later) = sums.split_at_mut(first_query);
        for (id, sums) in (first_query as DocId..).zip(later) {
            shortlist.take(id, sums);
        }
        for (id, sums) in earlier.iter_mut().enumerate().rev() {
            shortlist.take(id as DocId, sums);
        }
    }

    #[inline(always)]
    fn measure(&self, shortlist: &Shortlist, lists: &mut [Nearest]) {
        for &(document, _) in &shortlist.documents {
            self.distance.lines.prefetch(document);
        }
        for (lane, nearest) in lists.iter_mut().enumerate() {
            let query = self.distance.query(nearest.of());
            for other in shortlist.of_lane(lane) {
                let floor = least_cosine(nearest.cutoff());
                if let Some(distance) = query.distance_to_document(other, floor) {
                    nearest.offer(other, distance);
                }
            }
        }
    }
}

impl Lanes {
    /// Adds the upper halves of the products, rounded up. So no shared word counts for nothing.
    #[inline(always)]
    fn add_scaled(&mut self, scale: u16, values: Self) {
        let upper_half =
            |first, second| ((u32::from(first) * u32::from(second)) >> u16::BITS) as u16;
        let products = values.zip(Self([scale; QUERIES]), upper_half);
        let ones = values.min(Self([1; QUERIES]));
        *self = self.zip(products.zip(ones, u16::wrapping_add), u16::saturating_add);
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, u16::max)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, u16::min)
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        for lane in 0..QUERIES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn any_above(self, floors: Self) -> bool {
        let mut is_above = false;
        for lane in 0..QUERIES {
            is_above |= self.0[lane] > floors.0[lane];
        }
        is_above
    }
}

/// The documents whose sums have been near the largest of some query.
struct Shortlist {
    /// The largest sums so far, the largest first.
    largest: Vec<Lanes>,
    /// A sum must be above this. One within `slack` of the least of the `largest` may have the better cosine.
    floors: Lanes,
    slack: u16,
    documents: Vec<(DocId, Lanes)>,
}

impl Shortlist {
    fn new(wanted: usize, slack: u16) -> Self {
        let zeros = Lanes::default();
        Self { largest: vec![zeros; wanted], floors: zeros, slack, documents: Vec::new() }
    }

    /// Leaves the `sums` at zero.
    #[inline(always)]
    fn take(&mut self, document: DocId, sums: &mut Lanes) {
        let mut sums = std::mem::take(sums);
        if !sums.any_above(self.floors) {
            return;
        }
        self.documents.push((document, sums));
        // Each place keeps the larger value and passes the smaller on, so no lane needs a branch.
        let mut least = sums;
        for place in &mut self.largest {
            least = place.max(sums);
            sums = place.min(sums);
            *place = least;
        }
        self.floors = least.zip(Lanes([self.slack; QUERIES]), u16::saturating_sub);
    }

    /// Forgets the documents that later ones have outdone.
    #[inline(always)]
    fn prune(&mut self) {
        self.documents.retain(|(_, sums)| sums.any_above(self.floors));
    }

    fn of_lane(&self, lane: usize) -> impl Iterator<Item = DocId> {
        let is_high = move |(_, sums): &&(DocId, Lanes)| sums.0[lane] > self.floors.0[lane];
        self.documents.iter().filter(is_high).map(|&(document, _)| document)
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_lane_adds_its_product_rounded_up(sum: u16, scale: u16, value in 1..=u16::MAX) {
        let (mut sums, mut values) = (Lanes([sum; QUERIES]), Lanes::default());
        values.0[0] = value;
        sums.add_scaled(scale, values);
        let expected = u32::from(sum) + u32::from(scale) * u32::from(value) / 65_536 + 1;
        proptest::prop_assert_eq!([u32::from(sums.0[0]), u32::from(sums.0[1])], [expected.min(65_535), sum.into()]);
    }
}
