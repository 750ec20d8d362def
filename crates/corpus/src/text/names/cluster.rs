//! The names that would suit one cluster.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;

use super::texts::{Kind, Text, Texts};
use crate::text::scripts::is_unspaced;

const MOST_WORDS: usize = 5;
/// A name is no private remark if this many distinct texts share each of its parts.
const LEAST_TEXTS: usize = 2;
/// A phrase's score is multiplied by this power of its share of the texts, and by this for each word.
const SHARE_POWER: f64 = 0.2;
const FOR_EACH_WORD: f64 = 0.95;
/// A lone word scores this share of what it would as a phrase.
const FOR_LONE_WORD: f64 = 0.4;
/// A phrase, and each of up to so many words that follow it, has at least this share of the highest worth of a word.
const MOST_ADDED: usize = 2;
const TELLING_SHARE: f64 = 0.25;
/// Phrases are looked for in at most this many texts, and spelt as in at most this many places. A rarer one would make a poor name.
const MOST_TEXTS: usize = 500;
const MOST_PLACES: usize = 40;
/// The phrases that are kept, in case the better ones are taken.
const CANDIDATES: usize = 12;

/// A name, with the keys of its words in order.
pub(super) struct Candidate {
    pub(super) name: String,
    pub(super) keys: Vec<usize>,
}

/// The best phrases of a cluster. Mostly the first is free, so the others are not spelt until they are needed.
pub(super) struct Shortlist<'a> {
    cluster: Cluster<'a>,
    /// The score and the places of each, the best first.
    phrases: Vec<(f64, Vec<Place>)>,
    /// The keys and the spelling of what is worth adding to a phrase, the best first.
    additions: Vec<(Vec<usize>, String)>,
}

impl Shortlist<'_> {
    pub(super) fn best_score(&self) -> f64 {
        self.phrases.first().map_or(0.0, |&(score, _)| score)
    }

    /// Its names, the best first.
    pub(super) fn candidates(&self) -> impl Iterator<Item = Candidate> {
        self.phrases.iter().map(|(_, places)| self.candidate(places))
    }

    fn candidate(&self, places: &[Place]) -> Candidate {
        let mut keys = self.cluster.keys(&places[0]);
        let mut added = Vec::new();
        for (own_keys, spelling) in &self.additions {
            if added.len() < MOST_ADDED && own_keys.iter().all(|key| !keys.contains(key)) {
                keys.extend(own_keys);
                added.push(spelling.as_str());
            }
        }
        keys.sort_unstable();
        Candidate { name: joined(self.cluster.spelling(places), &added), keys }
    }
}

/// Where a phrase stands: in which text, and as which of its tokens.
type Place = (usize, Range<usize>);

/// The distinct texts of one cluster.
pub(super) struct Cluster<'a> {
    /// All of them, or an even sample.
    texts: Vec<&'a Text<'a>>,
    /// For each key that several of them hold, how much more of them do than of the other texts, times the root of
    /// the share of its texts that lie here.
    worths: HashMap<usize, f64>,
    highest_worth: f64,
}

impl<'a> Cluster<'a> {
    pub(super) fn new(texts: &[&'a Text<'a>], all: &Texts<'_>) -> Self {
        let mut holders = HashMap::<usize, usize>::default();
        for &key in texts.iter().flat_map(|text| &text.keys) {
            *holders.entry(key).or_default() += 1;
        }
        let others = all.distinct.saturating_sub(texts.len()).max(1) as f64;
        let mut worths = HashMap::default();
        for (key, count) in holders.into_iter().filter(|&(_, count)| count >= LEAST_TEXTS) {
            let (here, everywhere) = (count as f64, f64::from(all.frequencies[key]));
            let lead = here / texts.len() as f64 - (everywhere - here) / others;
            worths.insert(key, lead.max(0.0) * (here / everywhere).sqrt());
        }
        let highest_worth = worths.values().copied().fold(0.0, f64::max);
        let texts = evenly(texts, MOST_TEXTS).copied().collect();
        Self { texts, worths, highest_worth }
    }

    pub(super) fn into_shortlist(self) -> Shortlist<'a> {
        let phrases = self.phrases();
        let mut ranked: Vec<(f64, &str)> =
            phrases.iter().map(|(&phrase, places)| (self.score(places), phrase)).collect();
        ranked.sort_by(|first, second| second.0.total_cmp(&first.0).then(first.1.cmp(second.1)));

