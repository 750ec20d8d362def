#![allow(dead_code, reason = "each test file uses a part")]

use dmm_cvb::{Corpus, Graph};
use docgraph::{Knn, WordCosine};
use tersely_numerics::hash;

pub(crate) fn corpus(texts: &[Vec<u32>]) -> Corpus {
    let mut corpus = Corpus::new();
    texts.iter().for_each(|text| corpus.push(&mut text.clone()).unwrap());
    corpus
}

pub(crate) fn word_graph(corpus: &Corpus, neighbors: usize) -> Graph {
    Knn::new(neighbors).word_cosine(&WordCosine::new(corpus).unwrap()).unwrap()
}

/// Document `d` has four of the 20 words of topic `d % topics`, and one of 10 common words.
pub(crate) fn planted(documents: u32, topics: u32) -> Corpus {
    let text = |d: u32| {
        let draw = |i, range| (hash(u64::from(d), i) % range) as u32;
        (0..4).map(|i| 10 + d % topics * 20 + draw(i, 20)).chain([draw(4, 10)]).collect()
    };
    corpus(&(0..documents).map(text).collect::<Vec<_>>())
}

pub(crate) fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
