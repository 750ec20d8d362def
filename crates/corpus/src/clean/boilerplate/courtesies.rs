//! Greetings and sign-offs, which are known beforehand, and the names that go with them.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::words::{Gap, Shape, Word, digest_of, gap_before, pieces, split};
use crate::digest::Digest;

const MOST_PHRASE_WORDS: usize = 5;
const SURE_SIGN_OFF_WORDS: usize = 2;
/// The most words of whom a greeting is for.
const MOST_ADDRESSEE_WORDS: usize = 4;
/// The most words of a person's name, and of one with a job title and a firm.
pub(super) const MOST_NAME_WORDS: usize = 3;
const MOST_SIGNATURE_WORDS: usize = 14;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Greeting,
    BareGreeting,
    SignOff,
    SureSignOff,
    BareSignOff,
    NameLabel,
    /// The first words of a longer phrase.
    Start,
}

#[derive(Default)]
struct Lists {
    phrases: HashMap<Digest, Role>,
    addressees: Vec<Digest>,
    titles: Vec<Digest>,
    connectors: Vec<Digest>,
}

static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    let mut lists = Lists::default();
    let lines = include_str!("courtesies.txt").lines().filter(|line| !line.starts_with('#'));
    for (key, phrases) in lines.filter_map(|line| line.split_once(':')) {
        phrases.split(',').for_each(|phrase| lists.add(key, &split(phrase)));
    }
    lists
});

impl Lists {
    fn add(&mut self, key: &str, phrase: &[Word]) {
        let role = match key {
            "greeting" => Role::Greeting,
            "bare-greeting" => Role::BareGreeting,
            "sign-off" => Role::SignOff,
            "sure-sign-off" => Role::SureSignOff,
            "bare-sign-off" => Role::BareSignOff,
            "name-label" => Role::NameLabel,
            "addressee" => return self.addressees.push(phrase[0].exact),
            "title" => return self.titles.push(phrase[0].exact),
            "connector" => return self.connectors.push(phrase[0].exact),
            _ => unreachable!("courtesies.txt has the unknown key {key}"),
        };
        for length in 1..phrase.len() {
            self.phrases.entry(digest_of(&phrase[..length])).or_insert(Role::Start);
        }
        self.phrases.insert(digest_of(phrase), role);
    }

    /// The longest phrase that begins at `start`, and where it ends.
    fn phrase_at(&self, words: &[Word], start: usize) -> Option<(Role, usize)> {
        let mut digest = Digest::EMPTY;
        let mut longest = None;
        for (index, word) in words.iter().enumerate().skip(start).take(MOST_PHRASE_WORDS) {
            digest = digest.then(word.digest());
            match self.phrases.get(&digest) {
                None => break,
                Some(Role::Start) => {}
                Some(&role) => longest = Some((role, index + 1)),
            }
        }
        longest
    }
}

/// A greeting, a sign-off, or the label of a name in a form.
pub(super) struct Courtesy {
    pub(super) phrase: Range<usize>,
    /// Where the names after it end.
    pub(super) end: usize,
}

/// The courtesies among `words`, in order.
pub(super) fn find(words: &[Word]) -> Vec<Courtesy> {
    let lists = &*LISTS;
    let mut found: Vec<Courtesy> = Vec::new();
    let mut has_own_words = false;
    for (start, word) in words.iter().enumerate() {
        if found.last().is_some_and(|last| start < last.end) {
            continue;
        }
        let phrase = if word.gap > Gap::Space || word.has_capital() {
            lists.phrase_at(words, start)
        } else if gap_before(words, start + SURE_SIGN_OFF_WORDS) > Gap::Space {
            lists.phrase_at(words, start).filter(|&(role, _)| role == Role::SureSignOff)
        } else {
            None
        };
        match phrase.and_then(|(role, end)| courtesy(words, role, start..end, has_own_words)) {
            Some(courtesy) => found.push(courtesy),
            None => has_own_words = true,
        }
    }
    found
}

