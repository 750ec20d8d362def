//! How a text becomes words, and which of them count.

mod analyzer;
mod rules;

pub use analyzer::Analyzer;
pub(crate) use analyzer::require_analyzer;
pub(crate) use rules::{RULES, TextRules};
