//! Rounds of iterations, between which keyword sets grow.

use std::ops::ControlFlow;

use rayon::prelude::*;
use tersely_corpus::TfIdf;

use crate::keywords::Weighting;
use crate::matrix::Matrix;
use crate::solvers::poisson::Poisson;
use crate::solvers::stc::Stc;
use crate::solvers::{Data, Solver};
use crate::{Bstc, Codes, DocId, Documents, Error, Model, Variant, start};

const MAX_ROUNDS: usize = 10;
/// Rounds end when one adds at most this share of keywords.
const LEAST_GROWTH: f64 = 1e-3;

/// A fitted model, with the codes and keywords of its training documents.
#[derive(Debug, Clone, PartialEq)]
pub struct Fit {
    model: Model,
    codes: Codes,
    report: Report,
}

impl Fit {
    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model, freeing the rest.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// The codes that training ended with. To treat old and new documents alike, use
    /// [`Model::encode`] for both.
    pub fn codes(&self) -> &Codes {
        &self.codes
    }

    /// How the fit ended.
    pub fn report(&self) -> Report {
        self.report
    }
}

/// How a fit ended.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The keyword rounds that ran.
    pub rounds: usize,
    /// The iterations of all of them.
    pub iterations: usize,
    /// The last value of the objective.
    pub objective: f64,
    /// Whether the last round reached the tolerance before its iterations ran out.
    pub converged: bool,
}

/// How far a fit has come.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The keyword round, from 1; or 0 while the start is made.
    pub round: usize,
    /// The iterations done in this round.
    pub done: usize,
    /// The most that there can be in it.
    pub total: usize,
    /// The objective, once the start is made.
    pub objective: Option<f64>,
}

impl Bstc {
    /// Fits the model. An empty document gets a code of zeros.
    ///
    /// # Errors
    /// If the documents hold no word or break their contract.
    pub fn fit(&self, documents: &dyn Documents) -> Result<Fit, Error> {
        self.fit_with_progress(documents, |_| ControlFlow::Continue(()))
    }

    /// The same, calling `callback` on this thread after each iteration. Breaking cancels the fit.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), or if it is cancelled.
    pub fn fit_with_progress(
        &self,
        documents: &dyn Documents,
        mut callback: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Fit, Error> {
        let idf = TfIdf::fit(documents)?.idf().to_vec();
        let (weighting, count) =
            (Weighting { settings: self, idf: &idf }, documents.document_count());
        let bag = |id: usize| documents.document(id as DocId);
        if (0..count).all(|id| bag(id).is_empty()) {
            return Err(Error::NoWords);
        }
        let weigh = |keywords: &[Vec<bool>]| {
            let x = Matrix::from_entries(count, idf.len(), |id| {
                weighting.data(bag(id), &keywords[id]).into_iter()
            });
            Data::new(x, self.variant != Variant::Normal)
        };
        let mut keywords: Vec<Vec<bool>> =
            (0..count).into_par_iter().map(|id| weighting.first_keywords(bag(id))).collect();
        let mut data = weigh(&keywords);
        let mut solver = self.first_state(documents, weighting, &data, &mut callback)?;

        let mut report = Report { rounds: 0, iterations: 0, objective: f64::MAX, converged: false };
        let by_word = loop {
            self.round(solver.as_mut(), &data, &mut report, &mut callback)?;
            let (by_word, codes) = (solver.by_word(), solver.codes());
            let before = keywords.iter().flatten().filter(|&&is_keyword| is_keyword).count();
            let grow = |code: &mut Vec<f64>, (id, keywords): (usize, &mut Vec<bool>)| {
                codes.row(id).copy_to(code);
                weighting.grow(bag(id), keywords, code, &by_word)
            };
            let added: usize =
                keywords.par_iter_mut().enumerate().map_init(|| vec![0.0; self.topics], grow).sum();
            if report.rounds == MAX_ROUNDS || added as f64 <= LEAST_GROWTH * before as f64 {
                break by_word;
            }
            data = weigh(&keywords);
        };
        let codes = Codes::new(solver.codes().clone(), (0..count).map(bag).zip(keywords));
        Ok(Fit { model: Model::new(*self, idf, by_word, solver.scales()), codes, report })
    }

    fn first_state(
        &self,
        documents: &dyn Documents,
        weighting: Weighting<'_>,
        data: &Data,
        callback: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Box<dyn Solver>, Error> {
        let (x, bag) = (&data.by_document, |id: usize| documents.document(id as DocId));
        let y = Matrix::from_entries(x.height(), x.width(), |id| {
            weighting.unit_tf_idf(bag(id), std::iter::repeat(1.0)).into_iter()
        });
        let (mut done, mut cancelled) = (0, false);
        let go_on = &mut || {
            cancelled = cancelled
                || callback(Progress { round: 0, done, total: start::ROUNDS, objective: None })
                    .is_break();
            done += 1;
            !cancelled
        };
        let solver: Box<dyn Solver> = match self.variant {
            Variant::Normal => Box::new(start::normal(self, &y, data, go_on)),
            Variant::Poisson => {
                Box::new(Poisson::new(&start::counts(self, y, x, weighting.idf, go_on), x))
            }
            Variant::Stc => Box::new(Stc::new(
                self,
                &start::counts(self, y, x, weighting.idf, go_on),
                x.height(),
            )),
        };
        if cancelled { Err(Error::Cancelled) } else { Ok(solver) }
    }

    fn round(
        &self,
        solver: &mut dyn Solver,
        data: &Data,
        report: &mut Report,
        callback: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        report.rounds += 1;
        for done in 1..=self.max_iterations {
            let objective = solver.step(data);
            if !objective.is_finite() {
                return Err(Error::Breakdown);
            }
            report.converged = done > 1
                && (report.objective - objective).abs() <= self.tolerance * objective.abs();
            (report.iterations, report.objective) = (report.iterations + 1, objective);
            if callback(Progress {
                round: report.rounds,
                done,
                total: self.max_iterations,
                objective: Some(objective),
            })
            .is_break()
            {
                return Err(Error::Cancelled);
            } else if report.converged {
                break;
            }
        }
        Ok(())
    }
}
