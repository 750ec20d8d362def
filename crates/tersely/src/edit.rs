//! Naming and merging topics.

use crate::describe::Profile;
use crate::engine::Engine;
use crate::{Error, Model, TopicId};

const MAX_NAME_CHARACTERS: usize = 200;

impl Model {
    /// Gives a topic a name, which updates keep.
    ///
    /// # Errors
    /// If there is no such topic, or the name is blank or over 200 characters.
    pub fn rename(&mut self, id: TopicId, name: &str) -> Result<(), Error> {
        let (index, name) = (self.index_of(id).ok_or(Error::UnknownTopic { id })?, name.trim());
        if !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
            return Err(Error::BadName);
        }
        self.topics[index].rename(name);
        Ok(())
    }

    /// Merges topics into the first of `ids`. The other ids are never used again. The name is the first
    /// that was given to any of them, or else made of the new keywords.
    ///
    /// Every text that had one of them gets the merged topic, and no other text does.
    ///
    /// # Errors
    /// If a topic does not exist, there are not two, or the method is sparse. Nothing changes then.
    pub fn merge(&mut self, ids: &[TopicId]) -> Result<(), Error> {
        self.engine.as_mixture(self.method, "merge topics")?;
        let mut parts = Vec::new();
        for &id in ids {
            let index = self.index_of(id).ok_or(Error::UnknownTopic { id })?;
            parts.extend((!parts.contains(&index)).then_some(index));
        }
        let [kept, _, ..] = parts[..] else { return Err(Error::NothingToMerge) };
        let (old, gone) = (|&index: &usize| &self.topics[index], &parts[1..]);
        let size = parts.iter().map(old).fold(0u64, |sum, topic| sum.saturating_add(topic.size));
        let name =
            parts.iter().map(old).find(|topic| topic.is_named).map(|topic| topic.name.clone());

        let shifted = |index: usize| index - gone.iter().filter(|&&other| other < index).count();
        if let Engine::Mixture(mixture) = &mut self.engine {
            mixture.merge(kept, gone);
        }
        let parent = self.topics[kept].parent;
        self.topics.retain(|topic| topic.id == ids[0] || !ids.contains(&topic.id));
        let (profiles, merged) =
            (Profile::all(self.engine.word_weights().view()), &mut self.topics[shifted(kept)]);
        *merged = profiles[shifted(kept)].topic(ids[0], size, None, &self.lexicon.vocabulary);
        merged.parent = parent;
        name.into_iter().for_each(|name| merged.rename(&name));
        Ok(())
    }
}
