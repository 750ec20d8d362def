//! Which words of a text count, and which are forms of one.

use std::borrow::Cow;

use foldhash::HashMap;
use tersely_corpus::clean::Cleaner;
use tersely_corpus::text::{Stemmer, StopList, WordTokenizer, normalize, word_key};
use tersely_corpus::{Vocabulary, WordId};

use super::splitter::Splitter;

/// Marks the key of a word that must not be joined with its other forms.
const UNSTEMMED: char = '=';

/// What a model saves about words.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SavedRules {
    pub(crate) version: u32,
    /// The name of the caller's own analyzer, if the fit had one.
    pub(crate) analyzer: Option<String>,
    /// Whether the words were a caller's own tokens, which keep their case and may be lone characters.
    pub(crate) has_tokens: bool,
    /// The languages whose stop lists were picked automatically, the main one first.
    pub(crate) languages: Vec<String>,
    pub(crate) stop_list: StopList,
    pub(crate) negations: StopList,
    /// Words that count whatever else they are.
    pub(crate) keep: Vec<String>,
    pub(crate) stemmer: Option<Stemmer>,
}

/// How much a word counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum WordKind {
    /// A stop word or a lone character.
    Dropped,
    /// It counts, but gives no row a topic on its own.
    Negation,
    Ordinary,
    /// No bound drops it.
    Kept,
}

/// How a model reads a text, the same way in its fit and ever after.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TextRules {
    saved: SavedRules,
    pub(crate) splitter: Splitter,
    /// The listed words, under their [folded](Self::folded) spelling.
    kinds: HashMap<String, WordKind>,
    /// Kept words that share a stem. A user who names both means two words.
    unstemmed: Vec<String>,
}

impl TextRules {
    pub(crate) fn new(saved: SavedRules, cleaner: Cleaner) -> Self {
        let cleaner = cleaner.with_kept_handles(saved.keep.clone());
        let splitter = Splitter::new(saved.version, cleaner, &saved.keep);
        let mut rules = Self { saved, splitter, kinds: HashMap::default(), unstemmed: Vec::new() };
        rules.kinds = rules.listed_kinds();
        rules.unstemmed = rules.kept_forms_of_one_stem();
        rules
    }

    pub(crate) fn saved(&self) -> &SavedRules {
        &self.saved
    }

    /// Leaves out every form that the `ignored` words have among `words`.
    pub(crate) fn ignore_forms(&mut self, ignored: &[String], words: &Vocabulary) {
        if self.saved.stemmer.is_none() || ignored.is_empty() {
            return;
        }
        let keys: Vec<_> = ignored.iter().map(|word| self.key(word)).collect();
        let is_form = |word: &&str| keys.contains(&self.key(word)) && !self.is_kept(word);
        let forms: Vec<_> = words.iter().filter(is_form).map(|word| self.folded(word)).collect();
        for form in forms {
            self.saved.stop_list.insert(form);
        }
        self.kinds = self.listed_kinds();
    }

    #[inline]
    pub(crate) fn kind(&self, word: &str) -> WordKind {
        let listed = self.kinds.get(&*self.folded(word)).copied();
        let is_lone = !self.saved.has_tokens && StopList::is_lone_character(word);
        match listed {
            Some(WordKind::Kept) => WordKind::Kept,
            _ if is_lone => WordKind::Dropped,
            listed => listed.unwrap_or(WordKind::Ordinary),
        }
    }

    /// Whether a word is more than a stop word or a lone character.
    pub(crate) fn counts(&self, word: &str) -> bool {
        self.kind(word) != WordKind::Dropped
    }

    pub(crate) fn is_kept(&self, word: &str) -> bool {
        !self.saved.keep.is_empty() && self.kind(word) == WordKind::Kept
    }

    /// Whether different words can have one [key](Self::key).
    pub(crate) fn joins_forms(&self) -> bool {
        self.saved.stemmer.is_some() || self.keeps_spellings()
    }

    /// What the forms of a word have in common: their stem, or their spelling evened out.
    pub(crate) fn key<'a>(&self, word: &'a str) -> Cow<'a, str> {
        if !self.unstemmed.is_empty() {
            let folded = self.folded(word);
            if self.unstemmed.iter().any(|kept| *kept == folded) {
                return format!("{folded}{UNSTEMMED}").into();
            }
        }
        match self.saved.stemmer {
            stemmer if self.keeps_spellings() => word_key(word, stemmer),
            Some(stemmer) => stemmer.stem(word),
            None => word.into(),
        }
    }

    /// The id among `words` of a word that the settings name, or else of another form of it.
    pub(crate) fn find(&self, words: &Vocabulary, word: &str) -> Option<WordId> {
        let (folded, key) = (self.folded(word), self.key(word));
        let is_form = |own: &str| self.folded(own) == folded || self.key(own) == key;
        words.id(word).or_else(|| Some(words.iter().position(is_form)? as WordId))
    }

    fn keeps_spellings(&self) -> bool {
        self.saved.version > 1 && !self.saved.has_tokens
    }

    /// A word as the lists know it.
    #[inline]
    fn folded<'a>(&self, word: &'a str) -> Cow<'a, str> {
        match (self.saved.has_tokens, self.saved.version) {
            (false, 1) => word.into(),
            (false, _) => word_key(word, None),
            (true, 1) => WordTokenizer::first_version().normalize(word).into(),
            (true, _) => normalize(word).into(),
        }
    }

    fn listed_kinds(&self) -> HashMap<String, WordKind> {
        let SavedRules { negations, stop_list, keep, .. } = &self.saved;
        let negations = negations.iter().map(|word| (word, WordKind::Negation));
        let dropped = stop_list.iter().map(|word| (word, WordKind::Dropped));
        let kept = keep.iter().map(|word| (word.as_str(), WordKind::Kept));
        // A later list overrules an earlier one.
        let listed = negations.chain(dropped).chain(kept);
        let entry = |word: &str| {
            if self.keeps_spellings() { self.folded(word).into() } else { word.into() }
        };
        listed.map(|(word, kind)| (entry(word), kind)).collect()
    }

    fn kept_forms_of_one_stem(&self) -> Vec<String> {
        if !self.keeps_spellings() {
            return Vec::new();
        }
        let mut by_key: HashMap<_, Vec<String>> = HashMap::default();
        for word in &self.saved.keep {
            by_key.entry(self.key(word)).or_default().push(self.folded(word).into_owned());
        }
        let differ = |forms: &Vec<String>| forms.iter().any(|form| *form != forms[0]);
        let mut forms: Vec<String> = by_key.into_values().filter(differ).flatten().collect();
        forms.sort();
        forms
    }
}
