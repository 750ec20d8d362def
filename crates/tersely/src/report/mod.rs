//! One self-contained HTML page about a model and some rows.
//!
//! ```
//! use tersely::Tersely;
//! use tersely::report::{Report, Row};
//!
//! let texts = ["paper jam", "paper tray", "login failed", "login expired"];
//! let fit = Tersely::builder().topics(2).build()?.fit(&texts)?;
//!
//! let mut report = Report::new(fit.model(), "Tickets in May");
//! for (text, assignment) in texts.iter().zip(fit.assignments()) {
//!     report.add(Row::new(text, assignment))?;
//! }
//! assert!(report.to_html()?.contains("paper jam"));
//! # Ok::<(), tersely::Error>(())
//! ```

mod classes;
mod date;
mod page;
mod row;
mod sample;
mod timeline;

use classes::Classes;
pub use date::{Date, DateError, DateOrder, DateSurvey};
pub use row::Row;
use sample::Sample;
use timeline::Timeline;

use crate::{Error, Model, Status};

/// The texts that a page may hold, if they are short.
const TEXTS: usize = 20_000;
/// The rows shown for each reason to leave one out.
const LEFT_OUT: usize = 50;

/// A report in the making. It takes rows one at a time, and keeps only counts and a sample of the
/// texts, so the page stays under 5 MB.
#[derive(Debug, Clone)]
pub struct Report<'a> {
    model: &'a Model,
    title: String,
    notes: Vec<String>,
    rows: u64,
    /// For each topic.
    samples: Vec<Sample>,
    empty: LeftOut,
    unknown: LeftOut,
    classes: Classes,
    timeline: Timeline,
}

#[derive(Debug, Clone, Default, serde::Serialize)]
struct LeftOut {
    count: u64,
    /// The first of them, by number.
    rows: Vec<(u64, String)>,
}

impl<'a> Report<'a> {
    /// A report with no rows yet.
    pub fn new(model: &'a Model, title: impl Into<String>) -> Self {
        let topics = model.topics().len();
        Self {
            model,
            title: title.into(),
            notes: Vec::new(),
            rows: 0,
            samples: vec![Sample::new((TEXTS / topics).max(1)); topics],
            empty: LeftOut::default(),
            unknown: LeftOut::default(),
            classes: Classes::default(),
            timeline: Timeline::default(),
        }
    }

    /// Adds the next row.
    ///
    /// # Errors
    /// If the model does not have its topic, as after a merge.
    pub fn add(&mut self, row: Row<'_>) -> Result<(), Error> {
        let Row { text, assignment, class, date } = row;
        let index = |id| self.model.index_of(id).ok_or(Error::UnknownTopic { id });
        let topic = assignment.topic().map(index).transpose()?;
        self.rows += 1;
        class.into_iter().for_each(|class| self.classes.add(class, topic));
        if let Some(topic) = topic {
            self.samples[topic].add(self.rows, text, assignment.confidence);
            date.into_iter().for_each(|date| self.timeline.add(date, topic));
            return Ok(());
        }
        let left_out =
            if assignment.status() == Status::Empty { &mut self.empty } else { &mut self.unknown };
        left_out.count += 1;
        if left_out.rows.len() < LEFT_OUT {
            left_out.rows.push((self.rows, excerpt(text)));
        }
        Ok(())
    }

    /// Adds a remark for the reader, such as a warning from the fit.
    pub fn note(&mut self, note: impl std::fmt::Display) {
        self.notes.push(note.to_string());
    }
}

/// The start of `text`, on one line.
#[doc(hidden)]
pub fn excerpt(text: &str) -> String {
    const CHARACTERS: usize = 300;
    let text = text.trim_start();
    let cut = text.char_indices().nth(CHARACTERS).map(|(end, _)| end);
    let head = &text[..cut.unwrap_or(text.len())];
    let mut line = String::with_capacity(head.len());
    for word in head.split_whitespace() {
        line += if line.is_empty() { "" } else { " " };
        line += word;
    }
    line + cut.map_or("", |_| "…")
}
