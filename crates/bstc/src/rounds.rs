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
            Data::new(x, self.variant)
        };
        let mut keywords: Vec<Vec<bool>> =
            (0..count).into_par_iter().map(|id| weighting.first_keywords(bag(id))).collect();
        let mut data = weigh(&keywords);
        let mut solver = self.first_state(documents, weighting, &data, callback)?;

        let mut report = Report { rounds: 0, iterations: 0, objective: f64::MAX, converged: false };
        let by_word = loop {
            self.round(solver.as_mut(), &data, &mut report, callback)?;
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
