//! Estimates of the memory that a fit needs, besides its input.

use tersely_numerics::Rows;

use crate::{Documents, MultiStart, sparse};

/// A batch fit holds γ, the next γ, and one to smooth into.
const GAMMA_COPIES: u64 = 3;
/// The model is copied once, when it is handed on.
const MODEL_COPIES: u64 = 2;
/// A word of a text with its count.
const POSTING_BYTES: u64 = 8;
/// A search by words indexes the corpus both ways round.
const INDEX_COPIES: u64 = 2;
/// A neighbour with its distance.
const EDGE_BYTES: u64 = 8;
/// An edge of the coarsened graph at both its ends. A sparse fit may start from that of all the texts.
const COARSE_EDGE_BYTES: u64 = 16;
/// What a search and its graph keep for each text besides its edges, as measured.
const NODE_BYTES: u64 = 72;
/// A sampled text's copy, index and edges, as measured.
const SAMPLED_TEXT_BYTES: u64 = 300;
/// What a tree keeps for each pair of topics.
const PAIR_BYTES: u64 = 16;
/// The most words that each text of a large sample adds to its vocabulary.
const OWN_WORDS_PER_TEXT: u64 = 5;

/// The sizes that decide a fit's time and memory.
#[derive(Debug, Clone, Copy)]
pub(super) struct Size {
    pub(super) texts: usize,
    /// The distinct words of each text, summed.
    postings: u64,
    words: u64,
    /// `None` without a graph.
    pub(super) neighbors: Option<usize>,
    pub(super) has_embeddings: bool,
    /// Whether the settings allow a sparse fit.
    pub(super) may_be_sparse: bool,
}

impl Size {
    pub(super) fn new(documents: &dyn Documents, neighbors: Option<usize>) -> Self {
        let texts = documents.document_count();
        let ids = (0..).take(texts);
        let postings = ids.map(|id| documents.document(id).words.len() as u64).sum();
        Self {
            texts,
            postings,
            words: documents.vocabulary_size() as u64,
            neighbors,
            has_embeddings: false,
            may_be_sparse: false,
        }
    }

    /// That of so many of the texts, at most.
    pub(super) fn of_sample(self, texts: usize) -> Self {
        let texts = texts.min(self.texts);
        let postings = (self.postings as f64 * texts as f64 / self.texts as f64) as u64;
        Self { texts, postings, ..self }
    }

    /// Whether a batch fit of so many of the texts is sparse.
    pub(super) fn is_sparse(&self, texts: usize, topics: usize) -> bool {
        self.may_be_sparse && sparse::pays(texts, topics, self.has_embeddings)
    }

    /// A batch fit of all the texts.
    pub(super) fn batch_bytes(&self, topics: usize) -> u64 {
        let is_sparse = self.is_sparse(self.texts, topics);
        let each_text = if is_sparse {
            sparse::DOCUMENT_BYTES as u64 + COARSE_EDGE_BYTES * self.neighbors.unwrap_or(0) as u64
        } else {
            GAMMA_COPIES * row_bytes(topics)
        };
        let gamma = each_text * self.texts as u64;
        let transposed_corpus = POSTING_BYTES * self.postings;
        self.model_bytes(topics) + self.graph_bytes() + gamma + transposed_corpus
    }

    /// A batch fit of `sample` texts.
    pub(super) fn sample_bytes(&self, topics: usize, sample: usize) -> u64 {
        let each_text = GAMMA_COPIES * row_bytes(topics) + SAMPLED_TEXT_BYTES;
        self.model_bytes(topics) + each_text * sample.min(self.texts) as u64
    }

    /// The same from several starts.
    pub(super) fn starts_bytes(&self, topics: usize, sample: usize) -> u64 {
        self.sample_bytes(MultiStart::peak_topics(sample, topics), sample)
    }

    /// Passes that update `at_once` texts at a time, with a graph of `visited` texts.
    pub(super) fn online_bytes(&self, topics: usize, visited: usize, at_once: usize) -> u64 {
        let gamma = GAMMA_COPIES * row_bytes(topics) * at_once.min(self.texts) as u64;
        let graph = self.graph_bytes() as f64 * visited as f64 / self.texts as f64;
        let running_counts = row_bytes(topics) * self.words;
        self.model_bytes(topics) + gamma + graph as u64 + running_counts
    }

    /// Comparing levels of up to `topics` topics on `sample` texts, which know only their own words.
    pub(super) fn levels_bytes(&self, topics: usize, sample: usize) -> u64 {
        let (topics, sample) = (topics.min(self.texts), sample.min(self.texts) as u64);
        let words = self.words.min(OWN_WORDS_PER_TEXT * sample);
        let tree = PAIR_BYTES * (topics as u64).pow(2);
        row_bytes(topics) * words + tree + 2 * SAMPLED_TEXT_BYTES * sample
    }

    fn model_bytes(&self, topics: usize) -> u64 {
        MODEL_COPIES * row_bytes(topics) * self.words
    }

    fn graph_bytes(&self) -> u64 {
        let Some(neighbors) = self.neighbors else { return 0 };
        let index = INDEX_COPIES * POSTING_BYTES * self.postings;
        let each_text = EDGE_BYTES * neighbors as u64 + NODE_BYTES;
        index + each_text * self.texts as u64
    }
}

/// The bytes of a number for each topic.
fn row_bytes(topics: usize) -> u64 {
    (size_of::<f32>() * Rows::stride_for(topics)) as u64
}
