//! From rows to bags of words, the same way in a fit and ever after.

use std::borrow::Cow;
use std::cmp::Reverse;

use ndarray::{ArrayView2, CowArray, Ix2};
use rayon::prelude::*;

use crate::corpus::text::{Stemmer, StopList, normalize};
use crate::corpus::{Corpus, CorpusBuilder, Documents, Pruning, Vocabulary, WordId, document_frequencies};
use crate::intake::Intake;
use crate::settings::WordLimits;
use crate::{Batch, Builder, Error, StopWords};

/// The version of the rules by which a text becomes words. A model keeps those that it was fitted with.
pub(crate) const RULES: u32 = 1;

/// The words that a model knows, and those that it leaves out on purpose.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Lexicon {
    /// With a stemmer, each stem's commonest spelling.
    pub(crate) vocabulary: Vocabulary,
    pub(crate) stop_list: StopList,
    /// Words that count even if they are lone characters.
    pub(crate) keep: Vec<String>,
    /// Whether the words were a caller's own tokens, which keep their case and may be lone characters.
    pub(crate) has_tokens: bool,
    /// The language whose stop list was picked automatically.
    pub(crate) language: Option<String>,
    pub(crate) stemmer: Option<Stemmer>,
    /// The stem of each word, under its id. Empty without a stemmer.
    pub(crate) stems: Vocabulary,
    /// The words that the fit dropped as too common, or their stems. No update learns them.
    pub(crate) too_common: Vocabulary,
    pub(crate) analyzer: Option<String>,
    pub(crate) version: u32,
}

/// Bags of known words, one for each row.
pub(crate) struct Bags<'a> {
    pub(crate) corpus: Corpus,
    /// Whether the row had any word but stop words, known or not.
    pub(crate) has_words: Vec<bool>,
    pub(crate) vectors: Option<CowArray<'a, f32, Ix2>>,
}

impl Bags<'_> {
    pub(crate) fn vectors(&self) -> Option<ArrayView2<'_, f32>> {
        self.vectors.as_ref().map(|vectors| vectors.view())
    }
}

impl Lexicon {
    /// The rules for these rows, with no word yet.
    pub(crate) fn new(intake: &Intake, settings: &Builder) -> Result<Self, Error> {
        let mut found = None;
        let mut detected = || match found {
            Some(language) => Ok(language),
            None => detect_language(&intake.counted).inspect(|&language| found = Some(language)),
        };
        let (language, mut stop_list) = match &settings.stop_words {
            Some(StopWords::List(list)) => (None, list.clone()),
            None if intake.has_tokens => (None, StopList::new()),
            Some(StopWords::Auto) | None => {
                let language = detected()?;
                (Some(language.to_owned()), StopList::for_language(language).unwrap_or_default())
            }
        };
        stop_list.extend(&settings.ignore);
        let keep = settings.kept_words();
        keep.iter().for_each(|word| stop_list.remove(word));
        let stemmer = match settings.stem.as_deref() {
            None => None,
            Some("auto") => Some(stemmer(detected()?)?),
            Some(language) => Some(stemmer(language)?),
        };
        Ok(Self {
            stop_list,
            keep,
            has_tokens: intake.has_tokens,
            language,
            stemmer,
            version: RULES,
            ..Self::default()
        })
    }

    /// Takes in the words of the rows that are within the frequency bounds, and gives their bags.
    pub(crate) fn learn(
        &mut self,
        mut intake: Intake,
        settings: &WordLimits,
    ) -> Result<Bags<'static>, Error> {
        let vectors = intake.take_vectors().map(CowArray::from);
        let mut counted = intake.counted;
        if let Some(stemmer) = self.stemmer.filter(|_| !settings.ignore.is_empty()) {
            let ignored: Vec<_> = settings.ignore.iter().map(|word| stemmer.stem(word)).collect();
            let is_form =
                |word: &&str| ignored.contains(&stemmer.stem(word)) && !self.is_kept(word);
            let forms: Vec<&str> = counted.vocabulary().iter().filter(is_form).collect();
            self.stop_list.extend(forms);
        }
        counted.retain_words(|word| self.counts(word));
        let rows = 0..counted.corpus().document_count() as u32;
        let has_words = rows.map(|row| !counted.corpus().document(row).is_empty()).collect();

