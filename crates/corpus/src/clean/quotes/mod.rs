//! The earlier messages that a mail carries along.

mod header;
mod marks;

use marks::{Kind, next_mark};

use super::{Cleaned, Step};

/// What mail programs put before the subject of a reply, and of a message that is passed on.
const REPLY_PREFIXES: [&str; 9] = ["re", "aw", "sv", "antw", "odp", "ynt", "回复", "答复", "отв"];
const FORWARD_PREFIXES: [&str; 7] = ["fw", "fwd", "wg", "tr", "rv", "enc", "转发"];
/// A shorter note, such as "FYI", only passes on the message below it.
const LEAST_OWN_BYTES: usize = 9;
/// So does a note of up to this many bytes with one of these words, or a mail server's warning.
const MOST_NOTE_BYTES: usize = 240;
const NOTE_WORDS: [&str; 6] = ["below", "fyi", "forwarding", "forwarded", "external", "originated"];

/// Takes out quoted replies, the headers of forwarded mail, and `Re:` or `Fwd:`.
pub(super) fn strip_quotes(text: &str) -> Cleaned<'_> {
    let has_sign = text.bytes().any(|byte| matches!(byte, b':' | b'>'));
    if has_sign || text.contains("--") || (!text.is_ascii() && text.contains('：')) {
        Cleaned::settled(text, round)
    } else {
        Cleaned::unchanged(text)
    }
}

fn round(text: &str) -> Cleaned<'_> {
    let mut mail = Mail::new(text);
    let mut rest = text;
    while let Some(mark) = next_mark(rest) {
        mail.keep(&rest[..mark.span.start]);
        mail.note(mark.label);
        let subject = mark.subject.map_or("", |subject| &rest[subject]);
        rest = &rest[mark.span.end..];

        // An answer may follow lines that are marked one by one.
        let lines_are_marked = rest.trim_start().starts_with('>');
        match mark.kind {
            Kind::Forward => mail.is_forwarded = true,
            Kind::Reply if lines_are_marked => {}
            Kind::Reply if mail.has_own_text() && !mail.is_forwarded => rest = "",
            Kind::Reply | Kind::Form => {
                mail.keep(subject);
                // What the forwarded message quotes is a reply again.
                mail.is_forwarded &= lines_are_marked;
            }
        }
    }
    mail.keep(rest);
    mail.finish()
}

/// A mail as it is read from the top.
struct Mail<'a> {
    cleaned: Cleaned<'a>,
    lines: Vec<&'a str>,
    /// The bytes of those lines.
    own_bytes: usize,
    /// Whether the next message is passed on, and so is what the mail is about.
    is_forwarded: bool,
}

impl<'a> Mail<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            cleaned: Cleaned::unchanged(text),
            lines: Vec::new(),
            own_bytes: 0,
            is_forwarded: false,
        }
    }

    fn note(&mut self, piece: &str) {
        self.cleaned.note(Step::Quotes, piece);
    }

    fn has_own_text(&self) -> bool {
        self.own_bytes >= LEAST_OWN_BYTES && !self.is_note()
    }

    fn is_note(&self) -> bool {
        let mut words = self.lines.iter().flat_map(|line| line.split(|c: char| !c.is_alphabetic()));
        self.own_bytes <= MOST_NOTE_BYTES && words.any(|word| is_one_of(word, &NOTE_WORDS))
    }

    /// Keeps the lines of `text` that are not quoted.
    fn keep(&mut self, text: &'a str) {
        for mut line in text.lines().map(str::trim) {
            if is_quoted(line) {
                self.note("> …");
                if !self.is_forwarded {
                    continue;
                }
                line = line.trim_start_matches(['>', ' ']);
            }
            let line = self.without_prefixes(line);
            if !line.is_empty() {
                self.own_bytes += line.len();
                self.lines.push(line);
            }
        }
    }

    fn without_prefixes(&mut self, mut line: &'a str) -> &'a str {
        while let Some((prefix, rest)) = line.split_once([':', '：']) {
            let is_among = |list: &[&str]| is_one_of(prefix.trim_end(), list);
            let is_forward = is_among(&FORWARD_PREFIXES);
            if !is_forward && !is_among(&REPLY_PREFIXES) {
                break;
            }
            self.is_forwarded |= is_forward;
            self.note(if is_forward { "Fwd:" } else { "Re:" });
            line = rest.trim_start();
        }
        line
    }

    fn finish(mut self) -> Cleaned<'a> {
        if self.cleaned.removed().next().is_some() {
            self.cleaned.text = self.lines.join("\n").into();
        }
        self.cleaned
    }
}

/// In `> 5 days` the mark means "more than".
fn is_quoted(line: &str) -> bool {
    line.strip_prefix('>')
        .is_some_and(|rest| !rest.trim_start().starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether `word` is in the lower-case `list`, whatever its own case.
fn is_one_of(word: &str, list: &[&str]) -> bool {
    if word.is_ascii() {
        return list.iter().any(|listed| word.eq_ignore_ascii_case(listed));
    }
    list.iter().any(|listed| word.chars().flat_map(char::to_lowercase).eq(listed.chars()))
}
