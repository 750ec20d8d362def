//! Telling the languages of a corpus by their stop words.

use std::sync::LazyLock;

use foldhash::HashMap;
use rayon::prelude::*;

use super::language::Language;
use super::{StopList, word_key};
use crate::documents::bags;
use crate::{Bag, Documents, Error, Vocabulary, document_frequencies};

/// The share of words that the main language's list must cover.
const LEAST_COVERAGE: f64 = 0.04;
/// Other than English, it must also cover this many distinct words. `OS` and `DOS` make no text Portuguese.
const LEAST_DISTINCT_WORDS: usize = 4;
/// A further language must be the likeliest in this share of the documents, and in this many.
const LEAST_SHARE: f64 = 0.03;
const LEAST_DOCUMENTS: u32 = 3;
/// Those documents must hold this many of its stop words that the languages before it lack.
const LEAST_OWN_WORDS: usize = 4;
/// Without stop words, English needs this many pairs such as `print` and `printing`.
const LEAST_ENGLISH_PAIRS: usize = 20;
/// Each ending must also make this share of the words. Text whose plurals are gone was normalised
/// before, and a stemmer would only harm it.
const ENGLISH_ENDINGS: [(&str, f64); 2] = [("ing", 0.005), ("s", 0.05)];

/// A bit for each language of [`LISTS`].
type LanguageSet = u64;

/// The languages that can be detected, with the words that give each away.
static LISTS: LazyLock<Vec<(&str, Vec<String>)>> = LazyLock::new(|| {
    let detected = Language::all().par_iter().filter(|language| language.name.is_some());
    detected.map(|language| (language.code, telling_words(language.code))).collect()
});

fn telling_words(code: &str) -> Vec<String> {
    let (list, negations) = (StopList::for_language(code), StopList::negations(code));
    let words = list.iter().flat_map(StopList::iter).chain(negations.iter());
    words.filter(|word| !StopList::is_lone_character(word)).map(str::to_owned).collect()
}

/// The language that covers most of `total` words, given how often each occurs.
pub(super) fn main_language(count_of: &dyn Fn(&str) -> u64, total: u64) -> Option<&'static str> {
    let coverage = |code: &str, words: &[String]| {
        let counts: Vec<u64> =
            words.iter().map(|word| count_of(word)).filter(|&count| count > 0).collect();
        if counts.len() < LEAST_DISTINCT_WORDS && code != "en" {
            return 0;
        }
        // One frequent word, such as "die" or "chat", is no sign of a language.
        counts.iter().sum::<u64>() - counts.iter().max().unwrap_or(&0)
    };
    // English comes first among equals, as its short words are in many other lists.
    let scored = LISTS.iter().map(|(code, words)| (coverage(code, words), *code == "en", *code));
    let (covered, _, code) = scored.max()?;
    (covered as f64 > LEAST_COVERAGE * total as f64).then_some(code)
}

/// Whether many of `words` are another with an English ending.
fn has_english_endings(words: &Vocabulary) -> bool {
    ENGLISH_ENDINGS.iter().all(|&(ending, least_share)| {
        let bare = words.iter().filter_map(|word| word.strip_suffix(ending));
        let pairs = bare.filter(|bare| words.id(bare).is_some()).count();
        pairs >= LEAST_ENGLISH_PAIRS && pairs as f64 >= least_share * words.len() as f64
    })
}

/// The languages of a corpus, and the stop words that suit it.
///
/// ```
/// use tersely_corpus::CorpusBuilder;
/// use tersely_corpus::text::{Languages, WordTokenizer};
///
/// let mut builder = CorpusBuilder::new();
/// builder.add_texts(&["Wo ist mein Paket?", "Die Karte ist nicht da"], &WordTokenizer::new())?;
/// let languages = Languages::detect(builder.corpus(), builder.vocabulary())?;
/// assert_eq!(languages.codes(), ["de"]);
/// assert!(languages.stop_list().contains("ist"));
/// # Ok::<(), tersely_corpus::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Languages {
    codes: Vec<&'static str>,
    /// Stop words of one language that the corpus mostly uses as words of another, such as `car`.
    spared: Vec<String>,
}

impl Languages {
    /// Finds the languages of `documents`, whose words `vocabulary` names. Text with few stop words,
    /// such as search queries, has none, unless its endings show that it is English.
    ///
    /// # Errors
    /// If `documents` breaks its contract.
    pub fn detect(documents: &dyn Documents, vocabulary: &Vocabulary) -> Result<Self, Error> {
        let frequencies = document_frequencies(documents)?;
        let evidence = Evidence::new(vocabulary, &frequencies);
        let total = frequencies.iter().copied().map(u64::from).sum();
        let Some(main) = main_language(&|word| evidence.frequency(word), total) else {
            let codes = Vec::from_iter(has_english_endings(vocabulary).then_some("en"));
            return Ok(Self { codes, spared: Vec::new() });
        };
        let main = LISTS.iter().position(|&(code, _)| code == main).unwrap_or_default();

        let votes = evidence.votes(documents, main);
        let found = evidence.supported(&votes, main, documents.document_count());
        let spared = votes.used_as_words(&evidence.listed_by, &found);
        Ok(Self {
            codes: found.iter().map(|&language| LISTS[language].0).collect(),
            spared: spared.filter_map(|word| vocabulary.word(word)).map(str::to_owned).collect(),
        })
    }

    /// Their ISO 639-1 codes, the main one first.
    pub fn codes(&self) -> &[&'static str] {
        &self.codes
    }

