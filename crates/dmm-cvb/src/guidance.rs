//! What a caller knows about the topics before a fit.

use std::collections::BTreeMap;

use crate::{DocId, WordId};

/// Topics that you expect, known by some of their words or rows. They come out under the numbers
/// that you give them, which start at 0, and free topics are found after them. A fit with seed words
/// has at most 400 topics.
///
/// ```
/// use dmm_cvb::Guidance;
///
/// let guidance = Guidance::new().seed_words(0, &[17, 42]).pin(250, 1);
/// assert_eq!(guidance.topic_count(), 2);
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct Guidance {
    /// Each seed word with its topic.
    pub(crate) words: Vec<(WordId, usize)>,
    /// The topic of each pinned row.
    pub(crate) pins: BTreeMap<DocId, usize>,
    topic_count: usize,
}

impl Guidance {
    /// How many times a pinned row counts.
    pub const PIN_WEIGHT: f32 = 10.0;

    /// No guidance yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Documents with these words start in `topic`, and the words' counts in it are raised.
    pub fn seed_words(mut self, topic: usize, words: &[WordId]) -> Self {
        self.words.extend(words.iter().map(|&word| (word, topic)));
        self.make_room_for(topic)
    }

    /// Says that `row` is in `topic`. That spreads over the graph, and the model is fitted briefly around the pinned rows.
    /// The model alone labels a text afterwards, and may still [disagree](crate::Taught::disputed).
    ///
    /// Copies of a text are learned once, so the pin of the last copy counts. An empty row teaches nothing.
    pub fn pin(mut self, row: DocId, topic: usize) -> Self {
        self.pins.insert(row, topic);
        self.make_room_for(topic)
    }

    /// One more than the highest topic that it names.
    pub fn topic_count(&self) -> usize {
        self.topic_count
    }

    /// The same without its pins.
    pub(crate) fn seeds(&self) -> Self {
        let topic_count =
            self.words.iter().map(|&(_, topic)| topic.saturating_add(1)).max().unwrap_or(0);
        Self { words: self.words.clone(), pins: BTreeMap::new(), topic_count }
    }

    pub(crate) fn pin_list(&self) -> Vec<(DocId, usize)> {
        self.pins.iter().map(|(&row, &topic)| (row, topic)).collect()
    }

    fn make_room_for(mut self, topic: usize) -> Self {
        self.topic_count = self.topic_count.max(topic.saturating_add(1));
        self
    }
}
