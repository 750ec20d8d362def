//! The built-in graphs: by shared words, by word vectors, or by embeddings.

mod built_in;
mod movers;

pub(crate) use built_in::{BuiltInGraph, Nearness};
pub(crate) use movers::Movers;
