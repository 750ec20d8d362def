//! The built-in tokeniser, stop lists and stemmers, the detection of languages, and names for
//! clusters of texts.
//!
//! ```
//! use tersely_corpus::CorpusBuilder;
//! use tersely_corpus::text::{StopList, WordTokenizer};
//!
//! let stop_list = StopList::english();
//! let mut builder = CorpusBuilder::new();
//! builder.add_texts(&["The printer’s C# driver: https://example.com/a"], &WordTokenizer::new())?;
//! builder.retain_words(|word| !stop_list.contains(word));
//! assert!(builder.vocabulary().iter().eq(["printer", "c#", "driver"]));
//! # Ok::<(), tersely_corpus::Error>(())
//! ```

mod clauses;
mod detection;
mod fingerprint;
mod forms;
mod korean;
pub(crate) mod language;
mod names;
mod normalize;
pub(crate) mod scripts;
mod stemmer;
mod stop_list;
mod tokenizer;

pub use detection::Languages;
pub use fingerprint::fingerprint;
pub use forms::{spelling_rank, word_key};
pub use names::{Namer, WordRole};
pub use normalize::normalize;
pub use stemmer::Stemmer;
pub use stop_list::StopList;
pub use tokenizer::WordTokenizer;
