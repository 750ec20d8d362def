//! The classic search: add up dot products along every posting list of the query.

use super::cosine::{cosine_distance, least_cosine, squared_length};
use crate::nearest::Nearest;
use crate::{Corpus, DocId, Documents, Error};

pub(super) struct Index<'a> {
    documents: &'a dyn Documents,
    postings: Corpus,
    squared_lengths: Vec<u64>,
    inverse_lengths: Vec<f32>,
}

pub(super) struct Scratch {
    /// Zero between searches.
    dots: Vec<u64>,
    touched: Vec<DocId>,
}

impl<'a> Index<'a> {
    pub(super) fn new(documents: &'a dyn Documents) -> Result<Self, Error> {
        let ids = 0..documents.document_count() as DocId;
        let squared_lengths: Vec<u64> =
            ids.map(|id| squared_length(documents.document(id))).collect();
        let inverse_lengths = squared_lengths.iter().map(|&n| (n as f32).sqrt().recip()).collect();
        Ok(Self {
            documents,
            postings: Corpus::transpose(documents)?,
            squared_lengths,
            inverse_lengths,
        })
    }

    pub(super) fn scratch(&self) -> Scratch {
        let count = self.squared_lengths.len();
        Scratch { dots: vec![0; count], touched: vec![0; count + 1] }
    }

    pub(super) fn search(&self, Scratch { dots, touched }: &mut Scratch, nearest: &mut Nearest) {
        let own = nearest.of() as usize;
        let mut touched_count = 0;
        for (word, weight) in self.documents.document(nearest.of()).iter() {
            for (other, count) in self.postings.document(word).iter() {
                // Always written and only sometimes kept: a branch here would be unpredictable.
                touched[touched_count] = other;
                touched_count += usize::from(dots[other as usize] == 0);
                dots[other as usize] += u64::from(weight) * u64::from(count);
            }
        }
        for &other in &touched[..touched_count] {
            let dot = std::mem::take(&mut dots[other as usize]);
            let scale = self.inverse_lengths[own] * self.inverse_lengths[other as usize];
            if dot as i64 as f32 * scale >= least_cosine(nearest.cutoff()) {
                let (a, b) = (self.squared_lengths[own], self.squared_lengths[other as usize]);
                nearest.offer(other, cosine_distance(dot, a, b));
            }
        }
    }
}
