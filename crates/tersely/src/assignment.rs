use crate::TopicId;

/// Whether a text could be placed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It has a topic.
    Ok,
    /// It has no word, or only stop words.
    Empty,
    /// It has words, but the model knows none of them.
    Unknown,
}

impl Status {
    /// `ok`, `empty` or `unknown`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Empty => "empty",
            Self::Unknown => "unknown",
        }
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.as_str())
    }
}

/// What a model made of one text.
#[derive(Debug, Clone, PartialEq)]
pub struct Assignment {
    pub(crate) status: Status,
    pub(crate) topic: TopicId,
    pub(crate) confidence: f32,
}

impl Assignment {
    pub(crate) fn unplaced(has_words: bool) -> Self {
        let status = if has_words { Status::Unknown } else { Status::Empty };
        Self { status, topic: TopicId(0), confidence: 0.0 }
    }

    /// Whether the text could be placed.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Its topic, if it could be placed.
    pub fn topic(&self) -> Option<TopicId> {
        (self.status == Status::Ok).then_some(self.topic)
    }

    /// The probability that the model gives that topic. It ranks texts well, but overstates the
    /// chance of being right.
    pub fn confidence(&self) -> Option<f32> {
        (self.status == Status::Ok).then_some(self.confidence)
    }
}
