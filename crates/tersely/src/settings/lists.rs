//! The settings that are lists of words.

use std::collections::BTreeSet;

use tersely_corpus::Tokenizer;
use tersely_corpus::text::{StopList, WordTokenizer, normalize};

use super::choices::StopWords;
use super::declare::SeedTopic;
use super::table::Builder;

impl Builder {
    /// Leaves out these words as well as the stop words. Like [kept](Self::keep) and
    /// [seed words](Self::seed_words), they are split as a text is, so `Wi-Fi` names `wi` and `fi`.
    pub fn ignore(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.ignore.extend(owned(words));
        self
    }

    /// Keeps these words, whatever the stop words and frequency bounds say. An emoji or a handle
    /// is a word only if it is kept.
    pub fn keep(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.keep.extend(owned(words));
        self
    }

    /// Sets apart the rows that are one of these texts, as well as the built-in non-answers such as `n/a`.
    pub fn non_answers(mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.non_answers.extend(owned(texts));
        self
    }

    /// Adds a topic that you expect, known by a few words. It comes out under this name, and counts
    /// among the [topics](Self::topics). The words are kept, whatever the stop words say.
    pub fn seed_words(
        mut self,
        name: impl Into<String>,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        self.seeds.push(SeedTopic { name: name.into(), words: owned(words) });
        self
    }

    /// The words that no stop list or frequency bound may drop.
    pub(super) fn kept_words(&self) -> Vec<String> {
        let seed_words = self.seeds.iter().flat_map(|seed| &seed.words);
        self.keep.iter().chain(seed_words).cloned().collect()
    }

    /// Spells every listed word as the tokeniser would find it in a text.
    pub(super) fn split_listed_words(&mut self) {
        let seeds = self.seeds.iter_mut().map(|seed| &mut seed.words);
        for words in seeds.chain([&mut self.ignore, &mut self.keep]) {
            *words = split(words);
        }
        if let Some(StopWords::List(list)) = &mut self.stop_words {
            // One that came through serde is as it was typed.
            let mut whole: StopList = list.iter().filter(|word| word.is_ascii()).collect();
            // Splitting again could cut a word of a built-in list into others.
            for word in list.iter().filter(|word| !word.is_ascii()) {
                whole.insert(normalize(word));
            }
            *list = whole;
        }
    }
}

/// The words of `entries`. An entry that has none stays as it is, so that the user hears if no text has it.
fn split(entries: &[String]) -> Vec<String> {
    let mut words = BTreeSet::new();
    for entry in entries.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty()) {
        let mut parts = Vec::new();
        WordTokenizer::new().symbols(true).tokenize(entry, &mut |part| parts.push(part.to_owned()));
        if parts.is_empty() {
            parts.push(normalize(entry));
        }
        words.extend(parts);
    }
    words.into_iter().collect()
}

fn owned(words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    words.into_iter().map(|word| word.as_ref().to_owned()).collect()
}
