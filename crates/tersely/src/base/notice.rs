//! Warnings that come with a result.

use super::ids::TopicId;

/// Something about a usable result that may not be what the user expected.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Notice {
    #[error(
        "rows without a topic: {empty} empty (no word left), {unknown} unknown (no word known)"
    )]
    Unplaced { empty: usize, unknown: usize },
    #[error(
        "only {found} of the {asked} topics asked for hold any row; a smaller beta may keep more"
    )]
    FewerTopics { asked: usize, found: usize },
    #[error("topic {topic} holds {:.0}% of the rows; ignoring its commonest words may split it", .share * 100.0)]
    DominantTopic { topic: TopicId, share: f64 },
    #[error("only {:.0}% of the words in the texts have a vector; a larger file, or one of the texts' language, would give a better graph", .coverage * 100.0)]
    PoorCoverage { coverage: f64 },
    #[error("skipped {count} word vectors whose words are not UTF-8")]
    SkippedVectors { count: u64 },
    #[error("{word:?} was named in the settings, but no text has it as a word")]
    WordNotFound { word: String },
    #[error("the texts are in several languages ({}); the stop words of each are left out, but words alone keep languages apart, so fit each on its own or use multilingual embeddings", .codes.join(", "))]
    SeveralLanguages { codes: Vec<String> },
    #[error(
        "there are only {found} topics for the {asked} groups asked for, so each is a group of its own"
    )]
    FewerGroups { asked: usize, found: usize },
    #[error("topic {topic}, {name:?}, has drifted: only {:.0}% of its rows hold any of the words that it began with ({}); teach it more rows, or split it", .share * 100.0, .words.join(" "))]
    Drifted { topic: TopicId, name: String, share: f64, words: Vec<String> },
    #[error("rows with a known topic but no text, which teach nothing: {count}, from row {first}")]
    KnownButBlank { count: usize, first: usize },
    #[error(
        "the confidence is not calibrated; that takes twenty known rows or more, at least two to a topic"
    )]
    Uncalibrated,
    #[error(
        "the lesson took nearly all rows from {count} earlier topics, which keep their ids; a new fit with these known rows would leave them out"
    )]
    Emptied { count: usize },
}
