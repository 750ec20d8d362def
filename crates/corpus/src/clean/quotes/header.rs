//! A block of `From:`, `Sent:`, `To:` and `Subject:`.

use std::ops::Range;

use super::is_one_of;
use super::marks::{Kind, Mark, is_final_colon};

const MOST_FIELDS: usize = 8;
const MOST_VALUE_BYTES: usize = 400;
const MOST_NAME_BYTES: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Field {
    From,
    Date,
    To,
    Subject,
    Other,
}

const NAMES: [(Field, &[&str]); 5] = [
    (
        Field::From,
        &["from", "von", "de", "da", "van", "fra", "från", "od", "kimden", "от", "发件人"],
    ),
    (
        Field::Date,
        &[
            "sent",
            "date",
            "gesendet",
            "datum",
            "envoyé",
            "enviado",
            "fecha",
            "data",
            "inviato",
            "verzonden",
            "sendt",
            "skickat",
            "tarih",
            "отправлено",
            "дата",
            "发送时间",
        ],
    ),
    (
        Field::To,
        &["to", "an", "à", "a", "para", "aan", "til", "till", "do", "kime", "кому", "收件人"],
    ),
    (
        Field::Subject,
        &[
            "subject",
            "betreff",
            "objet",
            "asunto",
            "assunto",
            "oggetto",
            "onderwerp",
            "emne",
            "ämne",
            "temat",
            "konu",
            "тема",
            "主题",
        ],
    ),
    (Field::Other, &["cc", "bcc", "reply-to", "importance", "attachments", "抄送"]),
];

/// The name of a field with its colon.
struct Label {
    field: Field,
    span: Range<usize>,
}

/// The header whose first name ends the `stretch` before a colon, if there is one.
pub(super) fn header_at(text: &str, stretch: Range<usize>) -> Option<Mark> {
    let first = label_ending(text, stretch)?;
    let labels = std::iter::successors(Some(first), |label| next_label(text, label.span.end));
    let labels: Vec<Label> = labels.take(MOST_FIELDS).collect();
    let [.., before_last, last] = &labels[..] else { return None };

    // Where line breaks were lost, nothing tells where the last value ends.
    let has_lines = text[before_last.span.end..last.span.start].contains('\n');
    let end = if has_lines { line_end(text, last.span.end) } else { last.span.end };
    let span = labels[0].span.start..end;

    let has = |field| labels.iter().any(|label| label.field == field);
    // A booking has "From:", "To:" and "Date:" too.
    if !has(Field::From) || !(has(Field::Subject) || text[span.clone()].contains('@')) {
        return None;
    }
    let subject = labels.iter().position(|label| label.field == Field::Subject).map(|index| {
        let end = labels.get(index + 1).map_or(span.end, |next| next.span.start);
        labels[index].span.end..end
    });
    let kind = if has(Field::Date) { Kind::Reply } else { Kind::Form };
    Some(Mark { kind, span, label: "From: … Subject: …", subject })
}

/// The label whose name is the last word of `stretch`, which a colon follows.
fn label_ending(text: &str, stretch: Range<usize>) -> Option<Label> {
    let words = text[stretch.clone()].trim_end();
    let name =
        words.rsplit(char::is_whitespace).next().filter(|name| name.len() <= MOST_NAME_BYTES)?;
    if name.starts_with(char::is_lowercase) {
        return None;
    }
    let &(field, _) = NAMES.iter().find(|(_, names)| is_one_of(name, names))?;
    let start = stretch.start + words.len() - name.len();
    Some(Label { field, span: start..text.ceil_char_boundary(stretch.end + 1) })
}

/// The next label, on the line of the value that begins at `start` or at the head of the next.
fn next_label(text: &str, start: usize) -> Option<Label> {
    let near = &text[start..text.floor_char_boundary(start + MOST_VALUE_BYTES)];
    let mut stretch_start = start;
    for (offset, colon) in near.match_indices([':', '：']) {
        let end = start + offset + colon.len();
        if !is_final_colon(colon, &text[end..]) {
            continue;
        }
        if let Some(label) = label_ending(text, stretch_start..start + offset) {
            let value = text[start..label.span.start].trim_end_matches(['>', ' ']);
            let next_line = value.split_once('\n').map_or("", |(_, next_line)| next_line);
            return next_line.is_empty().then_some(label);
        }
        stretch_start = end;
    }
    None
}

fn line_end(text: &str, start: usize) -> usize {
    let near = &text[start..text.floor_char_boundary(start + MOST_VALUE_BYTES)];
    start + near.find('\n').unwrap_or(near.len())
}
