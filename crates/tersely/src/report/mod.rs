//! What a model finds in some rows: as one self-contained HTML page, and as an [`Analysis`] of sentences and tables.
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

mod analysis;
mod builder;
mod classes;
mod comparison;
mod count;
mod counted;
mod date;
mod days;
mod examples;
mod excerpt;
mod findings;
mod ledger;
mod left_out;
mod page;
mod plan;
mod row;
mod sample;
mod segments;
mod tables;
mod time;
mod values;
mod words;

pub use analysis::Analysis;
pub use builder::Report;
pub use count::Count;
pub use counted::Counted;
pub use date::{Date, DateError, DateOrder, DateReader, DateSurvey};
pub use excerpt::{excerpt, excerpt_of_message};
pub use findings::{Finding, FindingKind};
pub use plan::Plan;
pub use row::Row;
pub use tables::Table;

/// The share of a report's findings of one kind that may be chance.
const LEVEL: f64 = 0.05;
/// The largest topics, which the page lists.
const LISTED: usize = 1000;
