//! Fits a model with only `dmm-cvb` and `docgraph`.

use dmm_cvb::{Corpus, Dmm, MultiStart, Smoothing};
use docgraph::{Knn, WordCosine};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut corpus = Corpus::new();
    for mut words in [[0, 1], [1, 2], [0, 2], [3, 4], [4, 5], [3, 5]] {
        corpus.push(&mut words)?;
    }
    let graph = Knn::new(2).word_cosine(&WordCosine::new(&corpus)?)?;
    let fit =
        MultiStart::new(&corpus, &graph, Smoothing::default()).fit(&Dmm::builder(2).build()?)?;
    let labels = fit.model().predict(&corpus)?;
    assert!(labels[0].topic == labels[2].topic && labels[0].topic != labels[3].topic);
    Ok(())
}
