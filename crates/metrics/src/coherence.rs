//! How well a topic's top words go together in a reference corpus.

use foldhash::HashSet;
use rayon::prelude::*;

use crate::pairs::Pairs;
use crate::{DocId, Documents, Error, WordId};

/// The window, in tokens, with which [`Coherence::Cv`] is usually reported.
pub const CV_WINDOW: usize = 110;
const EPSILON: f64 = 1e-12;

/// A measure of coherence; higher is better.
///
/// `p(a)` is the share of documents or windows that hold the word `a`, `p(a,b)` the share that
/// hold both words, and ε is 1e-12. All but `Cv` are means over the pairs of a topic's words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Coherence {
    /// `ln(p(a,b) / (p(a) p(b)))`, or 0 for a pair that is never together.
    Pmi,
    /// `PMI / -ln p(a,b)`, or -1 for a pair that is never together and 1 for one that is everywhere.
    Npmi,
    /// `ln((p(a,b) + ε) / (p(a) p(b))) / -ln(p(a,b) + ε)`. This is gensim's `c_npmi`, whose
    /// default window is 10 tokens.
    SmoothedNpmi,
    /// `ln((p(a,b) + ε) / p(a))`, where `a` is listed before `b`. Over documents, this is
    /// gensim's `u_mass`.
    UMass,
    /// Each word has a vector: its smoothed NPMI with every word of the topic, itself included.
    /// The score is the mean cosine between these vectors and their sum. Over windows of
    /// [`CV_WINDOW`] tokens, this is gensim's `c_v`.
    ///
    /// Words that never meet can score well, so do not choose the number of topics by it.
    Cv,
}

/// How often the words of each topic occur together in a reference corpus.
///
/// Only pairs within a topic are counted, so memory grows with their number and not with the
/// corpus. A word that a topic lists twice counts once.
#[derive(Debug, Clone)]
pub struct Cooccurrence {
    /// Only the words that occur.
    topics: Vec<Vec<WordId>>,
    missing: Vec<WordId>,
    pairs: Pairs,
    counts: Vec<u64>,
    windows: u64,
}

impl Cooccurrence {
    /// Counts the documents that hold each pair. Empty documents count towards the total.
    ///
    /// # Errors
    /// If there are no documents, or they break the contract of [`Documents`].
    pub fn of_documents(
        documents: &dyn Documents,
        topics: &[impl AsRef<[WordId]>],
    ) -> Result<Self, Error> {
        tersely_corpus::validate(documents)?;
        let words = |id| documents.document(id as DocId).words;
        Self::count(documents.document_count(), words, usize::MAX, topics)
    }

    /// Counts the windows that hold each pair, as a window of `window` tokens slides along each
    /// text one token at a time. A shorter text, even an empty one, is one window.
    ///
    /// The cost does not grow with `window`. On texts longer than the window, gensim's counts
    /// are lower: it forgets a word as soon as any one of its copies slides out.
    ///
    /// # Errors
    /// If there are no texts, or `window` is 0.
    pub fn of_windows(
        texts: &[impl AsRef<[WordId]> + Sync],
        window: usize,
        topics: &[impl AsRef<[WordId]>],
    ) -> Result<Self, Error> {
        if window == 0 {
            return Err(Error::Parameter { name: "window", value: 0.0, allowed: "at least 1" });
        }
        Self::count(texts.len(), |id| texts[id].as_ref(), window, topics)
    }

    /// Each topic's score, from those of its words that occur in the reference.
    ///
    /// It is `None` if fewer than two do, or if a vector of [`Coherence::Cv`] has no length.
    pub fn score(&self, measure: Coherence) -> Vec<Option<f64>> {
        let score = |words: &[WordId]| match measure {
            _ if words.len() < 2 => None,
            Coherence::Pmi => Some(self.mean_over_pairs(words, pmi)),
            Coherence::Npmi => Some(self.mean_over_pairs(words, npmi)),
            Coherence::SmoothedNpmi => Some(self.mean_over_pairs(words, smoothed_npmi)),
            Coherence::UMass => Some(self.mean_over_pairs(words, umass)),
            Coherence::Cv => Some(self.cv(words)).filter(|score| score.is_finite()),
        };
        self.topics.par_iter().map(|words| score(words)).collect()
    }

    /// The topics' words that never occur in the reference, ascending and distinct.
    pub fn missing(&self) -> &[WordId] {
        &self.missing
    }

    fn count<'a>(
        text_count: usize,
        text: impl Fn(usize) -> &'a [WordId] + Sync,
        window: usize,
        topics: &[impl AsRef<[WordId]>],
    ) -> Result<Self, Error> {
        if text_count == 0 {
            return Err(Error::NoRows);
        }
        let mut topics: Vec<_> = topics.iter().map(|topic| distinct(topic.as_ref())).collect();
        let pairs = Pairs::new(&topics);
        let (windows, counts) = pairs.count(text_count, text, window);
        let absent = |&mut word: &mut _| pairs.position(word, word).is_none_or(|i| counts[i] == 0);
        let mut missing: Vec<_> =
            topics.iter_mut().flat_map(|topic| topic.extract_if(.., absent)).collect();
        missing.sort_unstable();
        missing.dedup();
        Ok(Self { topics, missing, pairs, counts, windows })
    }

    /// `p(a,b)`, which is `p(a)` if the words are the same.
    fn p(&self, a: WordId, b: WordId) -> f64 {
        self.pairs.position(a, b).map_or(0.0, |i| self.counts[i] as f64 / self.windows as f64)
    }

    fn mean_over_pairs(&self, words: &[WordId], measure: fn(f64, f64, f64) -> f64) -> f64 {
        let pairs =
            words.iter().enumerate().flat_map(|(i, &b)| words[..i].iter().map(move |&a| (a, b)));
        let sum: f64 = pairs.map(|(a, b)| measure(self.p(a, b), self.p(a, a), self.p(b, b))).sum();
        sum / (words.len() * (words.len() - 1) / 2) as f64
    }

    fn cv(&self, words: &[WordId]) -> f64 {
        let entry = |a, b| smoothed_npmi(self.p(a, b), self.p(a, a), self.p(b, b));
        let vectors: Vec<Vec<f64>> =
            words.iter().map(|&a| words.iter().map(|&b| entry(a, b)).collect()).collect();
        // The matrix is symmetric, so the sums of its rows are those of its columns.
        let sum: Vec<f64> = vectors.iter().map(|vector| vector.iter().sum()).collect();
        let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
        let cosines = vectors.iter().map(|v| dot(v, &sum) / (dot(v, v) * dot(&sum, &sum)).sqrt());
        cosines.sum::<f64>() / words.len() as f64
    }
}

fn distinct(words: &[WordId]) -> Vec<WordId> {
    let mut seen = HashSet::default();
    words.iter().copied().filter(|&word| seen.insert(word)).collect()
}

fn pmi(both: f64, a: f64, b: f64) -> f64 {
    if both == 0.0 { 0.0 } else { (both / (a * b)).ln() }
}

fn npmi(both: f64, a: f64, b: f64) -> f64 {
    match both {
        0.0 => -1.0,
        1.0 => 1.0,
        _ => pmi(both, a, b) / -both.ln(),
    }
}

fn smoothed_npmi(both: f64, a: f64, b: f64) -> f64 {
    pmi(both + EPSILON, a, b) / -(both + EPSILON).ln()
}

fn umass(both: f64, earlier: f64, _later: f64) -> f64 {
    ((both + EPSILON) / earlier).ln()
}
