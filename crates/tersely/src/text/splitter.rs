//! From a text to all of its words.

use tersely_corpus::clean::Cleaner;
use tersely_corpus::text::{StopList, WordTokenizer};

use crate::settings::WordConfig;

/// The version of the rules by which a text becomes words. A model keeps those that it was fitted with.
///
/// Version 1 folds the case of words. Version 2 keeps their spelling, and joins those of one key.
pub(crate) const RULES: u32 = 2;

/// The built-in way to clean a text and split it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Splitter {
    pub(crate) cleaner: Cleaner,
    pub(crate) tokenizer: WordTokenizer,
}

impl Splitter {
    /// That of a first fit.
    pub(crate) fn of_settings(config: &WordConfig) -> Self {
        Self::new(RULES, config.cleaner.clone(), &config.never_dropped)
    }

    /// That of a `version` of the rules, for a model that has words to `keep`.
    pub(super) fn new(version: u32, cleaner: Cleaner, keep: &[String]) -> Self {
        // Symbols count only if they are kept, so most models need not look for them.
        let may_keep_symbols = keep.iter().any(|word| StopList::is_lone_character(word));
        let tokenizer = match version {
            1 => WordTokenizer::first_version(),
            _ => WordTokenizer::as_spelt().symbols(may_keep_symbols),
        };
        Self { cleaner, tokenizer }
    }
}
