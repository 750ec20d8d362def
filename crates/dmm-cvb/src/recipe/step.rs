//! The steps of a recipe, for those who follow its progress.

/// A part of a [`Recipe`](crate::Recipe)'s fit. A step can come more than once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// Finding each text's nearest neighbours.
    Graph,
    /// Choosing the number of topics.
    Levels,
    /// Fitting a sample, for the fit of everything to start from.
    Start,
    /// Fitting the model.
    Fit,
}
