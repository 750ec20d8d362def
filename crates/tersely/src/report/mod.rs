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

mod builder;
mod classes;
mod date;
mod excerpt;
mod page;
mod row;
mod sample;
mod timeline;

pub use builder::Report;
pub use date::{Date, DateError, DateOrder, DateReader, DateSurvey};
pub use excerpt::{excerpt, excerpt_of_message};
pub use row::Row;
