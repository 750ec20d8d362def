//! How a text becomes words, and which of them count.

mod analyzer;
mod choosing;
mod drawn;
mod rules;
mod splitter;

pub use analyzer::Analyzer;
pub(crate) use analyzer::require_analyzer;
pub(crate) use choosing::Origin as WordOrigin;
pub(crate) use drawn::Drawn;
pub(crate) use rules::{SavedRules, TextRules, WordKind};
pub(crate) use splitter::{RULES, Splitter};
