//! The choices that depend on the size of the corpus.

use crate::memory::Shape;
use crate::{Builder, Error, Method};

/// Beyond this many texts, or this many texts × topics, OLapDMM is.
const BATCH_TEXTS: u64 = 500_000;
const BATCH_CELLS: u64 = 20_000_000;

/// Topics have settled by then, and finding neighbours is most of the cost.
const MOST_VISITED: usize = 2_000_000;

/// How a corpus is to be fitted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) method: Method,
    pub(crate) topics: usize,
    /// The texts of the batch fit that a larger fit starts from.
    pub(crate) sample: usize,
    pub(crate) passes: usize,
    /// The texts that an online fit visits with a graph.
    pub(crate) visited: usize,
}

impl Plan {
    /// Picks the method if it was left open, and refuses a fit that would not fit in memory.
    pub(crate) fn new(settings: &Builder, shape: Shape) -> Result<Self, Error> {
        let (texts, topics) = (shape.texts as usize, shape.topics as usize);
        let most =
            (500 * topics).max(25_000).min(MAX_SAMPLE_CELLS / topics).max(2 * topics).min(texts);
        let online_sample = (texts / 4).max(100 * topics).max(2000).min(most);
        let online_sample =
            settings.sample.unwrap_or(if settings.is_paper() { 0 } else { online_sample });
        let visits = if settings.is_paper() { 1_000_000 } else { 200_000 };
        let passes = settings.passes.unwrap_or((visits / texts).clamp(1, 30));

        let visited = if settings.passes.is_some() || settings.is_paper() {
            texts
        } else {
            texts.min(MOST_VISITED)
        };

        let neighbors = settings.has_graph().then(|| settings.neighbor_count());
        let active = settings.batch_size.unwrap_or(1024)
            * if settings.is_paper() { 1 + settings.neighbor_count() } else { 1 };
        let (batch, online) =
            (shape.batch_bytes(neighbors), shape.online_bytes(neighbors, visited, active));
        let starts = |sample| {
            if settings.has_several_starts() {
                shape.starts_bytes(sample)
            } else {
                shape.sample_bytes(sample)
            }
        };
        let (batch, online) = (batch.max(starts(most)), online.max(starts(online_sample)));
        let limit = settings.memory_limit();
        let is_large =
            shape.texts > BATCH_TEXTS || shape.texts * shape.topics > BATCH_CELLS || batch > limit;
        let method = settings.settled_method().unwrap_or(if is_large {
            Method::OLapDmm
        } else {
            Method::LapDmm
        });

        let needed = match method {
            Method::OLapDmm => online,
            Method::LapDmm | Method::Dmm => batch,
            _ => shape.sparse_bytes(),
        };
        if needed > limit {
            let remedy = if online <= limit {
                "the method olapdmm"
            } else {
                "fewer topics, or fewer words (min_documents, max_words)"
            };
            return Err(Error::Memory { needed, limit, remedy });
        }
        let sample = if method == Method::OLapDmm { online_sample } else { most };
        Ok(Self { method, topics, sample, passes, visited })
    }
}

/// Keeps the sample's γ within a few hundred MiB.
const MAX_SAMPLE_CELLS: usize = 8_000_000;
