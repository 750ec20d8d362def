use docgraph::Corpus;
use proptest::collection::vec;
use proptest::prelude::*;

/// Token lists in which low word ids are common, as in real text.
pub(crate) fn documents(words: u32, longest: usize) -> impl Strategy<Value = Vec<Vec<u32>>> {
    let word = (0..words, 0..words).prop_map(move |(a, b)| a * b / words);
    vec(vec(word, 0..longest), 0..100)
}

pub(crate) fn corpus(texts: &[Vec<u32>]) -> Corpus {
    let mut corpus = Corpus::new();
    texts.iter().for_each(|text| corpus.push(&mut text.clone()).unwrap());
    corpus
}
