//! What recurs often enough that it may be boilerplate.

use foldhash::HashMap;

use super::MOST_PHRASE_WORDS;
use super::courtesies::is_name_like;
use super::words::{Shape, Word, digest_of, exact_digest_of, pieces};
use crate::digest::Digest;

/// A candidate stands in this many rows, copies included.
const LEAST_ROWS: u64 = 10;
/// It stands in this many distinct rows, and in this share of them.
pub(super) const LEAST_DISTINCT: usize = 4;
const LEAST_SHARE: f64 = 0.005;
/// A phrase stands in this share of the rows that hold its rarest word. "in my account" does not.
const LEAST_EXCLUSIVENESS: f64 = 0.7;
/// A piece of so few words is a subject, as in "Scala: …", if it stands in less than this share of them.
const MOST_SUBJECT_WORDS: usize = 2;
const MOST_SUBJECT_EXCLUSIVENESS: f64 = 0.4;
/// The fewest words of a phrase, and of one that a capital letter sets off from the rest.
const LEAST_PHRASE_WORDS: usize = 4;
const LEAST_SET_OFF_WORDS: usize = 2;
/// A phrase that goes on with the same word in this share of its rows is only part of a longer one.
const SAME_SHARE: f64 = 0.9;
/// A word that comes next in less than this share of a phrase's rows belongs to their messages.
const CHANCE_SHARE: f64 = 0.2;

/// A distinct text.
pub(super) struct Row {
    pub(super) words: Vec<Word>,
    pub(super) copies: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    Piece,
    Opening,
    Ending,
    /// A piece with its very numbers, or one that looks like a name. It can only be found to be content.
    Exact,
}

pub(super) struct Candidate {
    pub(super) place: Place,
    pub(super) digest: Digest,
    /// The rows that hold it.
    pub(super) rows: Vec<usize>,
}

/// Finds the candidates in some rows.
pub(super) struct Search<'a> {
    rows: &'a [Row],
    /// The rows that hold each word.
    frequencies: &'a HashMap<Digest, u32>,
    least_distinct: usize,
}

/// Something in a row, under its digest.
type Sighting = (Digest, usize);

/// A phrase at one end of a piece, which grows a word at a time.
#[derive(Clone, Copy)]
struct Phrase<'a> {
    row: usize,
    piece: &'a [Word],
    digest: Digest,
}

impl<'a> Search<'a> {
    pub(super) fn new(rows: &'a [Row], frequencies: &'a HashMap<Digest, u32>) -> Self {
        let least_distinct = LEAST_DISTINCT.max((LEAST_SHARE * rows.len() as f64).ceil() as usize);
        Self { rows, frequencies, least_distinct }
    }

    pub(super) fn candidates(&self) -> Vec<Candidate> {
        let (mut found, (openings, endings)) = rayon::join(
            || self.whole_pieces(),
            || rayon::join(|| self.phrases(Place::Opening), || self.phrases(Place::Ending)),
        );
        found.extend(openings);
        found.extend(endings);
        found
    }

    /// Each piece of each row, after the row's number.
    fn pieces(&self) -> impl Iterator<Item = (usize, &'a [Word])> {
        let rows = self.rows.iter().enumerate();
        rows.flat_map(|(row, Row { words, .. })| {
            pieces(words).map(move |piece| (row, &words[piece]))
        })
    }

    fn whole_pieces(&self) -> Vec<Candidate> {
        let mut whole = Vec::new();
        let mut exact = Vec::new();
        for (row, piece) in self.pieces() {
            if piece.len() < self.rows[row].words.len() {
                whole.push((digest_of(piece), row));
                if piece.iter().any(|word| word.shape == Shape::Number) || is_name_like(piece) {
                    exact.push((exact_digest_of(piece), row));
                }
            }
        }
        let mut found = self.frequent(Place::Piece, whole, self.least_distinct);
        found.retain(|candidate| !self.is_subject(candidate));
        found.extend(self.frequent(Place::Exact, exact, LEAST_ROWS as usize));
        found
    }

    /// Whether a short piece is made of words that mostly stand inside messages.
    fn is_subject(&self, candidate: &Candidate) -> bool {
        let words = &self.rows[candidate.rows[0]].words;
        let mut own = pieces(words).map(|piece| &words[piece]);
        let Some(piece) = own.find(|piece| digest_of(piece) == candidate.digest) else {
            return false;
        };
        let rarest = piece.iter().map(|word| self.frequencies[&word.digest()]).min().unwrap_or(0);
        piece.len() <= MOST_SUBJECT_WORDS
            && (candidate.rows.len() as f64) < MOST_SUBJECT_EXCLUSIVENESS * f64::from(rarest)
    }

