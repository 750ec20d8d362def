//! `assignments.csv` and `topics.csv`.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use tersely::{Assignment, Model, Topic, TopicId};

use crate::input::Record;

const EXAMPLES: usize = 3;

/// A CSV writer whose text cells stay text in a spreadsheet.
pub(crate) struct Sheet<W: Write> {
    csv: csv::Writer<W>,
    raw_text: bool,
    cell: String,
}

impl<W: Write> Sheet<W> {
    pub(crate) fn new(out: W, raw_text: bool) -> Self {
        Self {
            csv: csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out),
            raw_text,
            cell: String::new(),
        }
    }

    fn text(&mut self, text: &str) -> io::Result<()> {
        if !self.raw_text && is_formula(text) {
            return self.value(Some(format_args!("'{text}")));
        }
        self.csv.write_field(text).map_err(into_io)
    }

    fn value(&mut self, value: Option<impl Display>) -> io::Result<()> {
        self.cell.clear();
        if let Some(value) = value {
            write!(self.cell, "{value}").map_err(io::Error::other)?;
        }
        self.csv.write_field(&self.cell).map_err(into_io)
    }

    fn header<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> io::Result<()> {
        names.into_iter().try_for_each(|name| self.text(name))?;
        self.end_row()
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.csv.write_record(None::<&str>).map_err(into_io)
    }
}

/// Keeps the kind of an I/O error, so that a closed pipe is still known as one.
fn into_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// A signed number such as `-5` is harmless, and must stay as it is to serve as an id.
fn is_formula(text: &str) -> bool {
    let is_number = || text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    (text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']))
        && !is_number()
}

/// Writes a row for each input row.
pub(crate) struct AssignmentsTable<'a, W: Write> {
    sheet: Sheet<W>,
    model: &'a Model,
    has_id: bool,
}

impl<'a, W: Write> AssignmentsTable<'a, W> {
    pub(crate) fn start(mut sheet: Sheet<W>, model: &'a Model, has_id: bool) -> io::Result<Self> {
        let columns = ["row", "id", "topic", "name", "confidence", "status", "text", "mix"];
        let is_wanted = |&name: &&str| {
            (has_id || name != "id") && (model.method().is_sparse() || name != "mix")
        };
        sheet.header(columns.into_iter().filter(is_wanted))?;
        Ok(Self { sheet, model, has_id })
    }

    /// Writes a batch that has `before` rows before it.
    pub(crate) fn write(
        &mut self,
        before: usize,
        records: &[Record],
        assignments: &[Assignment],
    ) -> io::Result<()> {
        let sheet = &mut self.sheet;
        for (row, (record, assignment)) in (before + 1..).zip(records.iter().zip(assignments)) {
            sheet.value(Some(row))?;
            if self.has_id {
                sheet.text(&record.id)?;
            }
            sheet.value(assignment.topic())?;
            sheet.text(
                assignment.topic().and_then(|id| self.model.topic(id)).map_or("", Topic::name),
            )?;
            sheet.value(assignment.confidence().map(Share))?;
            sheet.text(assignment.status().as_str())?;
            sheet.text(&record.text)?;
            if self.model.method().is_sparse() {
                sheet.value(Some(Mix(assignment.mix())))?;
            }
            sheet.end_row()?;
        }
        sheet.csv.flush()
    }
}

/// A number from 0 to 1 with four decimals, shown several times faster than by `{:.4}`.
struct Share(f32);

impl Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let scaled = (self.0 * 10_000.0).round() as u32;
        write!(f, "{}.{:04}", scaled / 10_000, scaled % 10_000)
    }
}

/// Topics with their shares, as `3=0.6200 7=0.3800`. With colons a spreadsheet would see a time.
struct Mix<'a>(&'a [(TopicId, f32)]);

impl Display for Mix<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut entries = self.0.iter().enumerate();
        entries.try_for_each(|(at, &(topic, share))| {
            write!(f, "{}{topic}={}", if at > 0 { " " } else { "" }, Share(share))
        })
    }
}

/// Writes a row for each topic, with the texts that `examples` gives for it.
pub(crate) fn write_topics<'a>(
    mut sheet: Sheet<impl Write>,
    model: &Model,
    examples: impl Fn(&Topic) -> Vec<&'a str>,
) -> io::Result<()> {
    sheet.header(["topic", "name", "size", "words", "keywords", "coherence", "examples"])?;
    for topic in model.topics() {
        sheet.value(Some(topic.id()))?;
        sheet.text(topic.name())?;
        sheet.value(Some(topic.size()))?;
        sheet.text(&topic.words().join(" "))?;
        sheet.text(&topic.keywords().join(" "))?;
        sheet.value(topic.coherence().map(|coherence| format!("{coherence:.3}")))?;
        let examples: Vec<_> = examples(topic).into_iter().take(EXAMPLES).map(excerpt).collect();
        sheet.text(&examples.join(" | "))?;
        sheet.end_row()?;
    }
    sheet.csv.flush()
}

/// The start of `text`, on one line.
fn excerpt(text: &str) -> String {
    const CHARACTERS: usize = 300;
    let cut = text.char_indices().nth(CHARACTERS).map(|(end, _)| end);
    let words: Vec<&str> = text[..cut.unwrap_or(text.len())].split_whitespace().collect();
    words.join(" ") + cut.map_or("", |_| "…")
}
