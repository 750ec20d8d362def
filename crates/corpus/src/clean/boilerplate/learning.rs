//! Telling boilerplate from content that recurs.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::candidates::{Candidate, LEAST_DISTINCT, Place, Row, Search};
use super::courtesies::{MOST_NAME_WORDS, is_name_like};
use super::cuts::remnants;
use super::words::{Shape, Word, digest_of, split};
use super::{Boilerplate, MOST_TEXT_BYTES};
use crate::digest::Digest;

/// Taking a footer off can lay another bare.
const MOST_ROUNDS: usize = 4;
/// The words of a sample that are looked at, which bounds the memory.
const MOST_WORDS: usize = 1 << 20;
/// The rows that hold content are this many times as like each other as they are like the others.
const LEAST_LIFT: f64 = 1.5;
/// Among this many rows, chance alone can add one to that ratio.
const NOISY_ROWS: f64 = 10.0;
/// Beside a footer there is a whole message, which has at least this share of the usual words.
const LEAST_LENGTH_RATIO: f64 = 0.5;

pub(super) fn learn(texts: &[(impl AsRef<str> + Sync, u64)]) -> Boilerplate {
    let mut boilerplate = Boilerplate::default();
    for _ in 0..MOST_ROUNDS {
        let rows = distinct_rows(&boilerplate, texts);
        let frequencies = word_frequencies(&rows);
        let candidates = Search::new(&rows, &frequencies).candidates();
        // Content matters only beside boilerplate.
        let are_all_exact = candidates.iter().all(|candidate| candidate.place == Place::Exact);
        if candidates.is_empty() || (are_all_exact && boilerplate == Boilerplate::default()) {
            break;
        }
        let messages = Messages::new(&rows, &frequencies, &candidates);

        let mut has_new_phrases = false;
        for candidate in &candidates {
            let is_phrase = matches!(candidate.place, Place::Opening | Place::Ending);
            let is_content = messages.are_told_by(candidate)
                || (is_phrase && messages.are_scraps_beside(candidate));
            // Exact pieces are noted if they are content, and all others if they are not.
            if is_content == (candidate.place == Place::Exact) {
                boilerplate.insert(candidate);
                has_new_phrases |= is_phrase;
            }
        }
        if !has_new_phrases {
            break;
        }
    }
    boilerplate
}

impl Boilerplate {
    fn insert(&mut self, candidate: &Candidate) {
        let set = match candidate.place {
            Place::Piece => &mut self.pieces,
            Place::Opening => &mut self.openings,
            Place::Ending => &mut self.endings,
            Place::Exact => &mut self.content,
        };
        set.insert(candidate.digest);
    }
}

/// What `known` leaves of the texts. Those that differ only in their numbers are copies.
fn distinct_rows(known: &Boilerplate, texts: &[(impl AsRef<str> + Sync, u64)]) -> Vec<Row> {
    /// No text has more words than one for this many bytes.
    const LEAST_BYTES_PER_WORD: usize = 2;
    let mut room = MOST_WORDS * LEAST_BYTES_PER_WORD;
    let mut taken = Vec::new();
    for (text, copies) in texts.iter().filter(|(text, _)| text.as_ref().len() <= MOST_TEXT_BYTES) {
        let Some(left) = room.checked_sub(text.as_ref().len()) else { break };
        room = left;
        taken.push((text.as_ref(), *copies));
    }

    let row = |&(text, copies): &(&str, u64)| {
        let words = split(known.strip(text).text());
        (digest_of(&words), Row { words, copies })
    };
    let mut rows: Vec<(Digest, Row)> = taken.par_iter().map(row).collect();
    rows.sort_by_key(|&(digest, _)| digest);
    rows.dedup_by(|(digest, copy), (first_digest, first)| {
        let is_copy = digest == first_digest;
        if is_copy {
            first.copies = first.copies.saturating_add(copy.copies);
        }
        is_copy
    });
    rows.into_iter().map(|(_, row)| row).collect()
}

/// The rows that hold each word.
fn word_frequencies(rows: &[Row]) -> HashMap<Digest, u32> {
    let mut frequencies = HashMap::default();
    let mut digests = Vec::new();
    for row in rows {
        digests.extend(row.words.iter().map(Word::digest));
        digests.sort_unstable();
        digests.dedup();
        for digest in digests.drain(..) {
            *frequencies.entry(digest).or_default() += 1;
        }
    }
    frequencies
}

