//! Names for clusters of texts, from phrases that the texts share.

mod cluster;
mod privacy;
mod texts;

use foldhash::HashSet;
use rayon::prelude::*;

use super::{Stemmer, StopList, WordTokenizer, word_key};
use cluster::{Candidate, Cluster};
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
    /// The keys of each name that it gave, and those names and the reserved ones in lower case.
    taken_keys: HashSet<Vec<usize>>,
    taken_names: HashSet<String>,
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
        Self { texts, taken_keys: HashSet::default(), taken_names: HashSet::default() }
    }

    /// Whether `word` is an address, a handle or a long number, and so stands in no name.
    pub fn is_private(word: &str) -> bool {
        privacy::is_private(word)
    }

    /// Gives no cluster this `name`, in any case.
    pub fn reserve(&mut self, name: &str) {
        self.taken_names.insert(name.to_lowercase());
    }

    /// A name for each cluster, which lists the positions of its texts; one beyond the last text is skipped. A cluster
    /// gets none if no two of its texts share a word, or all its names are taken.
    pub fn names(&mut self, clusters: &[impl AsRef<[usize]> + Sync]) -> Vec<Option<String>> {
        let of_cluster = |positions: &[usize]| {
            let texts = positions.iter().filter_map(|&position| self.texts.texts.get(position));
            let distinct: Vec<&Text<'_>> = texts.filter(|text| !text.is_copy).collect();
            Cluster::new(&distinct, &self.texts).candidates()
        };
        let mut candidates: Vec<(usize, Vec<Candidate>)> =
            clusters.par_iter().map(|cluster| of_cluster(cluster.as_ref())).enumerate().collect();

        // A name that two clusters want goes to the one that it suits better.
        let claim = |own: &[Candidate]| own.first().map_or(0.0, |best| best.score);
        candidates.sort_by(|(_, first), (_, second)| claim(second).total_cmp(&claim(first)));
        let mut names = vec![None; clusters.len()];
        for (cluster, own) in candidates {
            names[cluster] = self.take_first_free(own);
        }
        names
    }

    fn take_first_free(&mut self, candidates: Vec<Candidate>) -> Option<String> {
        let is_free = |candidate: &Candidate| {
            !self.taken_keys.contains(&candidate.keys)
                && !self.taken_names.contains(&candidate.name.to_lowercase())
        };
        let Candidate { name, keys, .. } = candidates.into_iter().find(is_free)?;
        self.taken_keys.insert(keys);
        self.reserve(&name);
        Some(name)
    }
}