        let best = ranked.into_iter().take(CANDIDATES);
        Shortlist {
            phrases: best.map(|(score, phrase)| (score, phrases[phrase].clone())).collect(),
            additions: self.additions(&phrases),
            cluster: self,
        }
    }

    /// The phrases and lone words that several texts share and that are worth naming, each with a place in each text.
    fn phrases(&self) -> HashMap<&'a str, Vec<Place>> {
        let mut phrases = HashMap::<&str, Vec<Place>>::default();
        let least = TELLING_SHARE * self.highest_worth;
        for (number, text) in self.texts.iter().enumerate() {
            for start in 0..text.tokens.len() {
                self.runs_from(text, start, least, |run| {
                    let places = phrases.entry(text.phrase(run.clone())).or_default();
                    if places.last().is_none_or(|(last, _)| *last != number) {
                        places.push((number, run));
                    }
                });
            }
        }
        phrases.retain(|_, places| places.len() >= LEAST_TEXTS);
        phrases
    }

    /// Calls `found` with each run of tokens from `start` that may be a phrase, and whose words have the `least` worth.
    fn runs_from(
        &self,
        text: &Text<'_>,
        start: usize,
        least: f64,
        mut found: impl FnMut(Range<usize>),
    ) {
        let mut worth = 0.0;
        for (at, token) in text.tokens.iter().enumerate().skip(start).take(MOST_WORDS) {
            let own = match token.kind.key() {
                Some(key) => self.worths.get(&key).copied(),
                None => (token.kind == Kind::Filler).then_some(0.0),
            };
            let Some(own) = own else { break };
            // What every cluster says may only stand between other words. A number says nothing until a word says what it counts.
            let fits_here =
                if at == start { own > 0.0 && !text.is_of_number(at) } else { token.runs_on };
            if !fits_here {
                break;
            }
            worth += own;
            if matches!(token.kind, Kind::Content { .. }) && own > 0.0 && worth >= least {
                found(start..at + 1);
            }
        }
    }

    fn score(&self, places: &[Place]) -> f64 {
        let worth: f64 = self.keys(&places[0]).iter().map(|key| self.worths[key]).sum();
        let share = places.len() as f64 / self.texts.len() as f64;
        let words = places[0].1.len();
        let for_length = if words == 1 { FOR_LONE_WORD } else { FOR_EACH_WORD.powi(words as i32) };
        worth * share.powf(SHARE_POWER) * for_length * self.wholeness(places).sqrt()
    }

    /// How often a phrase stands whole: it is the less so, the more often a content word runs into either end.
    fn wholeness(&self, places: &[Place]) -> f64 {
        let mut cut_ends = 0;
        for (number, run) in places {
            let tokens = &self.texts[*number].tokens;
            let is_content = |at: usize| matches!(tokens[at].kind, Kind::Content { .. });
            cut_ends += usize::from(tokens[run.start].runs_on && is_content(run.start - 1));
            cut_ends += usize::from(
                tokens.get(run.end).is_some_and(|next| next.runs_on) && is_content(run.end),
            );
        }
        1.0 - cut_ends as f64 / (2 * places.len() + 1) as f64
    }

    /// The keys and the spelling of the telling words among `phrases`, the best first.
    fn additions(&self, phrases: &HashMap<&str, Vec<Place>>) -> Vec<(Vec<usize>, String)> {
        struct Word<'a> {
            text: &'a str,
            places: &'a [Place],
            worth: f64,
        }
        let mut words = Vec::new();
        for (&text, places) in phrases {
            let (_, tokens) = &places[0];
            if is_one_word(text, tokens.len()) {
                words.push(Word { text, places, worth: self.worth_as_word(places) });
            }
        }
        words.retain(|word| word.worth >= TELLING_SHARE * self.highest_worth);
        words.sort_by(|first, second| {
            let by_worth = second.worth.total_cmp(&first.worth);
            let by_texts = second.places.len().cmp(&first.places.len());
            by_worth.then(by_texts).then(first.text.cmp(second.text))
        });
        words.iter().map(|word| (self.keys(&word.places[0]), self.spelling(word.places))).collect()
    }

    /// That of its weakest key. A pair of characters is worth no more than its share of the texts.
    fn worth_as_word(&self, places: &[Place]) -> f64 {
        let (_, tokens) = &places[0];
        let share = places.len() as f64 / self.texts.len() as f64;
        let most = if tokens.len() > 1 { share } else { f64::MAX };
        let worths = self.keys(&places[0]).into_iter().map(|key| self.worths[&key]);
        worths.fold(most, f64::min)
    }

    /// The keys of a phrase, each once.
    fn keys(&self, (number, run): &Place) -> Vec<usize> {
        let tokens = &self.texts[*number].tokens[run.clone()];
        let mut keys: Vec<usize> = tokens.iter().filter_map(|token| token.kind.key()).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// The commonest spelling of a phrase. Of equals it is the last in order, which has the fewest capitals.
    fn spelling(&self, places: &[Place]) -> String {
        let mut counts = BTreeMap::<String, usize>::new();
        for (number, run) in evenly(places, MOST_PLACES) {
            // The opening of a text does not show whether its first word has a capital.
            let votes = if run.start == 0 { 1 } else { 2 };
            *counts.entry(self.texts[*number].spelling(run.clone())).or_default() += votes;
        }
        counts
            .into_iter()
            .max_by_key(|(_, count)| *count)
            .map(|(spelling, _)| spelling)
            .unwrap_or_default()
    }
}

/// A lone Chinese character is rarely a word to its readers, so a pair of them stands in for it.
fn is_one_word(phrase: &str, tokens: usize) -> bool {
    match phrase.chars().count() {
        1 => !phrase.starts_with(is_unspaced),
        2 if phrase.chars().all(is_unspaced) => true,
        _ => tokens == 1,
    }
}

/// At most so many of the `items`, evenly spaced.
fn evenly<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |place| &items[place * items.len() / count])
}

/// As `card payment: declined, refused`, with the marks of a script that has no spaces if it is in one.
fn joined(phrase: String, added: &[&str]) -> String {
    let has_no_spaces =
        added.iter().copied().chain([&*phrase]).any(|part| part.contains(is_unspaced));
    match added {
        [] => phrase,
        _ if has_no_spaces => format!("{phrase}：{}", added.join("、")),
        _ => format!("{phrase}: {}", added.join(", ")),
    }
}