    fn frequent(&self, place: Place, mut sightings: Vec<Sighting>, least: usize) -> Vec<Candidate> {
        sightings.sort_unstable();
        sightings.dedup();
        let groups = sightings.chunk_by(|first, second| first.0 == second.0);
        let candidates = groups.filter(|group| group.len() >= least).map(|group| Candidate {
            place,
            digest: group[0].0,
            rows: group.iter().map(|&(_, row)| row).collect(),
        });
        candidates.filter(|candidate| self.has_enough_copies(&candidate.rows)).collect()
    }

    fn has_enough_copies(&self, rows: &[usize]) -> bool {
        rows.iter().map(|&row| self.rows[row].copies).fold(0, u64::saturating_add) >= LEAST_ROWS
    }

    /// The phrases that open, or end, many longer pieces.
    fn phrases(&self, place: Place) -> Vec<Candidate> {
        let empty = |(row, piece)| Phrase { row, piece, digest: Digest::EMPTY };
        let mut found = Vec::new();
        self.grow(place, self.pieces().map(empty).collect(), 0, false, &mut found);
        found
    }

    /// Looks at `same`, which are one phrase of `length` words, and then at those of one word more.
    fn grow(
        &self,
        place: Place,
        mut same: Vec<Phrase<'_>>,
        length: usize,
        is_in_candidate: bool,
        found: &mut Vec<Candidate>,
    ) {
        let sightings = same.len() as f64;
        let candidate = self.as_candidate(place, &same, length);
        let is_in_candidate = is_in_candidate || candidate.is_some();

        same.retain(|phrase| phrase.piece.len() > length && length < MOST_PHRASE_WORDS);
        for phrase in &mut same {
            phrase.digest = phrase.digest.then(phrase.word(place, length).digest());
        }
        same.sort_unstable_by_key(|phrase| (phrase.digest, phrase.row));

        let mut is_complete = true;
        for longer in same.chunk_by(|first, second| first.digest == second.digest) {
            let share = longer.len() as f64 / sightings;
            is_complete &= share < SAME_SHARE;
            if longer.len() >= self.least_distinct && (share >= CHANCE_SHARE || !is_in_candidate) {
                self.grow(place, longer.to_vec(), length + 1, is_in_candidate, found);
            }
        }
        found.extend(candidate.filter(|_| is_complete));
    }

    fn as_candidate(&self, place: Place, same: &[Phrase<'_>], length: usize) -> Option<Candidate> {
        if length < LEAST_SET_OFF_WORDS {
            return None;
        }
        if !self.is_exclusive(place, same, length) && !is_own_sentence(place, same, length) {
            return None;
        }

        let glued: Vec<&Phrase<'_>> =
            same.iter().filter(|phrase| phrase.piece.len() > length).collect();
        // The word after the seam begins a footer, or the message after an opening.
        let seam = if place == Place::Opening { length } else { length - 1 };
        let capitals = glued.iter().filter(|phrase| phrase.word(place, seam).has_capital()).count();
        if length < LEAST_PHRASE_WORDS && 2 * capitals <= glued.len() {
            return None;
        }
        let mut rows: Vec<usize> = glued.iter().map(|phrase| phrase.row).collect();
        rows.dedup();
        let is_frequent = rows.len() >= self.least_distinct && self.has_enough_copies(&rows);
        is_frequent.then(|| Candidate { place, digest: same[0].digest, rows })
    }

    /// Whether the rarest word of a phrase hardly occurs elsewhere.
    fn is_exclusive(&self, place: Place, same: &[Phrase<'_>], length: usize) -> bool {
        let words = (0..length).map(|index| same[0].word(place, index).digest());
        let rarest = words.filter_map(|word| self.frequencies.get(&word)).min();
        rarest.is_some_and(|&rows| same.len() as f64 >= LEAST_EXCLUSIVENESS * f64::from(rows))
    }
}

/// Whether an ending begins as a sentence does, as in "my card is late Please call me back".
fn is_own_sentence(place: Place, same: &[Phrase<'_>], length: usize) -> bool {
    if place != Place::Ending || length < LEAST_PHRASE_WORDS {
        return false;
    }
    let begins_sentence = |phrase: &&Phrase<'_>| {
        let [first, second] = [length - 1, length - 2].map(|index| phrase.word(place, index).shape);
        first == Shape::Capitalised && second == Shape::Lower
    };
    same.iter().filter(begins_sentence).count() as f64 >= SAME_SHARE * same.len() as f64
}

impl Phrase<'_> {
    /// The word of its piece that has `index` others between it and the edge.
    fn word(&self, place: Place, index: usize) -> &Word {
        &self.piece[if place == Place::Opening { index } else { self.piece.len() - 1 - index }]
    }
}
