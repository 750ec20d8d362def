//! The hot loops of LapDMM, on the state of a fit.

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::Result;
use tersely::corpus::Documents;
use tersely::dmm_cvb::{Dmm, Graph, Neighbors, Smoothing, TopicPrior};
use tersely_numerics::{Posterior, Rows};

const BETA: f32 = 0.1;

fn settings(topics: usize) -> Result<Dmm> {
    Ok(Dmm::builder(topics)
        .prior(TopicPrior::Uniform)
        .beta(BETA.into())
        .max_iterations(10)
        .build()?)
}

/// The mean time of an iteration, in a fit that goes on from ten others.
///
/// # Errors
/// If a fit fails.
pub fn iteration_seconds(
    documents: &dyn Documents,
    graph: &Graph,
    topics: usize,
    is_sparse: bool,
) -> Result<f64> {
    let dmm = settings(topics)?;
    let trainer = || dmm.trainer(documents).graph(graph, Smoothing::default()).sparse(is_sparse);
    let labels = trainer().fit()?.model().predict(documents)?;
    let start: Vec<usize> = labels.iter().map(|label| label.topic).collect();

    let mut ends = Vec::new();
    let note_time = |_| {
        ends.push(Instant::now());
        ControlFlow::Continue(())
    };
    trainer().start(&start).on_progress(note_time).fit()?;
    Ok((ends[ends.len() - 1] - ends[0]).as_secs_f64() / (ends.len() - 1) as f64)
}

/// A fit well under way, as speed depends on how sharp γ is.
pub struct Kernels<'a> {
    documents: &'a dyn Documents,
    graph: &'a Graph,
    gamma: Rows,
    next: Rows,
    counts: Rows,
    totals: Vec<f32>,
}

impl<'a> Kernels<'a> {
    /// Runs ten iterations that keep all of γ.
    ///
    /// # Errors
    /// If the fit fails.
    pub fn new(documents: &'a dyn Documents, graph: &'a Graph, topics: usize) -> Result<Self> {
        let fit = settings(topics)?.trainer(documents).graph(graph, Smoothing::default()).fit()?;
        let (gamma, counts) =
            (Rows::from_view(fit.gamma()), Rows::from_view(fit.model().word_counts().t()));
        let mut totals = counts.view().sum_axis(ndarray::Axis(0)).to_vec();
        totals.resize(counts.stride(), 0.0);
        Ok(Self { documents, graph, next: gamma.clone(), gamma, counts, totals })
    }

    /// One pass of Eq 8.
    pub fn cvb0(&mut self) {
        let posterior = || Posterior::new(&self.counts, &self.totals, BETA, self.counts.count());
        self.next.update(posterior, |posterior, id, row| {
            let bag = self.documents.document(id as u32);
            row[..self.gamma.width()].fill(1.0);
            posterior.leave_one_out(bag.words, bag.counts, self.gamma.row(id), row);
        });
    }

    /// One step of Eq 9.
    pub fn smooth(&mut self) {
        self.next.update(
            || (),
            |(), id, row| self.gamma.blend_with_mean(id, self.graph.neighbors(id as u32), 0.5, row),
        );
    }
}

impl std::fmt::Debug for Kernels<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Kernels").field("topics", &self.gamma.width()).finish_non_exhaustive()
    }
}
