//! Choosing the few texts and the words that an encoder reads, for a model that stores vectors.

use std::cmp::Reverse;

use tersely_corpus::document_frequencies;
use tersely_corpus::{CorpusBuilder, DocId, Encoded, Subset, TokenVectors, Tokenizer, Vocabulary};

use super::embedder::Embedder;
use super::texts::embed_texts;
use crate::base::{Error, Monitor, Stage};
use crate::text::{Drawn, TextRules};

/// The texts that are encoded in full. Four times as many gain about .01 in NMI.
pub(crate) const SAMPLE_TEXTS: usize = 1000;
/// The most tokens from the encoder's own words, and the most that the texts add.
const MOST_KNOWN_WORDS: usize = 24_000;
const MOST_OWN_WORDS: usize = 40_000;
/// A model's file gives the length of a token in one byte.
const MOST_TOKEN_BYTES: usize = u8::MAX as usize;

/// Encodes the `drawn` texts and single words, and learns vectors for those. `counted` has all the words of every row.
pub(crate) fn learn_token_vectors(
    embedder: &dyn Embedder,
    drawn: &Drawn,
    counted: &CorpusBuilder,
    rules: &TextRules,
    monitor: &mut Monitor<'_>,
) -> Result<TokenVectors, Error> {
    let tokens = choose_tokens(embedder, counted, rules)?;
    let (rows, texts): (Vec<DocId>, Vec<&str>) = drawn.texts().unzip();
    let words: Vec<&str> = tokens.iter().collect();

    let total = words.len() + texts.len();
    let alone = embed_texts(embedder, &words, |done| monitor.proceed(Stage::Encode, done, total))?;
    let report = |done| monitor.proceed(Stage::Encode, words.len() + done, total);
    let embeddings = embed_texts(embedder, &texts, report)?;

    let documents = &Subset::new(counted.corpus(), rows)?;
    let sample =
        Encoded { documents, vocabulary: counted.vocabulary(), embeddings: embeddings.view() };
    let is_minor = |token: &str| !rules.counts(token);
    Ok(TokenVectors::distill(tokens, alone, is_minor, sample)?)
}

/// The encoder's own words come first. They are the same in every fit, so a cache can hold their vectors.
fn choose_tokens(
    embedder: &dyn Embedder,
    counted: &CorpusBuilder,
    rules: &TextRules,
) -> Result<Vocabulary, Error> {
    let mut tokens = Vocabulary::new();
    for known in embedder.words() {
        let mut words = Vec::new();
        rules.splitter.tokenizer.tokenize(&known, &mut |word| words.push(word.to_owned()));
        for word in words.iter().filter(|word| word.len() <= MOST_TOKEN_BYTES) {
            tokens.insert(word)?;
        }
        if tokens.len() >= MOST_KNOWN_WORDS {
            break;
        }
    }

    let frequencies = document_frequencies(counted.corpus())?.into_iter().map(Reverse);
    let mut own: Vec<_> = frequencies.zip(counted.vocabulary().iter()).collect();
    own.retain(|(_, word)| tokens.id(word).is_none() && word.len() <= MOST_TOKEN_BYTES);
    own.sort_unstable();
    for (_, word) in own.into_iter().take(MOST_OWN_WORDS) {
        tokens.insert(word)?;
    }
    Ok(tokens)
}
