use ndarray::Array2;

use crate::matrix::Matrix;
use crate::{Bag, DocId, WordId};

/// The sparse code and the keywords of each of some documents.
///
/// As with a slice, asking for a document beyond [`len`](Self::len) panics.
#[derive(Debug, Clone, PartialEq)]
pub struct Codes {
    codes: Matrix,
    keywords: Vec<WordId>,
    ends: Vec<usize>,
}

impl Codes {
    pub(crate) fn new<'a>(
        codes: Matrix,
        flags: impl Iterator<Item = (Bag<'a>, Vec<bool>)>,
    ) -> Self {
        let (mut keywords, mut ends) = (Vec::new(), vec![0]);
        for (bag, flags) in flags {
            keywords.extend(
                bag.words
                    .iter()
                    .zip(flags)
                    .filter(|&(_, is_keyword)| is_keyword)
                    .map(|(&word, _)| word),
            );
            ends.push(keywords.len());
        }
        Self { codes, keywords, ends }
    }

    /// The number of documents.
    pub fn len(&self) -> usize {
        self.codes.height()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The active topics of a document, ascending, each with its positive weight.
    pub fn code(&self, document: DocId) -> impl Iterator<Item = (usize, f64)> {
        self.codes.row(document as usize).iter()
    }

    /// The keyword set of a document, ascending. In STC that is all its words.
    pub fn keywords(&self, document: DocId) -> &[WordId] {
        &self.keywords[self.ends[document as usize]..self.ends[document as usize + 1]]
    }

    /// Documents × topics, as features for a classifier.
    pub fn to_dense(&self) -> Array2<f64> {
        self.codes.to_dense()
    }
}
