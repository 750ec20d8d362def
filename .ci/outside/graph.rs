//! Finds neighbours with only `docgraph`.

use docgraph::{Corpus, Knn, Neighbors, WordCosine};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut corpus = Corpus::new();
    for mut words in [[0, 1], [2, 3], [1, 4]] {
        corpus.push(&mut words)?;
    }
    let graph = Knn::new(2).word_cosine(&WordCosine::new(&corpus)?)?;
    assert_eq!(graph.neighbors(0), [2]);
    Ok(())
}
