use crate::engine::Engine;
use crate::lexicon::Lexicon;
use crate::{Assignment, Error, Method, Topic, TopicId};

/// Fitted topics, with everything needed to label new texts. It holds no input text.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub(crate) method: Method,
    pub(crate) lexicon: Lexicon,
    pub(crate) engine: Engine,
    /// In the engine's order, which is also that of their ids.
    pub(crate) topics: Vec<Topic>,
}

impl Model {
    /// The method that fitted it.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The topics, in the order of their ids.
    pub fn topics(&self) -> &[Topic] {
        &self.topics
    }

    /// The topic with this id.
    pub fn topic(&self, id: TopicId) -> Option<&Topic> {
        self.index_of(id).map(|index| &self.topics[index])
    }

    /// The words that it knows.
    pub fn vocabulary(&self) -> &crate::corpus::Vocabulary {
        &self.lexicon.vocabulary
    }

    /// The code of the language whose stop words it picked, unless it was given a list.
    pub fn language(&self) -> Option<&str> {
        self.lexicon.language.as_deref()
    }

    /// Labels each text. A text's label does not depend on the others.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB.
    pub fn predict(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Assignment>, Error> {
        self.engine.assign(&self.lexicon.encode(texts)?, |index| self.topics[index].id)
    }

    pub(crate) fn index_of(&self, id: TopicId) -> Option<usize> {
        self.topics.binary_search_by_key(&id, Topic::id).ok()
    }
}
