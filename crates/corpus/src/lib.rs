#![doc = include_str!("../README.md")]

mod builder;
#[cfg(feature = "clean")]
pub mod clean;
mod corpus;
mod digest;
mod documents;
mod error;
mod frequency;
#[cfg(any(feature = "tables", feature = "vectors"))]
mod input;
#[cfg(feature = "vectors")]
pub mod npy;
mod subset;
#[cfg(feature = "tables")]
pub mod table;
#[cfg(feature = "tokenize")]
pub mod text;
#[cfg(feature = "token-vectors")]
mod token_vectors;
mod trimmed;
#[cfg(feature = "vectors")]
pub mod vectors;
mod vocabulary;

pub use builder::{CorpusBuilder, Tokenizer};
pub use corpus::Corpus;
pub use documents::{Bag, DocId, Documents, WordId, validate};
pub use error::Error;
pub use frequency::{Pruning, TfIdf, document_frequencies};
pub use ndarray;
pub use subset::Subset;
#[cfg(feature = "token-vectors")]
pub use token_vectors::{Encoded, TokenVectors};
pub use trimmed::Trimmed;
pub use vocabulary::Vocabulary;
