//! Naming and merging topics.

use super::fitted::Model;
use crate::base::{Error, TopicId};
use crate::learn::Engine;
use crate::topics::{Edit, Profile};

impl Model {
    /// Changes its topics.
    ///
    /// # Errors
    /// As the method that the edit names. Nothing changes then.
    pub fn apply(&mut self, edit: Edit) -> Result<(), Error> {
        match edit {
            Edit::Rename { id, name } => self.rename(id, &name),
            Edit::Merge { ids } => self.merge(&ids),
        }
    }

    /// Gives a topic a name, which updates keep.
    ///
    /// # Errors
    /// If there is no such topic, or the name is blank or over 200 characters.
    pub fn rename(&mut self, id: TopicId, name: &str) -> Result<(), Error> {
        self.taxonomy.rename(id, name)
    }

    /// Merges topics into the first of `ids`. The other ids are never used again. The name is the first
    /// that was given to any of them, or else that of the largest. The group is the first one's, and a group
    /// that is left with no topic goes.
    ///
    /// Every text that had one of them gets the merged topic, and no other text does. The confidence
    /// of a doubtful text can change; see [`probabilities`](Self::probabilities).
    ///
    /// # Errors
    /// If a topic does not exist, there are not two, or the method is sparse. Nothing changes then.
    pub fn merge(&mut self, ids: &[TopicId]) -> Result<(), Error> {
        let Engine::Mixture(mixture) = &mut self.engine else {
            return Err(Error::Unsupported { method: self.method, action: "merge topics" });
        };
        let parts = self.taxonomy.parts_of_merge(ids)?;
        mixture.merge(parts[0], &parts[1..]);
        let profiles = Profile::all(self.engine.word_weights().view());
        self.taxonomy.merge(&parts, &profiles, &self.lexicon);
        Ok(())
    }
}
