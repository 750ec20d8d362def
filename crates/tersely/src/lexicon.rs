//! From texts to bags of words, the same way in a fit and ever after.

use rayon::prelude::*;
use tersely_corpus::text::{StopList, WordTokenizer};
use tersely_corpus::{
    Corpus, CorpusBuilder, Documents, Tokenizer, Vocabulary, document_frequencies,
};

use crate::{Builder, Error, StopWords};

const MAX_TEXT_BYTES: usize = 16 << 20;

/// The words that a model knows, and those that it leaves out on purpose.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Lexicon {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) stop_list: StopList,
    /// Words that count even if they are lone characters.
    pub(crate) keep: Vec<String>,
    /// The language whose stop list was picked automatically.
    pub(crate) language: Option<String>,
}

/// Bags of known words, one for each row.
pub(crate) struct Bags {
    pub(crate) corpus: Corpus,
    /// Whether the row had any word but stop words, known or not.
    pub(crate) has_words: Vec<bool>,
}

impl Lexicon {
    /// Settles the vocabulary, given every word of the training rows.
    pub(crate) fn learn(
        mut counted: CorpusBuilder,
        settings: &Builder,
    ) -> Result<(Self, Bags), Error> {
        let (language, mut stop_list) = match &settings.stop_words {
            Some(StopWords::List(list)) => (None, list.clone()),
            Some(StopWords::Auto) | None => {
                let language = detect_language(&counted)?;
                (Some(language.to_owned()), StopList::language(language).unwrap_or_default())
            }
        };
        stop_list.extend(&settings.ignore);
        let keep = settings.kept_words();
        keep.iter().for_each(|word| stop_list.remove(word));
        let mut lexicon = Self { vocabulary: Vocabulary::new(), stop_list, keep, language };

        counted.retain_words(|word| lexicon.counts(word));
        let rows = 0..counted.corpus().document_count() as u32;
        let has_words = rows.map(|row| !counted.corpus().document(row).is_empty()).collect();
        counted.prune(&settings.pruning(), |word| lexicon.is_kept(word))?;
        let corpus;
        (corpus, lexicon.vocabulary) = counted.finish();
        Ok((lexicon, Bags { corpus, has_words }))
    }

    /// Reads new texts, in parallel.
    pub(crate) fn encode(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Bags, Error> {
        check_lengths(texts, 0)?;
        let tokenize = |text: &str| {
            let (mut ids, mut has_words) = (Vec::new(), false);
            WordTokenizer::new().tokenize(text, &mut |word| match self.vocabulary.id(word) {
                Some(id) => ids.push(id),
                None => has_words = has_words || self.counts(word),
            });
            (has_words || !ids.is_empty(), ids)
        };
        let rows: Vec<_> = texts.par_iter().map(|text| tokenize(text.as_ref())).collect();
        let mut bags = Bags { corpus: Corpus::new(), has_words: Vec::with_capacity(rows.len()) };
        for (has_words, mut ids) in rows {
            bags.corpus.push(&mut ids)?;
            bags.has_words.push(has_words);
        }
        Ok(bags)
    }

    fn counts(&self, word: &str) -> bool {
        !self.stop_list.contains(word) && (!StopList::is_lone_character(word) || self.is_kept(word))
    }

    fn is_kept(&self, word: &str) -> bool {
        self.keep.iter().any(|kept| kept == word)
    }
}

/// Refuses a text beyond the limit. `before` rows came before these.
pub(crate) fn check_lengths(texts: &[impl AsRef<str>], before: usize) -> Result<(), Error> {
    match texts.iter().position(|text| text.as_ref().len() > MAX_TEXT_BYTES) {
        Some(index) => Err(Error::RowTooLong { row: before + index + 1 }),
        None => Ok(()),
    }
}

fn detect_language(counted: &CorpusBuilder) -> Result<&'static str, Error> {
    let frequencies = document_frequencies(counted.corpus())?;
    let count_of = |word: &str| {
        counted.vocabulary().id(word).map_or(0, |id| u64::from(frequencies[id as usize]))
    };
    let total = frequencies.iter().copied().map(u64::from).sum();
    Ok(StopList::detect_language(count_of, total).unwrap_or("en"))
}
