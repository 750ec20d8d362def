//! One module for each subcommand.

pub(crate) mod evaluate;
pub(crate) mod fit;
