//! The papers' baselines that have no public package, written from their descriptions. They are plain, not fast.
//!
//! `benches/baselines.md` cites each, and lists what it assumes.

mod btm;
mod dsparse;
mod gibbs;
mod gpu_dmm;
mod gpu_pdmm;
mod ltm;
mod promotion;
mod stcsg;
#[cfg(test)]
mod testing;
mod unigrams;
mod urn;

pub use btm::Btm;
pub use dsparse::dual_sparse;
pub use gibbs::{Sampler, Sweeps, Texts};
pub use gpu_dmm::GpuDmm;
pub use gpu_pdmm::GpuPdmm;
pub use ltm::Ltm;
use ndarray::Array2;
pub use promotion::Synonyms;
pub use stcsg::sparse_groups;
use tersely::corpus::{Bag, DocId, Documents};
pub use unigrams::mixture_of_unigrams;

/// The source of every draw.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// The Dirichlet priors on topics and on words, as in the LapDMM paper.
const ALPHA: f64 = 0.1;
const BETA: f64 = 0.01;

/// What a baseline makes of some texts.
#[derive(Debug)]
pub struct Fitted {
    /// Topics × words: how much each topic uses each word.
    pub words: Array2<f64>,
    /// Texts × topics: how much each text uses each topic.
    pub shares: Array2<f64>,
    /// The share of zeros in word codes, if it has any.
    pub word_zeros: Option<f64>,
    /// The same in the texts' codes, if it makes them sparse.
    pub code_zeros: Option<f64>,
    /// The same in its topics.
    pub topic_zeros: Option<f64>,
}

impl Fitted {
    fn dense(words: Array2<f64>, shares: Array2<f64>) -> Self {
        Self { words, shares, word_zeros: None, code_zeros: None, topic_zeros: None }
    }

    /// The topic of each text's largest share.
    pub fn labels(&self) -> Vec<usize> {
        let largest = |row: ndarray::ArrayView1<'_, f64>| {
            (0..row.len()).max_by(|&first, &second| row[first].total_cmp(&row[second])).unwrap_or(0)
        };
        self.shares.rows().into_iter().map(largest).collect()
    }
}

fn bags(documents: &dyn Documents) -> Vec<Bag<'_>> {
    (0..documents.document_count() as DocId).map(|id| documents.document(id)).collect()
}

/// Scales `weights` to sum 1, unless they are all zero.
fn normalize(weights: &mut [f64]) {
    let total: f64 = weights.iter().sum();
    if total > 0.0 {
        weights.iter_mut().for_each(|weight| *weight /= total);
    }
}

/// A matrix of `rows`, each of `width` values.
fn stack(rows: impl ExactSizeIterator<Item = Vec<f64>>, width: usize) -> Array2<f64> {
    let mut matrix = Array2::zeros((rows.len(), width));
    for (mut place, row) in matrix.rows_mut().into_iter().zip(rows) {
        place.assign(&ndarray::aview1(&row));
    }
    matrix
}
