//! Rounds of iterations, between which keyword sets grow.

use std::ops::ControlFlow;

use rayon::prelude::*;
use tersely_corpus::TfIdf;

use crate::keywords::Weighting;
use crate::matrix::Matrix;
use crate::solvers::poisson::Poisson;
use crate::solvers::stc::Stc;
use crate::solvers::{Data, Solver};
use crate::{Bstc, Codes, DocId, Documents, Error, Fit, Model, Progress, Report, Variant, start};

const MAX_ROUNDS: usize = 10;
/// Rounds end when one adds at most this share of keywords. Later ones would each add a trickle, at the cost of two iterations.
const LEAST_GROWTH: f64 = 5e-3;

impl Bstc {
    pub(crate) fn run(
        &self,
        documents: &dyn Documents,
        callback: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Fit, Error> {
        let idf = TfIdf::fit(documents)?.idf().to_vec();
        let weighting = Weighting { settings: self, idf: &idf };
        let count = documents.document_count();
        let bag = |id: usize| documents.document(id as DocId);
        if (0..count).all(|id| bag(id).is_empty()) {
            return Err(Error::NoWords);
        }
        let weigh = |keywords: &[Vec<bool>]| {
            let x = Matrix::from_entries(count, idf.len(), |id| {
                weighting.data(bag(id), &keywords[id]).into_iter()
            });
            Data::new(x, self.variant)
        };
        let mut keywords: Vec<Vec<bool>> =
            (0..count).into_par_iter().map(|id| weighting.first_keywords(bag(id))).collect();
        let mut data = weigh(&keywords);
        let mut solver = self.first_state(documents, weighting, &data, callback)?;

        let mut report = Report { rounds: 0, iterations: 0, objective: f64::MAX, converged: false };
        let by_word = loop {
            self.round(solver.as_mut(), &data, &mut report, callback)?;
            let by_word = solver.by_word();
            let codes = solver.codes();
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

    /// The solver of the variant, with its first dictionary.
    fn first_state(
        &self,
        documents: &dyn Documents,
        weighting: Weighting<'_>,
        data: &Data,
        callback: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Box<dyn Solver>, Error> {
        let x = &data.by_document;
        let tf_idf = Matrix::from_entries(x.height(), x.width(), |id| {
            let bag = documents.document(id as DocId);
            weighting.unit_tf_idf(bag, std::iter::repeat(1.0)).into_iter()
        });

        let mut done = 0;
        let mut cancelled = false;
        let go_on = &mut || {
            if !cancelled {
                let progress = Progress { round: 0, done, total: start::ROUNDS, objective: None };
                cancelled = callback(progress).is_break();
            }
            done += 1;
            !cancelled
        };
        let solver: Box<dyn Solver> = match self.variant {
            Variant::Normal => Box::new(start::normal(self, &tf_idf, data, go_on)),
            Variant::Poisson => {
                let dictionary = start::counts(self, tf_idf, x, weighting.idf, go_on);
                Box::new(Poisson::new(&dictionary, x))
            }
            Variant::Stc => {
                let dictionary = start::counts(self, tf_idf, x, weighting.idf, go_on);
                Box::new(Stc::new(self, &dictionary, x.height()))
            }
        };
        if cancelled { Err(Error::Cancelled) } else { Ok(solver) }
    }

    /// Iterates on the same `data` until the objective settles.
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
            // The first objective of a round is of other data than the one before it.
            let change = (report.objective - objective).abs();
            report.converged = done > 1 && change <= self.tolerance * objective.abs();
            report.iterations += 1;
            report.objective = objective;

            let total = self.max_iterations;
            let progress =
                Progress { round: report.rounds, done, total, objective: Some(objective) };
            if callback(progress).is_break() {
                return Err(Error::Cancelled);
            }
            if report.converged {
                break;
            }
        }
        Ok(())
    }
}
