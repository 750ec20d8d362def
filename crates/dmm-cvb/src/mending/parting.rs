//! What the likelihood gains when some texts leave their topic.

use libm::lgamma;

use crate::{Corpus, DocId, Documents, Error, WordId};

/// The texts of one topic, numbered from 0.
pub(super) struct Parting {
    texts: Corpus,
    /// For each word, the texts that hold it.
    pub(super) holders: Corpus,
    counts: Vec<u64>,
    tokens: u64,
    beta: f64,
    total_beta: f64,
}

impl Parting {
    pub(super) fn new(
        documents: &dyn Documents,
        members: &[DocId],
        beta: f64,
    ) -> Result<Self, Error> {
        let texts = Corpus::with_own_words(documents, members.iter().copied())?;
        let holders = Corpus::transpose(&texts)?;
        let words = 0..holders.document_count() as WordId;
        let counts: Vec<u64> = words.map(|word| holders.document(word).token_count()).collect();
        let total_beta = beta * documents.vocabulary_size() as f64;
        Ok(Self { texts, holders, tokens: counts.iter().sum(), counts, beta, total_beta })
    }

    pub(super) fn tokens_of(&self, part: &[DocId]) -> u64 {
        part.iter().map(|&text| self.texts.document(text).token_count()).sum()
    }

    /// The change in the logarithm of the likelihood if `part` becomes a topic of its own.
    pub(super) fn gain(&self, part: &[DocId]) -> f64 {
        let mut entries: Vec<(WordId, u32)> =
            part.iter().flat_map(|&text| self.texts.document(text).iter()).collect();
        entries.sort_unstable();
        let (mut gain, mut tokens) = (0.0, 0);
        for of_word in entries.chunk_by(|first, second| first.0 == second.0) {
            let count: u64 = of_word.iter().map(|&(_, count)| u64::from(count)).sum();
            gain += apart(self.beta, self.counts[of_word[0].0 as usize], count);
            tokens += count;
        }
        gain - apart(self.total_beta, self.tokens, tokens)
    }
}

/// What a sum of `ln Γ(prior + n) − ln Γ(prior)` gains when `part` of `whole` gets a term of its own.
fn apart(prior: f64, whole: u64, part: u64) -> f64 {
    if part == 0 || part == whole {
        return 0.0;
    }
    let term = |count: u64| lgamma(prior + count as f64);
    term(part) + term(whole - part) - term(whole) - term(0)
}
