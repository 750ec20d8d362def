//! Naming the topics and groups that have just been found.

use foldhash::HashSet;
use tersely_corpus::Tokenizer;
use tersely_corpus::text::{Namer, WordRole};

use super::quoting::{Voice, voices};
use super::taxonomy::Taxonomy;
use super::topic::Topic;
use crate::base::TopicId;
use crate::dataset::Lexicon;

/// The keywords in a name that is no phrase.
const LISTED_KEYWORDS: usize = 3;
const WORDS_OF_COPIES: usize = 2;

/// The texts that names are taken from, and the positions of those of each topic and each group. One that has a name gets none.
struct Quoted<'a> {
    quotes: Vec<&'a str>,
    of_topics: Vec<Vec<usize>>,
    of_groups: Vec<Vec<usize>>,
}

impl Taxonomy {
    /// Names each topic and group that has no name, after a phrase of its `texts`, or else after its keywords.
    /// No name holds an `ignored` word.
    pub(crate) fn name_new(
        &mut self,
        texts: &[(&str, TopicId)],
        lexicon: &Lexicon,
        ignored: &[String],
    ) {
        if self.names().all(|name| !name.is_empty()) {
            return;
        }
        let Quoted { quotes, of_topics, of_groups } = self.quoted(texts);
        let barred: Vec<_> = ignored.iter().map(|word| lexicon.rules.key(word)).collect();
        let mut namer = Namer::with_roles(&quotes, lexicon.rules.splitter.tokenizer, |word| {
            let is_ignored = !barred.is_empty() && barred.contains(&lexicon.rules.key(word));
            if is_ignored { WordRole::Barred } else { role(word, lexicon) }
        });
        self.names().for_each(|name| namer.reserve(name));
        let mut taken = TakenNames::new(self.names());

        let shared =
            |positions: &[usize]| shared_words(positions.iter().map(|&at| quotes[at]), lexicon);
        for (index, phrase) in namer.names(&of_topics).into_iter().enumerate() {
            let topic = &mut self.topics[index];
            if topic.name.is_empty() {
                let phrase = phrase.filter(|phrase| speaks_for_copies(phrase, topic));
                let name = phrase
                    .or_else(|| list_for(&[topic], &topic.keywords, shared(&of_topics[index])));
                topic.name = taken.claim(name.unwrap_or_else(|| format!("topic {}", topic.id)));
            }
        }
        for (index, phrase) in namer.names(&of_groups).into_iter().enumerate() {
            let id = self.groups[index].id;
            if self.groups[index].name.is_empty() {
                let list = || {
                    list_for(&self.topics_in(id), &self.keywords_of(id), shared(&of_groups[index]))
                };
                let name = phrase.or_else(list).unwrap_or_else(|| format!("group {id}"));
                self.groups[index].name = taken.claim(name);
            }
        }
    }

    fn quoted<'a>(&self, texts: &[(&'a str, TopicId)]) -> Quoted<'a> {
        let with_index = |&(text, id): &(&'a str, TopicId)| Some((text, self.index_of(id)?));
        let (texts, topics): (Vec<&str>, Vec<usize>) = texts.iter().filter_map(with_index).unzip();
        let group_of = |topic: &Topic| topic.group.and_then(|id| self.index_of_group(id));
        let groups: Vec<Option<usize>> = self.topics.iter().map(group_of).collect();

        let mut quotes = Vec::new();
        let mut of_topics = vec![Vec::new(); self.topics.len()];
        let mut of_groups = vec![Vec::new(); self.groups.len()];
        for ((text, &topic), voice) in texts.into_iter().zip(&topics).zip(voices(&topics, &groups))
        {
            if voice == Voice::Nothing {
                continue;
            }
            if self.topics[topic].name.is_empty() {
                of_topics[topic].push(quotes.len());
            }
            if let Some(group) = groups[topic]
                && voice == Voice::TopicAndGroup
                && self.groups[group].name.is_empty()
            {
                of_groups[group].push(quotes.len());
            }
            quotes.push(text);
        }
        Quoted { quotes, of_topics, of_groups }
    }
}

fn role(word: &str, lexicon: &Lexicon) -> WordRole {
    if lexicon.is_negation(word) {
        return WordRole::Negation;
    }
    let known = lexicon.id(word).and_then(|id| lexicon.vocabulary.word(id));
    known.map_or(WordRole::Filler, |spelling| WordRole::Content(spelling.to_owned()))
}

/// The copies of a text count once towards a phrase. Where they lead a topic, the phrase must have their first words.
fn speaks_for_copies(phrase: &str, topic: &Topic) -> bool {
    let Some(copies) = &topic.copies else { return true };
    let leading = topic.keywords.iter().filter(|word| copies.words.contains(word));
    let before_colon = phrase.split([':', '：']).next().unwrap_or(phrase).to_lowercase();
    leading.take(WORDS_OF_COPIES).all(|word| before_colon.contains(word))
}

/// The words that several of `texts` hold, unless there are no texts to tell by.
fn shared_words<'a>(
    texts: impl ExactSizeIterator<Item = &'a str>,
    lexicon: &Lexicon,
) -> Option<HashSet<String>> {
    if texts.len() == 0 {
        return None;
    }
    let (mut seen, mut shared) = (HashSet::default(), HashSet::default());
    for text in texts {
        let mut words = HashSet::default();
        lexicon.rules.splitter.tokenizer.tokenize(text, &mut |word| words.extend(lexicon.id(word)));
        let repeated = words.into_iter().filter(|&word| !seen.insert(word));
        shared.extend(repeated.filter_map(|word| lexicon.vocabulary.word(word)).map(str::to_owned));
    }
    Some(shared)
}

/// The first of the `keywords` of `topics` that several rows hold: as `shared` words, or as copies of one text.
fn list_for(
    topics: &[&Topic],
    keywords: &[String],
    shared: Option<HashSet<String>>,
) -> Option<String> {
    let has_several_rows = topics.iter().any(|topic| topic.size != 1);
    let is_shared = |word: &String| {
        let mut copies = topics.iter().filter_map(|topic| topic.copies.as_ref());
        let is_copied = copies.any(|copies| copies.words.contains(word));
        is_copied || shared.as_ref().map_or(has_several_rows, |shared| shared.contains(word))
    };
    // A number may be a part of a long one.
    let is_safe = |word: &str| word.contains(char::is_alphabetic) && !Namer::is_private(word);
    let allowed = keywords.iter().filter(|word| is_shared(word) && is_safe(word));
    let first: Vec<&str> = allowed.map(String::as_str).take(LISTED_KEYWORDS).collect();
    (!first.is_empty()).then(|| first.join(" / "))
}

/// Names in lower case.
pub(crate) struct TakenNames(HashSet<String>);

impl TakenNames {
    pub(crate) fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self(names.map(str::to_lowercase).collect())
    }

    /// Takes `name`, with a number after it if it is taken already.
    pub(crate) fn claim(&mut self, name: String) -> String {
        let mut free = name.clone();
        for number in 2.. {
            if self.0.insert(free.to_lowercase()) {
                break;
            }
            free = format!("{name} ({number})");
        }
        free
    }
}
