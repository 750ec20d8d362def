//! The lines by which mail programs introduce another message.

use std::ops::Range;

use super::header::header_at;
use super::is_one_of;

/// The longest "On …, … wrote:".
const MOST_ATTRIBUTION_BYTES: usize = 240;
const OPENERS: [&str; 12] =
    ["On", "Am", "Le", "El", "Il", "Em", "Op", "Den", "På", "Dne", "W", "在"];
/// The verbs that stand just before the colon, and those that the writer's name may follow.
const FINAL_VERBS: [&str; 9] =
    ["wrote", "writes", "écrit", "escribió", "scritto", "escreveu", "pisze", "yazdı", "пишет"];
const FREE_VERBS: [&str; 10] = [
    "schrieb",
    "schreef",
    "skrev",
    "kirjoitti",
    "napisał",
    "napisał(a)",
    "napsal",
    "napsal(a)",
    "написал",
    "написал(а)",
];
const CHINESE_VERB: &str = "写道";

/// The titles between dashes, as in `-----Original Message-----`.
const DASHES: &str = "--";
const MOST_TITLE_BYTES: usize = 60;
const REPLY_TITLES: [&str; 10] = [
    "original message",
    "reply message",
    "ursprüngliche nachricht",
    "message d'origine",
    "mensaje original",
    "messaggio originale",
    "mensagem original",
    "oorspronkelijk bericht",
    "исходное сообщение",
    "原始邮件",
];
const FORWARD_TITLES: [&str; 9] = [
    "forwarded message",
    "begin forwarded message",
    "weitergeleitete nachricht",
    "message transféré",
    "mensaje reenviado",
    "messaggio inoltrato",
    "mensagem encaminhada",
    "doorgestuurd bericht",
    "пересылаемое сообщение",
];

pub(super) struct Mark {
    pub(super) kind: Kind,
    pub(super) span: Range<usize>,
    /// How the summary shows it.
    pub(super) label: &'static str,
    /// The subject, if it is a header.
    pub(super) subject: Option<Range<usize>>,
}

pub(super) enum Kind {
    /// An earlier message follows.
    Reply,
    /// A message that is passed on follows.
    Forward,
    /// A few headers, such as a contact form puts above the message itself.
    Form,
}

impl Mark {
    fn new(kind: Kind, span: Range<usize>, label: &'static str) -> Self {
        Self { kind, span, label, subject: None }
    }
}

/// The first mark in `text`.
pub(super) fn next_mark(text: &str) -> Option<Mark> {
    // Each stretch between two colons is looked at once, which keeps the time linear.
    let mut stretch_start = 0;
    for (at, sign) in text.match_indices([':', '：', '-']) {
        let end = at + sign.len();
        let mark = if sign == "-" {
            title_at(text, at)
        } else if is_final_colon(sign, &text[end..]) {
            let stretch = std::mem::replace(&mut stretch_start, end)..at;
            header_at(text, stretch.clone()).or_else(|| introduction(text, stretch, end))
        } else {
            None
        };
        if mark.is_some() {
            return mark;
        }
    }
    None
}

/// Whether a colon ends a phrase, unlike those of `10:30` and `mailto:jo`.
pub(super) fn is_final_colon(colon: &str, after: &str) -> bool {
    colon == "：" || after.chars().next().is_none_or(char::is_whitespace)
}

/// The title between dashes that begins at `start`, if there is one.
fn title_at(text: &str, start: usize) -> Option<Mark> {
    if text[..start].ends_with('-') || !text[start..].starts_with(DASHES) {
        return None;
    }
    let rest = text[start..].trim_start_matches('-');
    let (title, _) = rest[..rest.floor_char_boundary(MOST_TITLE_BYTES)].split_once(DASHES)?;
    let end = text.len() - rest[title.len()..].trim_start_matches('-').len();
    if is_one_of(title.trim(), &REPLY_TITLES) {
        return Some(Mark::new(Kind::Reply, start..end, "-----Original Message-----"));
    }
    is_one_of(title.trim(), &FORWARD_TITLES).then(|| forward(start..end))
}

fn forward(span: Range<usize>) -> Mark {
    Mark::new(Kind::Forward, span, "Forwarded message")
}

/// "On 3 May, Jo wrote:" or "Begin forwarded message:" in the `stretch` before a colon that goes to `end`.
fn introduction(text: &str, stretch: Range<usize>, end: usize) -> Option<Mark> {
    let earliest = text.ceil_char_boundary(stretch.end.saturating_sub(MOST_ATTRIBUTION_BYTES));
    let start = stretch.start.max(earliest);
    let phrase = &text[start..stretch.end];
    let line_start = phrase.rfind('\n').map_or(0, |at| at + 1);
    let line = &phrase[line_start..];
    if is_one_of(line.trim(), &FORWARD_TITLES) {
        return Some(forward(start + line_start..end));
    }
    // Some languages have no verb there: "3 мая 2025 г. в 10:00, Jo <jo@example.com>:".
    let ends_in_address = line.ends_with('>') && line.contains('@');
    let has_date =
        line.split('<').next().is_some_and(|who| who.contains(|c: char| c.is_ascii_digit()));
    let is_verbless = ends_in_address && has_date;
    if !has_verb(phrase) && !is_verbless {
        return None;
    }

    // With no date, only an address or marked lines tell it from "The bank wrote: …".
    let is_bare_attribution = line.contains('@') || text[end..].trim_start().starts_with('>');
    let offset = dated_opener(phrase).or(is_bare_attribution.then_some(line_start))?;
    Some(Mark::new(Kind::Reply, start + offset..end, "On … wrote:"))
}

/// Whether `phrase` says that someone else wrote, unlike "On 3 May I wrote to you about this".
fn has_verb(phrase: &str) -> bool {
    let words: Vec<&str> = phrase.split_whitespace().collect();
    match words[..] {
        [.., "I" | "we" | "We", _] => false,
        [.., last] if last.ends_with(CHINESE_VERB) || FINAL_VERBS.contains(&last) => true,
        _ => words.iter().any(|word| FREE_VERBS.contains(word)) && !words.contains(&"ich"),
    }
}

/// Where the last opener stands that has a date after it, on the last line of `phrase` or the one before.
fn dated_opener(phrase: &str) -> Option<usize> {
    let first_line = phrase.rmatch_indices('\n').nth(1).map_or(0, |(at, _)| at + 1);
    let last_digit = phrase.rfind(|c: char| c.is_ascii_digit())?;
    let mut start = first_line;
    let mut found = None;
    for word in phrase.get(first_line..last_digit)?.split_inclusive(char::is_whitespace) {
        if OPENERS.contains(&word.trim_end()) {
            found = Some(start);
        }
        start += word.len();
    }
    found
}
