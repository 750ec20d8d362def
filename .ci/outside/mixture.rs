//! Fits a model with only `dmm-cvb`.

use dmm_cvb::{Corpus, Dmm};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut corpus = Corpus::new();
    for mut words in [[0, 1], [0, 1], [2, 3], [2, 3]] {
        corpus.push(&mut words)?;
    }
    let fit = Dmm::builder(2).build()?.trainer(&corpus).start(&[0, 0, 0, 1]).fit()?;
    let labels = fit.model().predict(&corpus)?;
    assert!(labels[0].topic != labels[2].topic);
    Ok(())
}
