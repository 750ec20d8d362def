//! Views that trim, thin out or reorder a collection.

use ndarray::array;
use proptest::collection::vec;
use proptest::prelude::*;
use tersely_corpus::{Corpus, DocId, Documents, Subset, Trimmed};

fn corpus(texts: &[Vec<u32>]) -> Corpus {
    let mut corpus = Corpus::new();
    for text in texts {
        corpus.push(&mut text.clone()).unwrap();
    }
    corpus
}

fn short_texts() -> impl Strategy<Value = Vec<Vec<u32>>> {
    vec(vec(0..12u32, 0..5), 2..90)
}

proptest! {
    #[test]
    fn trimming_shortens_the_outlier_and_nothing_else(
        mut texts in short_texts(),
        long in vec(0..300u32, 100..600),
    ) {
        texts.push(long);
        let all = corpus(&texts);
        let trimmed = Trimmed::new(&all, None).unwrap();
        tersely_corpus::validate(&trimmed).unwrap();

        let last = texts.len() as DocId - 1;
        for id in 0..last {
            prop_assert_eq!(trimmed.document(id), all.document(id));
        }
        let (before, after) = (all.document(last), trimmed.document(last));
        prop_assert_eq!(after.words.len(), before.words.len().min(64));
        // Each word keeps one token, and the repeats share 20.
        prop_assert!(after.token_count() <= 20 + after.words.len() as u64);
        prop_assert!(after.words.iter().all(|word| before.words.contains(word)));
    }

    #[test]
    fn grouping_only_reorders_and_a_copy_holds_the_same_bags(texts in short_texts()) {
        let all = corpus(&texts);
        let distinct = Subset::distinct(&all);
        let grouped = distinct.clone().grouped().unwrap();
        let mut ids = grouped.ids().to_vec();
        ids.sort_unstable();
        prop_assert_eq!(ids, distinct.ids());

        let copy = grouped.to_corpus().unwrap();
        prop_assert_eq!(copy.document_count(), grouped.ids().len());
        for (place, &id) in (0..).zip(grouped.ids()) {
            prop_assert_eq!(copy.document(place), all.document(id));
        }
    }
}

#[test]
fn a_limit_on_words_keeps_the_most_repeated() {
    let all = Corpus::from_dense(array![[1, 3, 1, 2]].view()).unwrap();
    assert_eq!(Trimmed::new(&all, Some(2)).unwrap().document(0).words, [1, 3]);
    assert!(Trimmed::new(&all, Some(0)).is_err());
}

#[test]
fn documents_with_the_same_commonest_word_come_together() {
    let all = corpus(&[vec![0, 2], vec![1, 3], vec![0, 4], vec![1, 5], vec![0, 6]]);
    let grouped = Subset::distinct(&all).grouped().unwrap();
    assert_eq!(grouped.ids(), [1, 3, 0, 2, 4]);
}

#[test]
fn equal_bags_are_copies_only_if_their_embeddings_are_too() {
    let all = corpus(&[vec![0], vec![0], vec![0], vec![], vec![1]]);
    let embeddings = array![[1.0], [1.0], [2.0], [3.0], [1.0]];
    assert_eq!(Subset::distinct_embedded(&all, embeddings.view()).unwrap().ids(), [0, 2, 4]);
    assert!(Subset::distinct_embedded(&all, array![[1.0]].view()).is_err());
}
