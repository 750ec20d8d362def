//! A text after cleaning.

use std::borrow::Cow;

use super::Step;

/// The most pieces that are noted for one step and text.
const MOST_PIECES: usize = 16;
const MOST_PIECE_CHARACTERS: usize = 100;
/// Taking a piece out can lay another bare, so a step is repeated, but no more often than this.
const MOST_ROUNDS: usize = 8;

/// What is left of a text, and what was taken out of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cleaned<'a> {
    pub(super) text: Cow<'a, str>,
    removed: Vec<(Step, String)>,
}

impl<'a> Cleaned<'a> {
    pub(super) fn unchanged(text: &'a str) -> Self {
        Self { text: text.into(), removed: Vec::new() }
    }

    /// What is left. Of a non-answer, that is nothing.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The same, borrowed from the given text if no step changed it.
    pub fn into_text(self) -> Cow<'a, str> {
        self.text
    }

    /// Whether the text as a whole said nothing.
    pub fn is_non_answer(&self) -> bool {
        self.removed.iter().any(|&(step, _)| step == Step::NonAnswers)
    }

    /// What each step took out, for showing: up to 16 distinct pieces, each on one short line.
    pub fn removed(&self) -> impl Iterator<Item = (Step, &str)> {
        self.removed.iter().map(|(step, piece)| (*step, piece.as_str()))
    }

    /// Records that `step` took out `piece`.
    pub(super) fn note(&mut self, step: Step, piece: &str) {
        let noted = || self.removed().filter(|&(other, _)| other == step);
        if noted().count() >= MOST_PIECES || noted().any(|(_, other)| other == piece) {
            return;
        }
        let entry = (step, short_line(piece));
        if !self.removed.contains(&entry) {
            self.removed.push(entry);
        }
    }

    /// Runs another step on what is left.
    pub(super) fn then(mut self, step: impl FnOnce(&str) -> Cleaned<'_>) -> Self {
        let Cleaned { text, removed } = step(&self.text);
        if let Cow::Owned(text) = text {
            self.text = text.into();
        }
        for (step, piece) in removed {
            self.note(step, &piece);
        }
        self
    }

    /// Repeats `round` until it changes nothing. A text stays whole if it does not settle, or if
    /// no letter or digit would be left. Either way, doing it all again changes nothing.
    pub(super) fn settled(text: &'a str, round: impl Fn(&str) -> Cleaned<'_>) -> Self {
        let mut cleaned = Self::unchanged(text);
        for _ in 0..MOST_ROUNDS {
            let next = round(&cleaned.text);
            let Cow::Owned(left) = next.text else { return cleaned };
            if !left.contains(char::is_alphanumeric) {
                break;
            }
            for (step, piece) in next.removed {
                cleaned.note(step, &piece);
            }
            cleaned.text = left.into();
        }
        Self::unchanged(text)
    }
}

impl AsRef<str> for Cleaned<'_> {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

fn short_line(piece: &str) -> String {
    let piece = piece.trim();
    let cut = piece.char_indices().nth(MOST_PIECE_CHARACTERS).map(|(end, _)| end);
    let words: Vec<&str> = piece[..cut.unwrap_or(piece.len())].split_whitespace().collect();
    words.join(" ") + if cut.is_some() { "…" } else { "" }
}
