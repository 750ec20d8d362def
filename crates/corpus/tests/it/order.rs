//! Results that do not depend on the order of the documents.

use proptest::prelude::*;
use tersely_corpus::{Corpus, CorpusBuilder, Subset, Vocabulary};

fn in_order(texts: &[String]) -> (Corpus, Vocabulary) {
    let split = |text: &str, emit: &mut dyn FnMut(&str)| text.split_whitespace().for_each(emit);
    let mut builder = CorpusBuilder::new();
    builder.add_texts(texts, &split).unwrap();
    builder.retain_words(|word| word != "a");
    builder.sort_words().unwrap();
    let distinct = Subset::distinct(builder.corpus()).shuffled_by_content(None);
    (distinct.to_corpus().unwrap(), builder.vocabulary().clone())
}

#[test]
fn words_go_by_frequency_then_place_then_spelling() {
    let texts = ["parcel late card", "fee card"].map(String::from);
    assert!(in_order(&texts).1.iter().eq(["card", "fee", "parcel", "late"]));
}

proptest! {
    #[test]
    fn any_order_gives_the_same_corpus(
        (texts, shuffled) in prop::collection::vec("([a-h] ){0,5}", 0..30)
            .prop_flat_map(|texts| (Just(texts.clone()), Just(texts).prop_shuffle()))
    ) {
        prop_assert_eq!(in_order(&texts), in_order(&shuffled));
    }
}
