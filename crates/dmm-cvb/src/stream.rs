//! Learning from a stream of unknown length.

use std::ops::ControlFlow;

use crate::counts::Counts;
use crate::error::{require, require_length};
use crate::running::Running;
use crate::solver::{Solver, random_start};
use crate::{Corpus, Dmm, DocId, Documents, Error, Model, Neighbors, Report, Smoothing, WordId};

/// A learner that takes batch after batch, and keeps only counts: its memory grows with the
/// vocabulary, never with the rows seen.
///
/// Each batch is fitted on top of what was learned before, and then added to it. Topics keep their
/// numbers. The first batch decides them, so make it large, or start [from a model](Self::resume).
///
/// ```
/// use dmm_cvb::{Corpus, Dmm, Stream};
///
/// let mut stream = Stream::new(Dmm::builder(2).build()?);
/// stream.learn(&Corpus::from_dense(ndarray::array![[2, 1], [0, 3]].view())?, None)?;
/// stream.learn(&Corpus::from_dense(ndarray::array![[1, 0, 4]].view())?, None)?; // a new word
/// assert_eq!(stream.model()?.vocabulary_size(), 3);
///
/// let resumed = Stream::resume(Dmm::builder(2).build()?, stream.model()?)?;
/// assert_eq!(resumed.model()?.word_counts(), stream.model()?.word_counts());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Stream {
    dmm: Dmm,
    counts: Running,
    half_life: f64,
}

impl Stream {
    /// A learner that has seen nothing. `dmm` governs the fit of each batch.
    pub fn new(dmm: Dmm) -> Self {
        Self { dmm, counts: Running::new(Counts::zeros(0, dmm.topics)), half_life: f64::INFINITY }
    }

    /// A learner that goes on from the counts of `model`. The priors are those of `dmm`, and any centroids are dropped.
    ///
    /// # Errors
    /// If `dmm` has another number of topics.
    pub fn resume(dmm: Dmm, model: Model) -> Result<Self, Error> {
        require_length("the model's list of topics", model.topic_count(), dmm.topics)?;
        Ok(Self { dmm, counts: Running::new(model.counts), half_life: f64::INFINITY })
    }

    /// Forgets: a document weighs half once this many more have come. By default none fades.
    ///
    /// # Errors
    /// If `documents` is less than 1.
    pub fn with_half_life(self, documents: f64) -> Result<Self, Error> {
        require(documents >= 1.0, "half_life", documents, "at least 1")?;
        Ok(Self { half_life: documents, ..self })
    }

    /// Learns from `batch`, smoothed over a graph of that batch if there is one. Word ids must mean
    /// the same in every batch; new ones extend the vocabulary. The cost depends on the batch alone.
    ///
    /// # Errors
    /// If the batch holds no word, or it or the graph breaks its contract. Nothing is learned then.
    pub fn learn(
        &mut self,
        batch: &dyn Documents,
        graph: Option<(&dyn Neighbors, Smoothing)>,
    ) -> Result<Report, Error> {
        let (words, compact) = compact(batch)?;
        let solver = Solver::new(&compact, graph)?;
        self.counts.grow(batch.vocabulary_size());
        let (count, topics) = (batch.document_count(), self.dmm.topics);
        let known = Model::new(self.counts.select(&words), self.dmm.priors);
        let start = if self.counts.is_empty() {
            random_start(count, topics, self.dmm.seed)
        } else {
            known.responsibilities(&compact, None)
        };
        let fit = solver.run(&self.dmm, start, Some(&known), &mut |_| ControlFlow::Continue(()))?;

        self.counts.fade(0.5f64.powf(count as f64 / self.half_life));
        for id in 0..count {
            let shares =
                fit.rows().row(id).iter().copied().enumerate().filter(|&(_, share)| share > 0.0);
            self.counts.add(batch.document(id as DocId), shares, 1.0);
        }
        Ok(fit.report())
    }

    /// A copy of what has been learned so far.
    ///
    /// # Errors
    /// If that is nothing.
    pub fn model(&self) -> Result<Model, Error> {
        if self.counts.is_empty() {
            Err(Error::NoWords)
        } else {
            Ok(Model::new(self.counts.to_counts(), self.dmm.priors))
        }
    }
}

/// The words that `batch` uses, and the batch with its words renumbered as positions among them.
fn compact(batch: &dyn Documents) -> Result<(Vec<WordId>, Corpus), Error> {
    tersely_corpus::validate(batch)?;
    let (mut offsets, mut ids, mut counts) = (vec![0], Vec::new(), Vec::new());
    for bag in (0..batch.document_count() as DocId).map(|id| batch.document(id)) {
        ids.extend_from_slice(bag.words);
        counts.extend_from_slice(bag.counts);
        offsets.push(ids.len());
    }
    let mut words = ids.clone();
    words.sort_unstable();
    words.dedup();
    ids.iter_mut().for_each(|id| *id = words.partition_point(|word| word < id) as WordId);
    let compact = Corpus::from_csr(offsets, ids, counts, words.len())?;
    Ok((words, compact))
}
