//! The store, its builder and its views.

use ndarray::{Array2, array};
use proptest::collection::vec;
use proptest::prelude::*;
use tersely_corpus::*;

fn on_spaces(text: &str, emit: &mut dyn FnMut(&str)) {
    text.split_whitespace().for_each(emit);
}

fn build(texts: &[impl AsRef<str> + Sync]) -> CorpusBuilder {
    let mut builder = CorpusBuilder::new();
    builder.add_texts(texts, &on_spaces).unwrap();
    builder
}

fn texts() -> impl Strategy<Value = Vec<String>> {
    vec("([a-e]{1,2} ){0,6}", 0..40)
}

proptest! {
    #[test]
    fn dropping_words_equals_never_counting_them(texts in texts()) {
        let keep = |word: &str| !word.contains('a');
        let mut dropped = build(&texts);
        dropped.retain_words(keep);
        let mut expected = CorpusBuilder::new();
        for text in &texts {
            expected.add_tokens(text.split_whitespace().filter(|word| keep(word))).unwrap();
        }
        prop_assert_eq!(dropped.finish(), expected.finish());
    }

    #[test]
    fn transposing_matches_the_dense_transpose(rows in 0..9usize, cells in vec(0..3u32, 63)) {
        let matrix = Array2::from_shape_fn((rows, 7), |(row, column)| cells[row * 7 + column]);
        let transposed = Corpus::transpose(&Corpus::from_dense(matrix.view()).unwrap()).unwrap();
        prop_assert_eq!(transposed, Corpus::from_dense(matrix.t()).unwrap());
    }

    #[test]
    fn distinct_keeps_the_first_copy_of_each_bag(texts in texts()) {
        let (corpus, _) = build(&texts).finish();
        let is_first = |&id: &u32| (0..id).all(|earlier| corpus.document(earlier) != corpus.document(id));
        let ids = (0..texts.len() as u32).filter(|&id| !corpus.document(id).is_empty());
        let distinct = Subset::distinct(&corpus);
        prop_assert_eq!(distinct.ids(), ids.filter(is_first).collect::<Vec<_>>());
    }
}

#[test]
fn parallel_counting_equals_counting_one_by_one() {
    let texts: Vec<_> = (0..70_000).map(|i| format!("w{} x w{}", i % 977, i / 3)).collect();
    let mut expected = CorpusBuilder::new();
    texts.iter().for_each(|text| expected.add_tokens(text.split(' ')).unwrap());
    assert_eq!(build(&texts).finish(), expected.finish());
}

#[test]
fn a_callers_tokens_pass_unchanged() {
    let mut builder = CorpusBuilder::new();
    builder.add_tokens(["New York", "ＳＳＤ", "the"]).unwrap();
    assert!(builder.vocabulary().iter().eq(["New York", "ＳＳＤ", "the"]));
}

#[test]
fn pruning_applies_each_bound() {
    let kept = |pruning: Pruning| {
        let mut builder = build(&["all two three one", "all two three", "all three", "all spared"]);
        builder.prune(&pruning, |word| word == "spared").unwrap();
        builder.vocabulary().iter().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(kept(Pruning::default().min_documents(2)), "all two three spared");
    assert_eq!(kept(Pruning::default().max_share(0.5)), "two one spared");
    assert_eq!(kept(Pruning::default().max_words(2)), "all three spared");
    assert!(Pruning::default().max_share(f64::NAN).validate().is_err());
}

#[test]
fn tf_idf_follows_its_formula() {
    let corpus = Corpus::from_dense(array![[1, 3], [1, 0]].view()).unwrap();
    let weights = TfIdf::fit(&corpus).unwrap().weights(corpus.document(0));
    let rare = (1.0 + 3f64.ln()) * (1.5f64.ln() + 1.0);
    assert!((weights[0] - 1.0 / rare.hypot(1.0)).abs() < 1e-12);
    assert!((weights[1] - rare / rare.hypot(1.0)).abs() < 1e-12);
}

#[test]
fn broken_counts_name_their_fault() {
    let error = |offsets: &[usize], words: &[u32], counts: &[u32]| {
        Corpus::from_csr(offsets.to_vec(), words.to_vec(), counts.to_vec(), 3).unwrap_err()
    };
    assert_eq!(error(&[0, 3], &[0], &[1]), Error::BadOffsets { words: 1, counts: 1 });
    assert_eq!(error(&[0, 0, 2], &[1, 1], &[1, 1]), Error::UnsortedBag { document: 1 });
    assert_eq!(error(&[0, 1], &[2], &[0]), Error::ZeroCount { document: 0, word: 2 });
    assert_eq!(error(&[0, 1], &[2], &[u32::MAX]), Error::DocumentTooLong { document: 0 });
    let out_of_range = Error::WordOutOfRange { document: 0, word: 3, vocabulary_size: 3 };
    assert_eq!(error(&[0, 1], &[3], &[1]), out_of_range);
}
