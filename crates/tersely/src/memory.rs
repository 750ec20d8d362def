//! What a fit will need, and what there is.

use dmm_cvb::MultiStart;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::corpus::Documents;

/// The sizes that decide a fit's time and memory.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) rows: u64,
    pub(crate) texts: u64,
    /// The distinct words of each text, summed.
    pub(crate) postings: u64,
    pub(crate) words: u64,
    pub(crate) topics: u64,
    /// The bytes of word vectors or embeddings.
    pub(crate) vectors: u64,
}

impl Shape {
    pub(crate) fn new(rows: usize, documents: &dyn Documents, topics: usize, vectors: u64) -> Self {
        let texts = documents.document_count() as u32;
        Self {
            rows: rows as u64,
            texts: texts.into(),
            postings: (0..texts).map(|id| documents.document(id).words.len() as u64).sum(),
            words: documents.vocabulary_size() as u64,
            topics: topics as u64,
            vectors,
        }
    }

    /// The bytes of a `f32` for each topic.
    fn row(&self) -> u64 {
        4 * self.topics.next_multiple_of(8)
    }

    /// The bags of words, the vocabulary, the labels, and two copies of the model.
    fn always(&self) -> u64 {
        self.vectors + 56 * self.rows + 8 * self.postings + (40 + 2 * self.row()) * self.words
    }

    /// The least that any fit of these rows needs, while the bags still grow by doubling.
    pub(crate) fn reading_bytes(&self) -> u64 {
        self.always() + 8 * self.postings
    }

    fn graph(&self, neighbors: Option<usize>) -> u64 {
        neighbors
            .map_or(0, |neighbors| 16 * self.postings + (8 * neighbors as u64 + 72) * self.texts)
    }

    /// Three copies of γ and the transposed corpus, besides the graph.
    pub(crate) fn batch_bytes(&self, neighbors: Option<usize>) -> u64 {
        self.always() + self.graph(neighbors) + 3 * self.row() * self.texts + 8 * self.postings
    }

    /// While codes and dictionary are still dense, about five copies of each in `f64`; the data both
    /// ways round; and the products of the topics.
    pub(crate) fn sparse_bytes(&self) -> u64 {
        self.always()
            + 10 * self.row() * (self.rows + self.words)
            + 70 * self.postings
            + 32 * self.topics.pow(2)
    }

    /// A batch fit of `sample` texts.
    pub(crate) fn sample_bytes(&self, sample: usize) -> u64 {
        self.always() + (3 * self.row() + 300) * self.texts.min(sample as u64)
    }

    /// The same from several starts.
    pub(crate) fn starts_bytes(&self, sample: usize) -> u64 {
        let topics = MultiStart::peak_topics(sample, self.topics as usize) as u64;
        Self { topics, ..*self }.sample_bytes(sample)
    }

    /// Passes that update `at_once` texts at a time, with a graph of `visited` texts.
    pub(crate) fn online_bytes(
        &self,
        neighbors: Option<usize>,
        visited: usize,
        at_once: usize,
    ) -> u64 {
        let working = 3 * self.row() * self.texts.min(at_once as u64);
        let graph = self.graph(neighbors) as f64 * visited as f64 / self.texts as f64;
        self.always() + working + graph as u64 + self.row() * self.words
    }
}

/// The memory of this machine, its container or this process, whichever is least.
pub(crate) fn available() -> u64 {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    let limits = [
        Some(system.total_memory()),
        system.cgroup_limits().map(|limits| limits.total_memory),
        address_space(),
    ];
    limits.into_iter().flatten().filter(|&limit| limit > 0).min().unwrap_or(u64::MAX)
}

/// The limit of `ulimit -v`, on Linux.
fn address_space() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    limits
        .lines()
        .find_map(|line| line.strip_prefix("Max address space"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

/// Shows a number of bytes in MiB or GiB.
pub(crate) fn readable(bytes: u64) -> String {
    let mib = bytes as f64 / f64::from(1 << 20);
    if mib < 1024.0 { format!("{mib:.1} MiB") } else { format!("{:.1} GiB", mib / 1024.0) }
}
