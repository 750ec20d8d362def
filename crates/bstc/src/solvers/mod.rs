//! The updates of each variant.

pub(crate) mod normal;
pub(crate) mod poisson;
mod shrinkage;
pub(crate) mod stc;

use crate::matrix::Matrix;

/// The data `x` of one round.
pub(crate) struct Data {
    pub(crate) by_document: Matrix,
    /// Its transpose, for the variants that need one.
    pub(crate) by_word: Matrix,
}

impl Data {
    pub(crate) fn new(by_document: Matrix, transposed: bool) -> Self {
        Self {
            by_word: if transposed { by_document.transpose() } else { Matrix::zeros(0, 0) },
            by_document,
        }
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
