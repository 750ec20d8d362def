//! Vectors for tokens, in place of an encoder.

use ndarray::{Array1, Array2, Axis};
use proptest::collection::vec;
use proptest::prelude::*;
use tersely_corpus::{CorpusBuilder, Encoded, TokenVectors, Vocabulary};
use tersely_numerics::hash;

fn vocabulary(words: impl IntoIterator<Item = impl AsRef<str>>) -> Vocabulary {
    let mut vocabulary = Vocabulary::new();
    words.into_iter().for_each(|word| drop(vocabulary.insert(word.as_ref())));
    vocabulary
}

fn counted(texts: &[Vec<String>]) -> CorpusBuilder {
    let mut counted = CorpusBuilder::new();
    texts.iter().for_each(|text| drop(counted.add_tokens(text)));
    counted
}

fn noise(shape: (usize, usize), seed: u64) -> Array2<f32> {
    let value =
        |(row, column)| f32::from(hash(seed, (row * shape.1 + column) as u64) as i16) / 32768.0;
    Array2::from_shape_fn(shape, value)
}

#[test]
fn a_word_stands_for_the_longest_tokens_in_it() {
    let tokens = ["over", "draft", "overdraw", "fee", "信用", "卡", "счет"];
    let vectors = TokenVectors::new(vocabulary(tokens), Array2::ones((tokens.len(), 1))).unwrap();
    let cases = [
        ("fee", "fee"),
        ("fees", ""),
        ("overdrafts", "over draft"),
        ("overdrawn", "overdraw"),
        ("redraft", "draft"),
        ("信用卡", "信用 卡"),
        ("счета", "счет"),
        ("", ""),
    ];
    for (word, expected) in cases {
        let mut ids = Vec::new();
        vectors.tokens_of(word, &mut ids);
        assert_eq!(
            ids.iter().map(|&id| tokens[id as usize]).collect::<Vec<_>>().join(" "),
            expected
        );
    }
}

#[test]
fn what_does_not_fit_together_is_refused() {
    assert!(TokenVectors::new(vocabulary(["a", "b"]), Array2::ones((3, 2))).is_err());
    assert!(TokenVectors::new(vocabulary(["a"]), Array2::ones((1, 0))).is_err());
    let counted = counted(&[vec!["a".into()]]);
    for embeddings in
        [Array2::ones((2, 2)), Array2::ones((1, 3)), Array2::from_elem((1, 2), f32::NAN)]
    {
        let sample = Encoded {
            documents: counted.corpus(),
            vocabulary: counted.vocabulary(),
            embeddings: embeddings.view(),
        };
        assert!(
            TokenVectors::distill(vocabulary(["a"]), Array2::ones((1, 2)), |_| false, sample)
                .is_err()
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]
    #[test]
    fn an_embedding_is_the_plain_sum_whether_it_comes_from_words_or_from_a_bag(
        texts in vec(vec("[ab]{4}(cc)?", 0..12), 1..20), width in 1..40usize, seed: u64,
    ) {
        let tokens = vocabulary(["aaaa", "abab", "bbbb", "baab", "aabb", "abba"]);
        let values = noise((tokens.len(), width), seed).mapv(|value| (127.0 * value) as i8);
        let vectors = TokenVectors::new(tokens.clone(), values.clone())?;
        let counted = counted(&texts);
        let from_bags = vectors.embed_documents(counted.corpus(), counted.vocabulary())?;
        for (text, from_bag) in texts.iter().zip(from_bags.rows()) {
            prop_assert_eq!(vectors.embed(text), from_bag.to_vec());
            let ids: Vec<usize> = text.iter().filter_map(|word| Some(tokens.id(&word[..4])? as usize)).collect();
            let sum = values.select(Axis(0), &ids).mapv(f32::from).sum_axis(Axis(0));
            let errors = &sum / sum.dot(&sum).sqrt().max(1.0) - from_bag;
            prop_assert!(errors.iter().all(|error| error.abs() < 1e-6));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3))]
    /// The encoder sums vectors of its own for the words in a text, and says something else of each alone.
    #[test]
    fn the_sample_corrects_what_the_tokens_say_alone(seed: u64) {
        let (words, width) = (40, 16);
        let in_context = noise((words, width), seed);
        let in_context = &in_context - &in_context.mean_axis(Axis(0)).unwrap();
        let alone = &in_context + &(1.5 * noise((words, width), !seed));
        let ids_of = |text: u64| [0, 1, 2].map(|place| hash(seed ^ text, place) as usize % words);
        let spell = |text| ids_of(text).map(|id| format!("w{id}")).to_vec();
        let truth = |text| in_context.select(Axis(0), &ids_of(text)).sum_axis(Axis(0));

        let counted = counted(&(0..200).map(spell).collect::<Vec<_>>());
        let embeddings = Array2::from_shape_fn((200, width), |(text, column)| truth(text as u64)[column]);
        let sample = Encoded { documents: counted.corpus(), vocabulary: counted.vocabulary(), embeddings: embeddings.view() };
        let vectors = TokenVectors::distill(vocabulary((0..words).map(|id| format!("w{id}"))), alone, |_| false, sample)?;

        let cosine = |text| Array1::from(vectors.embed(spell(text))).dot(&truth(text)) / truth(text).dot(&truth(text)).sqrt();
        let on_new_texts = (200..300).map(cosine).sum::<f32>() / 100.0;
        // Uncorrected, it is about 0.55.
        prop_assert!(on_new_texts > 0.9, "{}", on_new_texts);
    }
}