/// What each row says beside its candidates.
struct Messages {
    /// TF-IDF weights of unit length, or none.
    vectors: Vec<Vec<(Digest, f64)>>,
    /// Their sum, and how many are not empty.
    total: HashMap<Digest, f64>,
    count: usize,
}

impl Messages {
    fn new(rows: &[Row], frequencies: &HashMap<Digest, u32>, candidates: &[Candidate]) -> Self {
        let mut all = Boilerplate::default();
        for candidate in candidates.iter().filter(|candidate| candidate.place != Place::Exact) {
            all.insert(candidate);
        }
        let vector = |row: &Row| {
            let parts = message_of(&row.words, &all, frequencies);
            let words = parts.into_iter().flat_map(|part| &row.words[part]);
            unit_vector(words, frequencies, rows.len())
        };
        let vectors: Vec<Vec<(Digest, f64)>> = rows.par_iter().map(vector).collect();
        let (total, count) = sum(vectors.iter());
        Self { vectors, total, count }
    }

    /// Whether `candidate` leaves too little to stand alone, as "What is the capital of" does.
    fn are_scraps_beside(&self, candidate: &Candidate) -> bool {
        let own: usize = candidate.rows.iter().map(|&row| self.vectors[row].len()).sum();
        let all: usize = self.vectors.iter().map(Vec::len).sum();
        let usual = all as f64 / self.vectors.len() as f64;
        (own as f64) < LEAST_LENGTH_RATIO * usual * candidate.rows.len() as f64
    }

    /// Whether holding `candidate` says something about a row's message.
    fn are_told_by(&self, candidate: &Candidate) -> bool {
        let holders = || candidate.rows.iter().map(|&row| &self.vectors[row]);
        let (own, count) = sum(holders());
        let others = self.count - count;
        if count < LEAST_DISTINCT {
            return true;
        }
        if others < LEAST_DISTINCT {
            return false;
        }
        // The mean cosines of pairs follow from the sums, as each vector has unit length.
        let mut with_own = 0.0;
        let mut with_all = 0.0;
        for (word, weight) in holders().flatten() {
            with_own += weight * own[word];
            with_all += weight * self.total[word];
        }
        let (count, others) = (count as f64, others as f64);
        let within = (with_own - count) / (count * (count - 1.0));
        let between = (with_all - with_own) / (count * others);
        within > (LEAST_LIFT + NOISY_ROWS / count) * between + f64::from(f32::EPSILON)
    }
}

/// The parts of a row that are neither candidates nor names. A row that was made from a template has
/// none, and then the candidate with the rarest word is its message.
fn message_of(
    words: &[Word],
    candidates: &Boilerplate,
    frequencies: &HashMap<Digest, u32>,
) -> Vec<Range<usize>> {
    let cuts = candidates.cuts(words);
    let is_name =
        |part: &Range<usize>| part.len() <= MOST_NAME_WORDS && is_name_like(&words[part.clone()]);
    let mut parts = remnants(words, &cuts);
    parts.retain(|part| !is_name(part));
    if parts.is_empty() {
        let rarest = |part: &Range<usize>| {
            words[part.clone()].iter().map(|word| frequencies[&word.digest()]).min()
        };
        parts.extend(cuts.into_iter().min_by_key(|cut| (is_name(cut), rarest(cut))));
    }
    parts
}

fn unit_vector<'a>(
    words: impl Iterator<Item = &'a Word>,
    frequencies: &HashMap<Digest, u32>,
    rows: usize,
) -> Vec<(Digest, f64)> {
    let mut digests: Vec<Digest> =
        words.filter(|word| word.shape != Shape::Number).map(Word::digest).collect();
    digests.sort_unstable();
    digests.dedup();
    let idf = |word: Digest| ((rows + 1) as f64 / f64::from(frequencies[&word])).ln();
    let mut vector: Vec<(Digest, f64)> =
        digests.into_iter().map(|word| (word, idf(word))).collect();
    let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f64>().sqrt();
    vector.iter_mut().for_each(|(_, weight)| *weight /= length);
    vector
}

/// The sum of `vectors`, and how many of them are not empty.
fn sum<'a>(vectors: impl Iterator<Item = &'a Vec<(Digest, f64)>>) -> (HashMap<Digest, f64>, usize) {
    let mut total = HashMap::default();
    let mut count = 0;
    for vector in vectors {
        count += usize::from(!vector.is_empty());
        for &(word, weight) in vector {
            *total.entry(word).or_default() += weight;
        }
    }
    (total, count)
}
