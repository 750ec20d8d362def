//! Fits one of the papers' baselines by its name.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tersely::corpus::vectors::WordVectors;
use tersely::corpus::{Corpus, Documents, Vocabulary};
use tersely_benches::baselines::{
    Btm, Fitted, GpuDmm, GpuPdmm, Ltm, Sampler, Sweeps, Synonyms, Texts, dual_sparse,
    mixture_of_unigrams, sparse_groups,
};

/// The long documents of LTM.
const ORIGINALS: usize = 300;
/// Its texts find their long documents slowly.
const LTM_SWEEPS: Sweeps = Sweeps { count: 1000, ..Sweeps::BATCH };

/// What a baseline is given.
pub(crate) struct Task<'a> {
    pub(crate) training: &'a dyn Documents,
    pub(crate) corpus: &'a Corpus,
    pub(crate) vocabulary: &'a Vocabulary,
    pub(crate) vectors: Option<&'a Path>,
    pub(crate) topics: usize,
    pub(crate) seed: u64,
}

impl Task<'_> {
    /// `None` if `method` names no baseline.
    pub(crate) fn fit(&self, method: &str) -> Result<Option<Fitted>> {
        let Self { training, corpus, topics, seed, .. } = *self;
        Ok(Some(match method {
            "unigrams" => mixture_of_unigrams(training, corpus, topics, seed),
            "dsparsetm" => dual_sparse(training, corpus, topics, seed),
            "stcsg" => sparse_groups(training, corpus, topics, seed)?,
            "gpu-dmm" | "gpu-pdmm" => self.sample(method, Sweeps::BATCH)?,
            "ltm" => self.sample(method, LTM_SWEEPS)?,
            "ogpu-dmm" | "ogpu-pdmm" | "oltm" | "obtm" => {
                self.sample(&method[1..], Sweeps::ONLINE)?
            }
            _ => return Ok(None),
        }))
    }

    fn sample(&self, model: &str, sweeps: Sweeps) -> Result<Fitted> {
        let is_whole = self.training.document_count() == self.corpus.document_count();
        ensure!(is_whole, "a sampler labels only the texts that it is fitted on");
        let texts = Texts::new(self.corpus)?;
        let run = |sampler: &mut dyn Sampler| sweeps.run(sampler, self.seed);
        Ok(match model {
            "gpu-dmm" => run(&mut GpuDmm::new(&texts, self.topics, &self.synonyms()?)),
            "gpu-pdmm" => run(&mut GpuPdmm::new(&texts, self.topics, &self.synonyms()?)),
            "ltm" => run(&mut Ltm::new(&texts, self.topics, ORIGINALS)),
            _ => run(&mut Btm::new(&texts, self.topics)),
        })
    }

    fn synonyms(&self) -> Result<Synonyms> {
        let file = self.vectors.context("promoting synonyms needs --vectors")?;
        Synonyms::of_vectors(WordVectors::open(file, self.vocabulary)?.matrix())
    }
}
