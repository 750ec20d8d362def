//! From chosen settings and a preset to the parameters of the algorithm crates.

use dmm_cvb::{Dmm, Smoothing, TopicPrior};
use docgraph::Knn;
use tersely_corpus::Pruning;

use super::{Builder, Method, Preset, Prior};
use crate::Error;

/// Whether `method` has a use for the setting `name`.
fn applies(name: &str, method: Method) -> bool {
    match name {
        "neighbors" | "symmetric" | "rho" | "smoothing_steps" | "lambda" => {
            method == Method::LapDmm
        }
        _ => true,
    }
}

impl Builder {
    pub(super) fn validate(&self) -> Result<(), Error> {
        let method = self.method.unwrap_or(Method::LapDmm);
        if let Some(name) = self.chosen().find(|name| !applies(name, method)) {
            return Err(Error::Inapplicable { name, context: format!("the method {method}") });
        }
        if self.alpha.is_some() && self.prior == Some(Prior::Uniform) {
            return Err(Error::Inapplicable { name: "alpha", context: "the uniform prior".into() });
        }
        if let Some(word) = self.keep.iter().find(|word| self.ignore.contains(word)) {
            let context = format!("{word:?}, which is also to be ignored");
            return Err(Error::Inapplicable { name: "keep", context });
        }
        let context = format!("the method {method}");
        self.dmm(self.topics.ok_or(Error::Missing { name: "topics", context })?)?;
        self.smoothing()?;
        self.knn().validate()?;
        Ok(self.pruning().validate()?)
    }

    pub(crate) fn is_paper(&self) -> bool {
        self.preset == Some(Preset::Paper)
    }

    pub(crate) fn pruning(&self) -> Pruning {
        Pruning::default()
            .min_documents(self.min_documents.unwrap_or(1))
            .max_share(self.max_share.unwrap_or(1.0))
            .max_words(self.max_words.unwrap_or(usize::MAX))
    }

    pub(crate) fn dmm(&self, topics: usize) -> Result<Dmm, Error> {
        let learned = self
            .prior
            .map_or(self.is_paper() || self.alpha.is_some(), |prior| prior == Prior::Learned);
        let alpha = self.alpha.unwrap_or(0.1);
        let dmm = Dmm::builder(topics)
            .prior(if learned { TopicPrior::Learned(alpha) } else { TopicPrior::Uniform })
            .beta(self.beta.unwrap_or(0.01))
            .max_iterations(self.max_iterations.unwrap_or(100))
            .tolerance(self.tolerance.unwrap_or(if self.is_paper() { 1e-4 } else { 1e-3 }))
            .seed(self.seed.unwrap_or(0));
        Ok(dmm.build()?)
    }

    pub(crate) fn smoothing(&self) -> Result<Smoothing, Error> {
        let mut smoothing =
            if self.is_paper() { Smoothing::paper() } else { Smoothing::default() }.to_builder();
        if let Some(rho) = self.rho {
            smoothing = smoothing.rho(rho);
        }
        if let Some(steps) = self.smoothing_steps {
            smoothing = smoothing.steps(steps);
        }
        if self.lambda.is_some() {
            smoothing = smoothing.lambda(self.lambda);
        }
        Ok(smoothing.build()?)
    }

    pub(crate) fn knn<'a>(&self) -> Knn<'a> {
        Knn::new(self.neighbors.unwrap_or(9))
    }
}
