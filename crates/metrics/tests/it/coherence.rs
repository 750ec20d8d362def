//! Coherence, diversity and the sparse ratio.

use approx::assert_abs_diff_eq;
use tersely_corpus::{Corpus, CorpusBuilder};
use tersely_metrics::Coherence::{Cv, Npmi, Pmi, SmoothedNpmi, UMass};
use tersely_metrics::{
    Bag, CV_WINDOW, Cooccurrence, DocId, Documents, Error, WordLists, diversity, sparse_ratio,
};

fn noise(item: u64) -> u32 {
    ((item * item * 7919 + item * 104_729) % 10_007) as u32
}

fn corpus(texts: &[Vec<u32>]) -> Corpus {
    let mut corpus = Corpus::new();
    texts.iter().for_each(|text| corpus.push(&mut text.clone()).unwrap());
    corpus
}

#[test]
fn scores_equal_gensims() {
    let lengths = [0, 1, 2, 3, 3, 4, 5, 5, 6, 8, 13, 40, 110];
    let text = |(row, length): (u64, u64)| (0..length).map(|i| noise(200 * row + i) % 24).collect();
    let texts: Vec<Vec<u32>> = (0..).zip(lengths).map(text).chain([vec![24, 0]]).collect();
    let topics = [vec![0, 1, 2, 3], vec![9, 4, 17, 0, 12], vec![24, 5, 20]];
    let windows = Cooccurrence::of_windows(&texts, CV_WINDOW, &topics).unwrap();
    let documents = Cooccurrence::of_documents(&corpus(&texts), &topics).unwrap();
    // From reference.py.
    for (measure, expected) in [
        (Cv, [0.7402676839570397, 0.8368696170829077, 0.2701539612627279]),
        (SmoothedNpmi, [0.23750382946470908, 0.3512008653436148, -0.5178213210295387]),
        (UMass, [-0.8283022165878333, -0.5287023359867443, -16.966739434831243]),
    ] {
        let scores: Vec<f64> = windows.score(measure).into_iter().flatten().collect();
        assert_abs_diff_eq!(scores[..], expected[..], epsilon = 1e-6);
        assert_eq!(documents.score(measure), windows.score(measure));
    }
}

#[test]
fn an_unknown_word_is_named_and_the_rest_is_scored() {
    let mut builder = CorpusBuilder::new();
    for text in [
        "printer paper jam",
        "printer toner empty",
        "paper toner order",
        "reset login password",
        "login account locked",
        "account password expired",
    ] {
        builder.add_tokens(text.split(' ')).unwrap();
    }
    let lists = WordLists::new([["printer", "toner", "walrus"]], builder.vocabulary());
    assert_eq!(lists.missing(), ["walrus"]);
    let counts = Cooccurrence::of_documents(builder.corpus(), lists.ids()).unwrap();
    assert_abs_diff_eq!(counts.score(Pmi)[0].unwrap(), 1.5f64.ln(), epsilon = 1e-12);
    assert_abs_diff_eq!(counts.score(Npmi)[0].unwrap(), 1.5f64.log(6.0), epsilon = 1e-12);
}

#[test]
fn edge_cases_are_none_or_finite() {
    let reference = corpus(&[vec![0, 1, 2], vec![0, 1, 4]]);
    let topics = [vec![0, 1], vec![2, 4, 3], vec![2, 2], vec![u32::MAX, 3, 0], vec![]];
    let counts = Cooccurrence::of_documents(&reference, &topics).unwrap();
    assert_eq!(counts.missing(), [3, u32::MAX]);
    assert_eq!(counts.score(Pmi), [Some(0.0), Some(0.0), None, None, None]);
    assert_eq!(counts.score(Npmi), [Some(1.0), Some(-1.0), None, None, None]);
    for scores in [Cv, SmoothedNpmi, UMass].map(|measure| counts.score(measure)) {
        assert!(scores[..2].iter().all(|score| score.unwrap().is_finite()));
        assert_eq!(scores[2..], [None; 3]);
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let texts: Vec<Vec<u32>> =
        (0..3000).map(|row| (0..9).map(|i| noise(9 * row + i) % 50).collect()).collect();
    let scores = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Cooccurrence::of_windows(&texts, 4, &texts[..5]).unwrap().score(Cv))
    });
    assert!(scores.iter().all(|other| *other == scores[0]));
}

#[test]
fn unusable_input_is_an_error() {
    struct Unsorted;
    impl Documents for Unsorted {
        fn document_count(&self) -> usize {
            1
        }
        fn vocabulary_size(&self) -> usize {
            2
        }
        fn document(&self, _: DocId) -> Bag<'_> {
            Bag { words: &[1, 0], counts: &[1, 1] }
        }
    }
    let topics = [[0, 1]];
    assert!(matches!(Cooccurrence::of_documents(&Unsorted, &topics), Err(Error::Corpus(_))));
    assert_eq!(Cooccurrence::of_documents(&Corpus::new(), &topics).unwrap_err(), Error::NoRows);
    assert!(matches!(Cooccurrence::of_windows(&topics, 0, &topics), Err(Error::Parameter { .. })));
    assert_eq!(diversity(&[[0; 0]]), Err(Error::NoValues));
    assert_eq!(sparse_ratio([]), Err(Error::NoValues));
}

#[test]
fn shares_count_distinct_words_and_exact_zeros() {
    assert_eq!(diversity(&[["paper", "jam"], ["paper", "order"]]), Ok(0.75));
    assert_eq!(sparse_ratio([0.0, -0.0, 1e-300, 2.0]), Ok(0.5));
}
