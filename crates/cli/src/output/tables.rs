//! `assignments.csv` and `topics.csv`.

use std::fmt::Display;
use std::io::{self, Write};

use tersely::report::excerpt;
use tersely::{Assignment, Model, Topic, TopicId};

use super::sheet::Sheet;
use crate::input::{Chunk, Layout};

const EXAMPLES: usize = 3;

/// Writes a row for each input row.
pub(crate) struct AssignmentsTable<'a, W: Write> {
    sheet: Sheet<W>,
    model: &'a Model,
    keeps_columns: bool,
    /// The input's columns that follow ours.
    kept: Vec<usize>,
}

impl<'a, W: Write> AssignmentsTable<'a, W> {
    pub(crate) fn new(sheet: Sheet<W>, model: &'a Model, keeps_columns: bool) -> Self {
        Self { sheet, model, keeps_columns, kept: Vec::new() }
    }

    pub(crate) fn write(
        &mut self,
        chunk: &Chunk<'_>,
        assignments: &[Assignment],
    ) -> io::Result<()> {
        if chunk.before == 0 {
            self.start(chunk.layout)?;
        }
        let sheet = &mut self.sheet;
        for (at, (row, assignment)) in chunk.rows.iter().zip(assignments).enumerate() {
            sheet.value(Some(chunk.before + at + 1))?;
            chunk.layout.id.map_or(Ok(()), |column| sheet.text(row.cell(column)))?;
            sheet.value(assignment.topic())?;
            sheet.text(
                assignment.topic().and_then(|id| self.model.topic(id)).map_or("", Topic::name),
            )?;
            sheet.value(assignment.confidence().map(Share))?;
            sheet.text(assignment.status().as_str())?;
            sheet.text(&chunk.texts[at])?;
            if self.model.method().is_sparse() {
                sheet.value(Some(Mix(assignment.mix())))?;
            }
            self.kept.iter().try_for_each(|&column| sheet.text(row.cell(column)))?;
            sheet.end_row()?;
        }
        sheet.flush()
    }

    /// Writes the header. A kept column whose name is taken gets a prefix, unless it is there already.
    fn start(&mut self, layout: &Layout) -> io::Result<()> {
        let ours = ["row", "id", "topic", "name", "confidence", "status", "text", "mix"];
        let is_wanted = |&name: &&str| {
            (layout.id.is_some() || name != "id")
                && (self.model.method().is_sparse() || name != "mix")
        };
        let mut names: Vec<String> = ours.into_iter().filter(is_wanted).map(String::from).collect();
        let mut taken: std::collections::HashSet<String> = names.iter().cloned().collect();
        for (column, name) in layout.names.iter().enumerate().filter(|_| self.keeps_columns) {
            if (name == "id" && layout.id == Some(column))
                || (name == "text" && layout.text == [column])
            {
                continue;
            }
            let mut choices = [name.clone(), format!("input_{name}")]
                .into_iter()
                .chain((column + 1..).map(|number| format!("input_{name}_{number}")));
            names.extend(choices.find(|choice| taken.insert(choice.to_lowercase())));
            self.kept.push(column);
        }
        self.sheet.header(names.iter().map(String::as_str))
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
    sheet.flush()
}