    /// The stop words of them all. It spares the negations of each, and a word that the corpus uses
    /// mostly in a language where it means something.
    pub fn stop_list(&self) -> StopList {
        let mut list = StopList::new();
        for own in self.codes.iter().filter_map(|code| StopList::for_language(code)) {
            list.merge(own);
        }
        for code in &self.codes {
            StopList::negations(code).iter().for_each(|word| list.remove(word));
        }
        self.spared.iter().for_each(|word| list.remove(word));
        list
    }
}

/// What the words of a corpus say about its languages.
struct Evidence {
    /// For each word of the corpus, the languages that list it.
    listed_by: Vec<LanguageSet>,
    /// For the key of each listed word, the documents that hold it.
    frequencies: HashMap<String, u64>,
}

/// The documents in which each language is the likeliest.
struct Votes {
    documents: Vec<u32>,
    /// How many of them hold each listed word, by the word and the language.
    holding: HashMap<(u32, usize), u32>,
}

impl Evidence {
    fn new(vocabulary: &Vocabulary, frequencies: &[u32]) -> Self {
        let mut lists: HashMap<_, LanguageSet> = HashMap::default();
        for (language, (_, words)) in LISTS.iter().enumerate() {
            for word in words {
                *lists.entry(word_key(word, None)).or_default() |= 1 << language;
            }
        }
        let mut evidence = Self { listed_by: Vec::new(), frequencies: HashMap::default() };
        for (word, &frequency) in vocabulary.iter().zip(frequencies) {
            let key = word_key(word, None);
            let languages = lists.get(&key).copied().unwrap_or(0);
            evidence.listed_by.push(languages);
            if languages != 0 {
                *evidence.frequencies.entry(key.into_owned()).or_default() += u64::from(frequency);
            }
        }
        evidence.listed_by.resize(frequencies.len(), 0);
        evidence
    }

    fn frequency(&self, word: &str) -> u64 {
        self.frequencies.get(&*word_key(word, None)).copied().unwrap_or(0)
    }

    fn votes(&self, documents: &dyn Documents, main: usize) -> Votes {
        // Among equals a document goes to the main language, and then to the one that covers most.
        let coverage = |words: &[String]| words.iter().map(|word| self.frequency(word)).sum();
        let mut priorities: Vec<u64> = LISTS.iter().map(|(_, words)| coverage(words)).collect();
        priorities[main] = u64::MAX;

        let mut votes = Votes { documents: vec![0; LISTS.len()], holding: HashMap::default() };
        for bag in bags(documents) {
            let Some(language) = self.likeliest(bag, main, &priorities) else { continue };
            votes.documents[language] += 1;
            for &word in bag.words {
                let languages = self.listed_by[word as usize];
                // The main language's own words in its own documents settle nothing, and are most.
                if languages != 0 && (language != main || languages & (1 << main) == 0) {
                    *votes.holding.entry((word, language)).or_default() += 1;
                }
            }
        }
        votes
    }

    /// The language that lists most words of `bag`, if any lists one.
    fn likeliest(&self, bag: Bag<'_>, main: usize, priorities: &[u64]) -> Option<usize> {
        let sets = bag.words.iter().map(|&word| self.listed_by[word as usize]);
        let mut listed = sets.filter(|&languages| languages != 0).peekable();
        listed.peek()?;
        if listed.clone().all(|languages| languages & (1 << main) != 0) {
            return Some(main);
        }
        let mut hits = [0_u32; LanguageSet::BITS as usize];
        for mut languages in listed {
            while languages != 0 {
                hits[languages.trailing_zeros() as usize] += 1;
                languages &= languages - 1;
            }
        }
        (0..priorities.len()).max_by_key(|&language| (hits[language], priorities[language]))
    }

    /// The main language, and then the others that enough of `total` documents speak for.
    fn supported(&self, votes: &Votes, main: usize, total: usize) -> Vec<usize> {
        let least = LEAST_DOCUMENTS.max((LEAST_SHARE * total as f64) as u32);
        let mut others: Vec<usize> = (0..LISTS.len()).collect();
        others.retain(|&language| language != main && votes.documents[language] >= least);
        others.sort_by_key(|&language| std::cmp::Reverse(votes.documents[language]));

        let mut found = vec![main];
        for language in others {
            let earlier = set_of(&found);
            let is_own = |&&(word, voted): &&(u32, usize)| {
                let languages = self.listed_by[word as usize];
                voted == language && languages & (1 << language) != 0 && languages & earlier == 0
            };
            if votes.holding.keys().filter(is_own).count() >= LEAST_OWN_WORDS {
                found.push(language);
            }
        }
        found
    }
}

impl Votes {
    /// The words that only further languages list, and that mostly stand in the documents of the
    /// `found` languages that do not.
    fn used_as_words(
        &self,
        listed_by: &[LanguageSet],
        found: &[usize],
    ) -> impl Iterator<Item = u32> {
        let main = 1 << found[0];
        let mut lead = std::collections::BTreeMap::<u32, i64>::new();
        for (&(word, language), &documents) in &self.holding {
            let languages = listed_by[word as usize];
            if languages & set_of(found) != 0 && languages & main == 0 && found.contains(&language)
            {
                let is_stop_word_there = languages & (1 << language) != 0;
                let sign = if is_stop_word_there { -1 } else { 1 };
                *lead.entry(word).or_default() += sign * i64::from(documents);
            }
        }
        lead.into_iter().filter(|&(_, lead)| lead > 0).map(|(word, _)| word)
    }
}

fn set_of(languages: &[usize]) -> LanguageSet {
    languages.iter().map(|language| 1 << language).sum()
}
