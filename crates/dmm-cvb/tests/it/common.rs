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

/// The share of `planted` documents that get the commonest label of their topic, if no two topics
/// share that label.
pub(crate) fn agreement(model: &dmm_cvb::Model, corpus: &Corpus, topics: usize) -> f64 {
    let labels = model.predict(corpus).unwrap();
    let mut table = vec![vec![0; model.topic_count()]; topics];
    labels.iter().enumerate().for_each(|(id, label)| table[id % topics][label.topic] += 1);
    let best =
        |row: &Vec<usize>| row.iter().copied().enumerate().max_by_key(|&(_, count)| count).unwrap();
    let matched: std::collections::HashMap<usize, usize> = table.iter().map(best).collect();
    matched.values().sum::<usize>() as f64 / labels.len() as f64
}