        if let Some(stemmer) = self.stemmer {
            self.join_forms(&mut counted, stemmer)?;
        }
        self.drop_too_common(&mut counted, settings.max_share)?;
        counted.prune(&settings.pruning(self.vocabulary.len()), |word| {
            self.is_kept(word) || self.vocabulary.id(word).is_some()
        })?;
        if !self.vocabulary.is_empty() {
            let words = counted.vocabulary().clone();
            counted
                .respell(self.vocabulary.clone(), |word| words.word(word).unwrap_or_default())?;
        }
        let corpus;
        (corpus, self.vocabulary) = counted.finish();
        if let Some(stemmer) = self.stemmer {
            for word in self.vocabulary.iter().skip(self.stems.len()) {
                self.stems.insert(&stemmer.stem(word))?;
            }
        }
        Ok(Bags { corpus, has_words, vectors })
    }

    /// Drops the words that too many rows of the fit held.
    fn drop_too_common(&mut self, counted: &mut CorpusBuilder, share: f64) -> Result<(), Error> {
        // An update's rows may be few or of one theme, so only a fit bars a word for good.
        let is_first_fit = self.vocabulary.is_empty();
        if is_first_fit && share < 1.0 {
            let before = counted.vocabulary().clone();
            counted.prune(&Pruning::default().max_share(share), |word| self.is_kept(word))?;
            for word in before.iter().filter(|word| counted.vocabulary().id(word).is_none()) {
                let stem = self.stem(word);
                self.too_common.insert(&stem)?;
            }
        } else {
            counted.retain_words(|word| !self.is_too_common(word));
        }
        Ok(())
    }

    fn is_too_common(&self, word: &str) -> bool {
        !self.too_common.is_empty() && self.too_common.id(&self.stem(word)).is_some()
    }

    fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        self.stemmer.map_or(word.into(), |stemmer| stemmer.stem(word))
    }

    /// Gives the words of one stem one spelling: the known one, or a kept one, or the commonest.
    fn join_forms(&self, counted: &mut CorpusBuilder, stemmer: Stemmer) -> Result<(), Error> {
        let (words, frequencies) =
            (counted.vocabulary().clone(), document_frequencies(counted.corpus())?);
        let mut forms: Vec<(usize, &str)> = words.iter().enumerate().collect();
        forms.sort_by_cached_key(|&(id, word)| (!self.is_kept(word), Reverse(frequencies[id])));
        let (mut stems, mut shown): (_, Vec<&str>) =
            (self.stems.clone(), self.vocabulary.iter().collect());
        let mut spellings = vec![""; words.len()];
        for (id, word) in forms {
            let stem = stems.insert(&stemmer.stem(word))? as usize;
            shown.resize(stems.len(), word);
            spellings[id] = shown[stem];
        }
        Ok(counted.respell(Vocabulary::new(), |word| spellings[word as usize])?)
    }

    /// Reads new rows, in parallel. They must have been checked.
    pub(crate) fn encode<'a>(&self, batch: &Batch<'a>) -> Result<Bags<'a>, Error> {
        let read = |row: usize| {
            let (mut ids, mut has_words) = (Vec::new(), false);
            batch.words(row, &mut |word| match self.id(word) {
                Some(id) => ids.push(id),
                None => has_words = has_words || self.counts(word),
            });
            (has_words || !ids.is_empty(), ids)
        };
        let (has_words, rows): (_, Vec<_>) = (0..batch.len()).into_par_iter().map(read).unzip();
        let mut corpus = Corpus::from_csr(vec![0], Vec::new(), Vec::new(), self.vocabulary.len())?;
        rows.into_iter().try_for_each(|mut ids| corpus.push(&mut ids))?;
        Ok(Bags { corpus, has_words, vectors: batch.vectors.map(CowArray::from) })
    }

    /// The id of a word, or of another form of it.
    #[inline]
    pub(crate) fn id(&self, word: &str) -> Option<WordId> {
        self.vocabulary
            .id(word)
            .or_else(|| self.stems.id(&self.stemmer.filter(|_| self.counts(word))?.stem(word)))
    }

    /// Whether a word counts, and has no id yet.
    pub(crate) fn is_new(&self, word: &str) -> bool {
        self.counts(word) && self.id(word).is_none() && !self.is_too_common(word)
    }

    /// Gives a word an id, if it is new.
    pub(crate) fn add(&mut self, word: &str) -> Result<(), Error> {
        if self.is_new(word) {
            self.vocabulary.insert(word)?;
            self.stemmer.map(|stemmer| self.stems.insert(&stemmer.stem(word))).transpose()?;
        }
        Ok(())
    }

    fn counts(&self, word: &str) -> bool {
        let is_trivial =
            || StopList::is_lone_character(word) && !self.has_tokens && !self.is_kept(word);
        !self.stop_list.contains(&self.spelling(word)) && !is_trivial()
    }

    fn is_kept(&self, word: &str) -> bool {
        !self.keep.is_empty() && self.keep.contains(&self.spelling(word).into_owned())
    }

    /// A word as the settings spell it. A caller's own tokens keep their case, so they are folded here.
    fn spelling<'a>(&self, word: &'a str) -> Cow<'a, str> {
        if self.has_tokens { normalize(word).into() } else { word.into() }
    }

    /// The id of a word that the settings name.
    pub(crate) fn named(&self, word: &str) -> Option<WordId> {
        self.id(word).or_else(|| self.find(&self.vocabulary, word))
    }

    /// The id that such a word has among `words`.
    pub(crate) fn find(&self, words: &Vocabulary, word: &str) -> Option<WordId> {
        let respelt = || Some(words.iter().position(|own| self.spelling(own) == word)? as WordId);
        words.id(word).or_else(respelt)
    }
}

pub(crate) fn stemmer(language: &str) -> Result<Stemmer, Error> {
    Stemmer::for_language(language).ok_or_else(|| Error::Inapplicable {
        name: "stem",
        context: format!(
            "the language {language:?}, only to {}",
            Stemmer::languages().collect::<Vec<_>>().join(", ")
        ),
    })
}

fn detect_language(counted: &CorpusBuilder) -> Result<&'static str, Error> {
    let frequencies = document_frequencies(counted.corpus())?;
    let count_of = |word: &str| {
        counted.vocabulary().id(word).map_or(0, |id| u64::from(frequencies[id as usize]))
    };
    let total = frequencies.iter().copied().map(u64::from).sum();
    Ok(StopList::detect_language(count_of, total).unwrap_or("en"))
}
