//! Names for clusters of texts, from phrases that the texts share.

mod cluster;
mod privacy;
mod texts;

use foldhash::HashSet;
use rayon::prelude::*;

use super::{Stemmer, StopList, WordTokenizer, word_key};
use cluster::{Candidate, Cluster, Shortlist};
use texts::{Text, Texts};

/// What a word may do in a name.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum WordRole {
    /// It says what a text is about. The forms of one word have the same string, such as their stem.
    Content(String),
    /// It may begin a phrase, but not end one.
    Negation,
    /// It may only stand between other words.
    Filler,
    /// It stands in no name.
    Barred,
}

/// Names clusters of texts, whoever made them, in any script.
///
/// A name begins with a run of up to five words that is typical of its cluster and rare in the other texts. The telling words
/// that the phrase lacks follow a colon. At least two distinct texts share each part, and none is an e-mail or web address,
/// a handle, or a number of over four digits. No two names of one `Namer` have the same words.
///
/// ```
/// use tersely_corpus::text::Namer;
///
/// let texts = ["Please reset my PIN", "How do I reset my PIN?", "The parcel is late again", "My parcel is late"];
/// let names = Namer::new(&texts, "en").names(&[vec![0, 1], vec![2, 3]]);
/// assert_eq!(names, [Some("reset my PIN".into()), Some("parcel is late".into())]);
/// ```
#[derive(Debug, Clone)]
pub struct Namer<'a> {
    texts: Texts<'a>,
    taken: Taken,
}

/// The keys of each name that was given, and those names and the reserved ones in lower case.
#[derive(Debug, Clone, Default)]
struct Taken {
    keys: HashSet<Vec<usize>>,
    names: HashSet<String>,
}

impl<'a> Namer<'a> {
    /// Reads `texts` with the stop words, negations and stemmer of `language`, as far as it has any.
    pub fn new(texts: &'a [impl AsRef<str>], language: &str) -> Self {
        let stop_list = StopList::for_language(language).unwrap_or_default();
        let (negations, stemmer) = (StopList::negations(language), Stemmer::for_language(language));
        Self::with_roles(texts, WordTokenizer::as_spelt(), |word| match word_key(word, None) {
            plain if negations.contains(&plain) => WordRole::Negation,
            plain if stop_list.contains(&plain) || StopList::is_lone_character(word) => {
                WordRole::Filler
            }
            _ => WordRole::Content(word_key(word, stemmer).into_owned()),
        })
    }

    /// Splits `texts` with `tokenizer`, and asks for the `role` of each word.
    pub fn with_roles(
        texts: &'a [impl AsRef<str>],
        tokenizer: WordTokenizer,
        role: impl Fn(&str) -> WordRole + Sync,
    ) -> Self {
        let given: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
        let texts = Texts::new(&given, tokenizer, &role);
        Self { texts, taken: Taken::default() }
    }

    /// Whether `word` is an address, a handle or a long number, and so stands in no name.
    pub fn is_private(word: &str) -> bool {
        privacy::is_private(word)
    }

    /// Gives no cluster this `name`, in any case.
    pub fn reserve(&mut self, name: &str) {
        self.taken.names.insert(name.to_lowercase());
    }

    /// A name for each cluster, which lists the positions of its texts; one beyond the last text is skipped. A cluster
    /// gets none if no two of its texts share a word, or all its names are taken.
    pub fn names(&mut self, clusters: &[impl AsRef<[usize]> + Sync]) -> Vec<Option<String>> {
        let of_cluster = |positions: &[usize]| {
            let texts = positions.iter().filter_map(|&position| self.texts.texts.get(position));
            let distinct: Vec<&Text<'_>> = texts.filter(|text| !text.is_copy).collect();
            Cluster::new(&distinct, &self.texts).into_shortlist()
        };
        let mut shortlists: Vec<(usize, Shortlist<'_>)> =
            clusters.par_iter().map(|cluster| of_cluster(cluster.as_ref())).enumerate().collect();

        // A name that two clusters want goes to the one that it suits better.
        shortlists
            .sort_by(|(_, first), (_, second)| second.best_score().total_cmp(&first.best_score()));
        let mut names = vec![None; clusters.len()];
        for (cluster, shortlist) in shortlists {
            names[cluster] = self.taken.take_first_free(shortlist.candidates());
        }
        names
    }
}

impl Taken {
    fn take_first_free(
        &mut self,
        mut candidates: impl Iterator<Item = Candidate>,
    ) -> Option<String> {
        let is_free = |candidate: &Candidate| {
            !self.keys.contains(&candidate.keys)
                && !self.names.contains(&candidate.name.to_lowercase())
        };
        let Candidate { name, keys } = candidates.find(is_free)?;
        self.keys.insert(keys);
        self.names.insert(name.to_lowercase());
        Some(name)
    }
}
