//! The settings that are lists of words.

use tersely_corpus::text::StopList;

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

    /// Keeps these words, whatever the stop words and frequency bounds say.
    pub fn keep(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.keep.extend(owned(words));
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
            let split: StopList = words.iter().collect();
            *words = owned(split.iter());
        }
        if let Some(StopWords::List(list)) = &mut self.stop_words {
            // One that came through serde is as it was typed.
            *list = list.iter().collect();
        }
    }
}

fn owned(words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    words.into_iter().map(|word| word.as_ref().to_owned()).collect()
}
