//! From a caller's rows to bags of known words.

mod bags;
mod batch;
mod clauses;
mod gloss;
mod glossary;
mod id_lists;
mod intake;
mod known;
mod lexicon;
mod new_words;
mod quotes;
mod reading;
mod row_words;
mod spool;

pub(crate) use bags::{Bags, Content};
pub use batch::Batch;
pub(crate) use batch::Needs;
pub(crate) use intake::Intake;
pub use known::Known;
pub(crate) use lexicon::Lexicon;
pub(crate) use quotes::Quotes;
pub(crate) use spool::Spool;
