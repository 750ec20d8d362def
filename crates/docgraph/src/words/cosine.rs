use tersely_corpus::document_frequencies;

use super::lines::Lines;
use super::scan::{Effort, Scratch};
use super::signatures::Index;
use crate::nearest::Nearest;
use crate::{Bag, Distance, DocId, Documents, Error, Query};

/// One minus the cosine of raw word counts. Documents that share no word are unrelated.
pub struct WordCosine<'a> {
    documents: &'a dyn Documents,
    pub(super) index: Index,
    pub(super) lines: Lines,
}

impl<'a> WordCosine<'a> {
    /// The distance between the bags of `documents`, with an index of 64 bytes or more for each, and 16
    /// for each of its distinct words.
    ///
    /// # Errors
    /// If `documents` breaks its contract.
    pub fn new(documents: &'a dyn Documents) -> Result<Self, Error> {
        let index = Index::new(documents, &document_frequencies(documents)?);
        Ok(Self { documents, index, lines: Lines::new(documents) })
    }

    /// A query for a bag from outside the corpus, over the same word ids.
    ///
    /// # Errors
    /// If `bag` breaks its contract.
    pub fn query_bag<'q>(&'q self, bag: Bag<'q>) -> Result<WordQuery<'q>, Error> {
        bag.validate(0, self.documents.vocabulary_size())?;
        Ok(WordQuery::new(self, bag, DocId::MAX))
    }

    pub(crate) fn documents(&self) -> &'a dyn Documents {
        self.documents
    }
}

impl Distance for WordCosine<'_> {
    type Query<'q>
        = WordQuery<'q>
    where
        Self: 'q;

    fn point_count(&self) -> usize {
        self.documents.document_count()
    }

    fn query(&self, id: DocId) -> WordQuery<'_> {
        WordQuery::new(self, self.documents.document(id), id)
    }
}

impl std::fmt::Debug for WordCosine<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WordCosine").field("points", &self.point_count()).finish_non_exhaustive()
    }
}

/// The [`Query`] of a [`WordCosine`].
#[derive(Debug)]
pub struct WordQuery<'a> {
    pub(super) distance: &'a WordCosine<'a>,
    pub(super) bag: Bag<'a>,
    /// The document itself, or no valid id for a bag from outside.
    id: DocId,
    squared_length: u64,
    /// For each word id modulo the table's size, one more than its position in the bag.
    slots: [u8; SLOTS],
}

const SLOTS: usize = 256;
/// Marks a slot that several words share, or a position too large to store.
const CROWDED: u8 = u8::MAX;

impl<'a> WordQuery<'a> {
    pub(crate) fn new(distance: &'a WordCosine<'a>, bag: Bag<'a>, id: DocId) -> Self {
        let mut slots = [0; SLOTS];
        for (position, &word) in bag.words.iter().enumerate() {
            let slot = &mut slots[word as usize % SLOTS];
            *slot = u8::try_from(position + 1).ok().filter(|_| *slot == 0).unwrap_or(CROWDED);
        }
        Self { distance, bag, id, squared_length: squared_length(bag), slots }
    }

    #[inline]
    fn count_of(&self, word: u32) -> u32 {
        let position = match self.slots[word as usize % SLOTS] {
            CROWDED => {
                self.bag.words.partition_point(|&own| own < word).min(self.bag.words.len() - 1)
            }
            // An empty slot reads the first word, which cannot match. That spares a branch.
            slot => usize::from(slot.saturating_sub(1)),
        };
        self.bag.counts[position] * u32::from(self.bag.words[position] == word)
    }

    /// It may leave out a document whose cosine is below `floor`.
    #[inline(always)]
    pub(super) fn distance_to_document(&self, other: DocId, floor: f32) -> Option<f32> {
        let Some((dot, squared_length)) = self.distance.lines.dot(other, self.bag) else {
            return self.distance_to_bag(self.distance.documents.document(other));
        };
        // Most fall short, which shows without a root or a division.
        let least =
            floor.max(0.0).powi(2) * (self.squared_length as i64 as f32 * squared_length as f32);
        ((dot as f32).powi(2) > least)
            .then(|| cosine_distance(dot.into(), self.squared_length, squared_length.into()))
    }

    fn distance_to_bag(&self, other: Bag<'_>) -> Option<f32> {
        if self.bag.is_empty() {
            return None;
        }
        let (mut dot, mut squared_length) = (0, 0);
        for (word, count) in other.iter() {
            dot += u64::from(count) * u64::from(self.count_of(word));
            squared_length += u64::from(count).pow(2);
        }
        (dot > 0).then(|| cosine_distance(dot, self.squared_length, squared_length))
    }
}

impl Query for WordQuery<'_> {
    #[inline]
    fn distance_to(&mut self, other: DocId, _cutoff: f32) -> Option<f32> {
        self.distance_to_document(other, 0.0)
    }

    /// The best of the documents at the head of each word's posting list. That finds most true
    /// neighbours, at a cost that does not grow with the corpus.
    fn propose_starts(&mut self, count: usize, _seed: u64, out: &mut Vec<DocId>) {
        let mut nearest = Nearest::for_point(self.id, count.max(1));
        self.distance.index.scan(self, Effort::Bounded, &mut Scratch::default(), &mut nearest);
        out.extend(nearest.iter().map(|(id, _)| id));
    }
}

pub(super) fn squared_length(bag: Bag<'_>) -> u64 {
    bag.counts.iter().map(|&count| u64::from(count).pow(2)).sum()
}

/// Works from exact integers, so that every search gets the same bits and equal angles tie.
#[inline]
pub(super) fn cosine_distance(dot: u64, a_squared: u64, b_squared: u64) -> f32 {
    (1.0 - dot as f64 / (a_squared as f64 * b_squared as f64).sqrt()).max(0.0) as f32
}

/// Below this cosine nothing can be within `cutoff`, with room for the rounding of a bound.
#[inline]
pub(super) fn least_cosine(cutoff: f32) -> f32 {
    1.0 - cutoff - 1e-5
}
