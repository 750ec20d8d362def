//! Steps that leave what a person said, and take out what came with it.
//!
//! A [`Cleaner`] runs any choice of [steps](Step), and can learn the [`Boilerplate`] of a [`Sample`].
//! [`Removals`] adds up what the steps took out.
//!
//! ```
//! use tersely_corpus::clean::{Cleaner, Step};
//!
//! let cleaner = Cleaner::new(Step::ALL);
//! let mail = "<p>Hi team,</p><p>My card&nbsp;is late.</p><blockquote>Can we help?</blockquote>";
//! assert_eq!(cleaner.clean(mail).text(), "My card is late.");
//! assert!(cleaner.clean("N/A").is_non_answer());
//! ```
//!
//! The time of every step is linear in the length of the text.

mod boilerplate;
mod cleaned;
mod cleaner;
mod digests;
mod handles;
mod html;
mod non_answers;
mod quotes;
mod removals;
mod sample;
mod step;

pub use boilerplate::Boilerplate;
pub use cleaned::Cleaned;
pub use cleaner::Cleaner;
pub use non_answers::NonAnswers;
pub use removals::{Removal, Removals};
pub use sample::Sample;
pub use step::Step;