fn courtesy(
    words: &[Word],
    role: Role,
    phrase: Range<usize>,
    follows_text: bool,
) -> Option<Courtesy> {
    let opens_piece = words[phrase.start].gap >= Gap::Sentence;
    let end = match role {
        Role::Greeting => {
            let end = end_of_greeting(words, phrase.end)?;
            // Inside a sentence, "Hello World." is no greeting.
            let is_set_off = end < words.len() && matches!(words[end].gap, Gap::Comma | Gap::Line);
            (opens_piece || is_set_off).then_some(end)?
        }
        Role::BareGreeting | Role::NameLabel | Role::BareSignOff if !opens_piece => return None,
        Role::BareGreeting => {
            end_of_greeting(words, phrase.end).filter(|&end| gap_before(words, end) == Gap::Line)?
        }
        Role::NameLabel => end_of_labelled_name(words, phrase.end)?,
        Role::BareSignOff if !matches!(gap_before(words, phrase.end), Gap::Comma | Gap::Line) => {
            return None;
        }
        Role::SureSignOff if follows_text => end_of_sure_signature(words, phrase.end)?,
        _ if follows_text => end_of_signature(words, phrase.end)?,
        _ => return None,
    };
    Some(Courtesy { phrase, end })
}

/// Where whom a greeting is for ends, if punctuation closes it.
fn end_of_greeting(words: &[Word], start: usize) -> Option<usize> {
    for end in start..=words.len().min(start + MOST_ADDRESSEE_WORDS) {
        let addressees = &words[start..end];
        let follows_title =
            addressees.last().is_some_and(|last| LISTS.titles.contains(&last.exact));
        if gap_before(words, end) > Gap::Space && !follows_title {
            let is_listed =
                |word: &Digest| LISTS.addressees.contains(word) || LISTS.connectors.contains(word);
            let is_addressee = |word: &Word| word.has_capital() || is_listed(&word.exact);
            let is_lone_name = addressees.len() == 1 && gap_before(words, end) != Gap::Sentence;
            let has_message = end < words.len();
            return (has_message && (is_lone_name || addressees.iter().all(is_addressee)))
                .then_some(end);
        }
    }
    None
}

/// Where the name after a label and its colon ends.
fn end_of_labelled_name(words: &[Word], start: usize) -> Option<usize> {
    let rest = &words[start..words.len().min(start + MOST_ADDRESSEE_WORDS + 1)];
    let name = &rest[pieces(rest).next()?];
    let is_name = name.len() <= MOST_ADDRESSEE_WORDS && is_name_like(name);
    (name[0].gap == Gap::Sentence && is_name).then_some(start + name.len())
}

/// Where the names after a sign-off end, or `None` if a sentence goes on, as in "Thanks for nothing".
fn end_of_signature(words: &[Word], start: usize) -> Option<usize> {
    let gap = gap_before(words, start);
    let rest = &words[start..];
    // After a full stop, more than a name is likelier to be a headline.
    let longest = if gap == Gap::Sentence { MOST_NAME_WORDS } else { MOST_SIGNATURE_WORDS };
    let mut names = 0;
    for length in 1..=rest.len().min(longest) {
        if gap_before(rest, length) > Gap::Space && is_name_like(&rest[..length]) {
            names = length;
        }
    }
    // Some sign in lower case, or in a script that has no case.
    let first_line =
        rest.iter().skip(1).take(MOST_NAME_WORDS).position(|word| word.gap == Gap::Line);
    let first_line = first_line.map_or(rest.len(), |further| further + 1);
    let most_words = match gap {
        Gap::Line => MOST_NAME_WORDS - 1,
        Gap::Comma => 1,
        Gap::Space | Gap::Sentence => 0,
    };
    if names == 0 && first_line <= most_words {
        names = first_line;
    }
    (names > 0 || gap > Gap::Space).then_some(start + names)
}

/// The same, but after a comma it takes in the rest of a short sentence.
fn end_of_sure_signature(words: &[Word], start: usize) -> Option<usize> {
    let end = end_of_signature(words, start)?;
    let rest = &words[start..words.len().min(start + MOST_SIGNATURE_WORDS + 1)];
    let sentence = pieces(rest).next().unwrap_or_default().len();
    let is_signature = gap_before(words, start) == Gap::Comma && sentence <= MOST_SIGNATURE_WORDS;
    Some(if is_signature { end.max(start + sentence) } else { end })
}

/// Whether `words` look like the name of a person, a job or a firm, or like a number.
pub(super) fn is_name_like(words: &[Word]) -> bool {
    let fits = |word: &Word| word.shape != Shape::Lower || LISTS.connectors.contains(&word.exact);
    let shouted = words.iter().filter(|word| word.shape == Shape::Upper).count();
    let begins_well = words.first().is_some_and(|first| first.shape != Shape::Lower);
    begins_well
        && words.len() <= MOST_SIGNATURE_WORDS
        && shouted < MOST_NAME_WORDS
        && words.iter().all(fits)
}
