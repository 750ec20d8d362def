//! The models that can be fitted.

use super::choice::choice;

choice! {
    /// The model to fit.
    Method {
        /// A mixture in which each text leans towards the topics of its nearest neighbours.
        LapDmm = "lapdmm",
        /// The plain mixture from one random start: the baseline.
        Dmm = "dmm",
        /// LapDMM in mini-batches over an approximate graph, for millions of texts.
        OLapDmm = "olapdmm",
        /// A few topics for each text, by Poisson factorisation of its counts.
        BstcP = "bstc-p",
        /// A few topics for each text, by least squares on its TF-IDF.
        BstcN = "bstc-n",
        /// Sparse topical coding, the baseline of the two before.
        Stc = "stc",
    }
}

impl Method {
    /// Whether it gives each text a [mix](crate::Assignment::mix) of topics, not just one.
    pub fn is_sparse(self) -> bool {
        matches!(self, Self::BstcP | Self::BstcN | Self::Stc)
    }
}
