//! One module for each subcommand, and the steps that they share.

mod apply;
pub(crate) mod completions;
mod encoder;
pub(crate) mod evaluate;
pub(crate) mod fit;
mod heritage;
mod learning;
mod naming;
pub(crate) mod predict;
mod reporting;
pub(crate) mod teach;
pub(crate) mod topics;
pub(crate) mod update;
