//! The steps of a fit that another engine, such as Spark, spreads over many machines.
//!
//! Fit a sample, and teach that model the corpus's other words. Cut the corpus into shuffled [`Part`]s.
//! In each pass, [count](Part::count) every part under the current model, add the [`Counts`] in a fixed
//! order, and [`advance`]. No step keeps state, so any can run again after a failure. Models,
//! parts and counts travel through serde. Parts and counts are only for the version that made them.
//!
//! A model may have [stored vectors](crate::Encode::Sample), but no other embeddings. One with known rows takes no passes, as those
//! would forget them, and only has to be [finished](finish).
//!
//! ```
//! use tersely::partitioned::{Part, add_words, advance, finish, unknown_words};
//! use tersely::{Batch, Tersely};
//!
//! let sample = ["paper jam", "paper tray", "login failed", "login expired"];
//! let shards = [["paper toner", "login locked"], ["toner jam", "locked failed"]];
//! let shards = shards.each_ref().map(|texts| Batch::texts(texts));
//!
//! let start = Tersely::builder().topics(2).build()?.fit(&sample)?.into_model();
//! let words = unknown_words(&start, &shards[0])?;
//! let mut model = add_words(&start, words.iter().map(|(word, _)| word))?;
//! let parts = [Part::new(&model, &shards[0])?, Part::new(&model, &shards[1])?];
//! for _ in 0..3 {
//!     let counts = parts[0].count(&model)?.plus(&parts[1].count(&model)?)?;
//!     model = advance(&model, &counts)?;
//! }
//! let model = finish(&model, |_| 2, &Batch::texts(&sample))?;
//! assert_eq!(model.predict(&["toner"])?[0].topic(), model.predict(&["paper"])?[0].topic());
//! # Ok::<(), tersely::Error>(())
//! ```

mod checks;
mod counts;
mod finishing;
mod part;
mod words;

pub use counts::{Counts, advance};
pub use finishing::finish;
pub use part::Part;
pub use words::{WordForms, add_words, respell, unknown_words, word_forms};
