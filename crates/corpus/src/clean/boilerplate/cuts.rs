//! Taking boilerplate out of one text.

use std::ops::Range;

use super::courtesies::{self, MOST_NAME_WORDS, is_name_like};
use super::words::{Gap, Shape, Word, digest_of, exact_digest_of, pieces, split};
use super::{Boilerplate, MOST_PHRASE_WORDS};
use crate::clean::digests::Digests;
use crate::clean::{Cleaned, Step};
use crate::digest::Digest;

/// Takes out the courtesies, or if there are none, the learned boilerplate. That was learned from
/// texts with no courtesies.
pub(super) fn round<'a>(boilerplate: &Boilerplate, text: &'a str) -> Cleaned<'a> {
    let mut words = split(text);
    let mut cleaned = Cleaned::unchanged(text);
    let learned = boilerplate.cuts(&words);
    // A footer ends the signature that it is glued to.
    for cut in &learned {
        words[cut.start].gap = words[cut.start].gap.max(Gap::Sentence);
    }

    let mut cuts = Vec::new();
    for courtesy in courtesies::find(&words) {
        let names = if courtesy.end > courtesy.phrase.end { " …" } else { "" };
        cleaned.note(Step::Boilerplate, &(shown(text, &words[courtesy.phrase.clone()]) + names));
        cuts.push(courtesy.phrase.start..courtesy.end);
    }
    if cuts.is_empty() {
        cuts = learned;
        for cut in &cuts {
            cleaned.note(Step::Boilerplate, &shown(text, &words[cut.clone()]));
        }
        cuts.extend(boilerplate.signed_names(&words, &cuts));
        cuts.sort_by_key(|cut| cut.start);
    }
    if !cuts.is_empty() {
        cleaned.text = without(text, &words, &cuts).into();
    }
    cleaned
}

impl Boilerplate {
    /// The learned pieces and phrases among `words`, in order.
    pub(super) fn cuts(&self, words: &[Word]) -> Vec<Range<usize>> {
        let mut cuts = Vec::new();
        if self.pieces.is_empty() && self.openings.is_empty() && self.endings.is_empty() {
            return cuts;
        }
        for Range { start, end } in pieces(words) {
            let piece = &words[start..end];
            if self.is_content(piece) {
                continue;
            }
            if self.pieces.contains(digest_of(piece)) {
                cuts.push(start..end);
                continue;
            }
            let ending = longest(&self.endings, piece.iter().rev());
            let opening = longest(&self.openings, piece[..piece.len() - ending].iter());
            let found = [start..start + opening, end - ending..end];
            cuts.extend(found.into_iter().filter(|cut| !cut.is_empty()));
        }
        cuts
    }

    fn is_content(&self, piece: &[Word]) -> bool {
        !self.content.is_empty() && self.content.contains(exact_digest_of(piece))
    }

    /// The names among the `cuts` at the end of a text. They vary too much to be learned.
    fn signed_names(&self, words: &[Word], cuts: &[Range<usize>]) -> Vec<Range<usize>> {
        if cuts.is_empty() {
            return Vec::new();
        }
        let mut left = remnants(words, cuts);
        let is_message = |range: &Range<usize>| {
            !is_name_like(&words[range.clone()]) || self.is_content(&words[range.clone()])
        };
        let last_of_message = left.iter().rposition(is_message).unwrap_or(0);
        let Some(message) = left.get(last_of_message) else { return Vec::new() };
        let Some(footer) = cuts.iter().find(|cut| cut.start >= message.end) else {
            return Vec::new();
        };

        let mut names = left.split_off(last_of_message + 1);
        names.retain(|name| {
            let heads_footer = name.end == footer.start && words[name.start].gap == Gap::Line;
            name.start > footer.start || (heads_footer && name.len() <= MOST_NAME_WORDS)
        });
        names
    }
}

/// How many of `words`, from the first, make the longest of `phrases`.
fn longest<'a>(phrases: &Digests, words: impl Iterator<Item = &'a Word>) -> usize {
    if phrases.is_empty() {
        return 0;
    }
    let mut digest = Digest::EMPTY;
    let mut longest = 0;
    for (length, word) in (1..=MOST_PHRASE_WORDS).zip(words) {
        digest = digest.then(word.digest());
        if phrases.contains(digest) {
            longest = length;
        }
    }
    longest
}

/// What `cuts` leave of each piece. They are in order, and none goes beyond its piece.
pub(super) fn remnants(words: &[Word], cuts: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut cuts = cuts.iter().peekable();
    let mut left = Vec::new();
    for mut piece in pieces(words) {
        while let Some(cut) = cuts.next_if(|cut| cut.start < piece.end) {
            left.push(piece.start..cut.start);
            piece.start = cut.end;
        }
        left.push(piece);
    }
    left.retain(|range| !range.is_empty());
    left
}

/// `text` with a line break in place of each cut.
fn without(text: &str, words: &[Word], cuts: &[Range<usize>]) -> String {
    let mut parts = Vec::new();
    let mut start = 0;
    for cut in cuts {
        // A sign that touches a word belongs to it, as in `#tag`.
        let cut_start = start_with_signs(text, words, cut.start);
        parts.push(text[start..cut_start.max(start)].trim());
        start =
            if cut.end < words.len() { start_with_signs(text, words, cut.end) } else { text.len() };
    }
    parts.push(text[start..].trim());
    parts.retain(|part| part.contains(|c: char| !c.is_ascii_punctuation() && !c.is_whitespace()));
    parts.join("\n")
}

/// Where the word at `index` begins, with the signs between it and the space before it.
fn start_with_signs(text: &str, words: &[Word], index: usize) -> usize {
    let Some(previous) = index.checked_sub(1) else { return 0 };
    let start = words[index].span.start;
    let gap = &text[words[previous].span.end..start];
    gap.rsplit_once(char::is_whitespace).map_or(start, |(_, signs)| start - signs.len())
}

/// Some words as they were written, with `#` for each number or address.
fn shown(text: &str, words: &[Word]) -> String {
    let mut shown = String::new();
    let mut end = words[0].span.start;
    for word in words {
        shown += &text[end..word.span.start];
        shown += if word.shape == Shape::Number { "#" } else { &text[word.span.clone()] };
        end = word.span.end;
    }
    shown
}
