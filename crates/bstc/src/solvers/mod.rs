//! The updates of each variant.

pub(crate) mod normal;
pub(crate) mod poisson;
mod shrinkage;
pub(crate) mod stc;

use crate::Variant;
use crate::columns::Columns;
use crate::matrix::Matrix;

/// The data `x` of one round.
pub(crate) struct Data {
    pub(crate) by_document: Matrix,
    /// Its transpose, for STC.
    pub(crate) by_word: Matrix,
    /// For BSTC-P: each word's documents, with the place of that entry among all of `by_document`.
    pub(crate) holders: Columns<usize>,
}

impl Data {
    pub(crate) fn new(by_document: Matrix, variant: Variant) -> Self {
        let by_word =
            if variant == Variant::Stc { by_document.transpose() } else { Matrix::zeros(0, 0) };
        let holders = if variant == Variant::Poisson {
            Columns::new(&by_document, |place, _| place)
        } else {
            Columns::default()
        };
        Self { by_document, by_word, holders }
    }
}

/// A fit in progress.
pub(crate) trait Solver {
    /// One iteration. Gives the objective, which does not rise while `data` stays the same.
    fn step(&mut self, data: &Data) -> f64;
    /// Documents × topics.
    fn codes(&self) -> &Matrix;
    /// The dictionary, words × topics.
    fn by_word(&self) -> Matrix;
    /// What coding a new document needs besides the dictionary.
    fn scales(&self) -> Vec<f64>;
}

#[cfg(test)]
mod tests;
