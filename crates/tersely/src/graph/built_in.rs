//! The graph that the settings ask for.

use dmm_cvb::Embeddings;
use docgraph::wmd::WordMovers;
use docgraph::{DenseCosine, Distance, Error, GnnsGraph, Graph, GraphSource, GrowingGraph};
use docgraph::{Knn, Neighbors, Wmd, WordCosine};
use ndarray::{Array2, ArrayView2, Axis};
use tersely_corpus::{DocId, Documents};

use super::movers::Movers;
use crate::settings::{GraphConfig, Search};

// The passes of an approximate search. The better its starts, the fewer it needs.
const WORD_PASSES: usize = 1;
const WMD_PASSES: usize = 2;
const RANDOM_START_PASSES: usize = 3;

/// The cosine distance of vectors at a right angle.
const UNRELATED: f32 = 1.0;

/// What makes two texts neighbours. Embeddings have a row for each row of the input.
#[derive(Clone, Copy)]
pub(crate) enum Nearness<'a> {
    Words,
    Wmd(&'a WordMovers),
    /// Centred on the documents of each graph, as a fit centres them.
    CentredEmbeddings(ArrayView2<'a, f32>),
    /// As they are. An update's rows may all be of one theme, which centring would take away.
    RawEmbeddings(ArrayView2<'a, f32>),
}

impl<'a> Nearness<'a> {
    /// That of a first fit, with whatever it was given.
    pub(crate) fn of_fit(movers: Option<&'a Movers>, vectors: Option<ArrayView2<'a, f32>>) -> Self {
        match (vectors, movers) {
            (Some(vectors), _) => Self::CentredEmbeddings(vectors),
            (None, Some(movers)) => Self::Wmd(&movers.vectors),
            (None, None) => Self::Words,
        }
    }

    /// That of an update. A model keeps no word vectors, so it is never WMD.
    pub(crate) fn of_update(vectors: Option<ArrayView2<'a, f32>>) -> Self {
        vectors.map_or(Self::Words, Self::RawEmbeddings)
    }
}

/// The source of graphs for every fit and update that is given no other.
pub(crate) struct BuiltInGraph<'a> {
    pub(crate) config: &'a GraphConfig,
    pub(crate) nearness: Nearness<'a>,
}

impl GraphSource for BuiltInGraph<'_> {
    fn graph(
        &self,
        documents: &dyn Documents,
        rows: &[DocId],
        mut knn: Knn<'_>,
    ) -> Result<Graph, Error> {
        let search = self.config.search(documents.document_count());
        let graph = match self.embeddings_of(rows)? {
            None => self.by_words(documents, search, knn)?,
            Some(vectors) if self.config.joins_words => {
                let dense = self.by_embeddings(vectors, knn.by_ref())?;
                join(&dense, &self.by_words(documents, search, knn)?)?
            }
            Some(vectors) => self.by_embeddings(vectors, knn)?,
        };
        Ok(if self.config.symmetric { graph.to_symmetric() } else { graph })
    }

    fn grow(
        &self,
        documents: &dyn Documents,
        rows: &[DocId],
        knn: Knn<'_>,
        fit: &mut dyn FnMut(&mut dyn GrowingGraph),
    ) -> Result<(), Error> {
        if let Some(vectors) = self.embeddings_of(rows)? {
            fit(&mut self.growing(&DenseCosine::new(vectors.view())?, &knn)?);
        } else if let Nearness::Wmd(movers) = self.nearness {
            fit(&mut self.growing(&Wmd::new(documents, movers)?, &knn)?);
        } else {
            fit(&mut self.growing(&WordCosine::new(documents)?, &knn)?);
        }
        Ok(())
    }
}

impl BuiltInGraph<'_> {
    /// How the whole graph of `texts` texts is built.
    pub(crate) fn search(&self, texts: usize) -> Search {
        match self.nearness {
            Nearness::Words | Nearness::Wmd(_) => self.config.search(texts),
            _ => self.config.search_by_embeddings(texts),
        }
    }

    fn growing<'d, D: Distance>(
        &self,
        distance: &'d D,
        knn: &Knn<'_>,
    ) -> Result<GnnsGraph<'d, D>, Error> {
        let graph = GnnsGraph::new(distance, knn.neighbor_count(), self.config.gnns()?)?;
        Ok(graph.settling(!self.config.is_paper()))
    }

    fn embeddings_of(&self, rows: &[DocId]) -> Result<Option<Array2<f32>>, Error> {
        let select = |vectors: ArrayView2<'_, f32>| {
            let rows: Vec<usize> = rows.iter().map(|&row| row as usize).collect();
            vectors.select(Axis(0), &rows)
        };
        match self.nearness {
            Nearness::Words | Nearness::Wmd(_) => Ok(None),
            Nearness::RawEmbeddings(vectors) => Ok(Some(select(vectors))),
            Nearness::CentredEmbeddings(vectors) => centred(select(vectors)).map(Some),
        }
    }

    fn by_embeddings(&self, vectors: Array2<f32>, knn: Knn<'_>) -> Result<Graph, Error> {
        let (cosine, search) =
            (DenseCosine::new(vectors.view())?, self.config.search_by_embeddings(vectors.nrows()));
        drop(vectors);
        let follows_paper = self.config.is_paper() || self.config.random_starts;
        match search {
            Search::Exact => knn.dense_cosine(&cosine),
            Search::Approximate if !follows_paper => knn.dense_forest(&cosine, self.config.seed),
            Search::Approximate => {
                knn.approximate(&cosine, self.config.gnns()?, RANDOM_START_PASSES)
            }
        }
    }

    fn by_words(
        &self,
        documents: &dyn Documents,
        search: Search,
        knn: Knn<'_>,
    ) -> Result<Graph, Error> {
        let gnns = self.config.gnns()?;
        let passes = |usual| if self.config.random_starts { RANDOM_START_PASSES } else { usual };
        if let Nearness::Wmd(movers) = self.nearness {
            let wmd = Wmd::new(documents, movers)?;
            return match search {
                Search::Exact => knn.wmd(&wmd),
                Search::Approximate => knn.approximate(&wmd, gnns, passes(WMD_PASSES)),
            };
        }
        let cosine = WordCosine::new(documents)?;
        match search {
            Search::Exact => knn.word_cosine(&cosine),
            Search::Approximate => knn.approximate(&cosine, gnns, passes(WORD_PASSES)),
        }
    }
}

/// The vectors as the joint model sees them. Their weight, κ, has no part in that.
fn centred(vectors: Array2<f32>) -> Result<Array2<f32>, Error> {
    let embeddings = Embeddings::new(vectors.view(), 0.0)
        .map_err(|error| Error::Custom { message: error.to_string() })?;
    drop(vectors);
    Ok(embeddings.view().to_owned())
}

/// The lists of `dense`, each followed by what `words` adds.
fn join(dense: &Graph, words: &Graph) -> Result<Graph, Error> {
    let list = |node| {
        // Unrelated texts only turn up as nearest in a corpus too small to fill the lists.
        let related = dense.distances(node).partition_point(|&distance| distance < UNRELATED);
        let own = &dense.neighbors(node)[..related];
        let added = words.neighbors(node).iter().filter(|id| !own.contains(id));
        own.iter().chain(added).copied().collect::<Vec<_>>()
    };
    Graph::from_lists((0..dense.node_count() as DocId).map(list))
}
