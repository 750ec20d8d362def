//! The edits that need no rows.

use std::collections::{BTreeMap, BTreeSet};

use tersely_corpus::text::fingerprint;

use super::fitted::Model;
use crate::base::{Error, TopicId};
use crate::learn::Engine;
use crate::topics::{Destination, Profile, Revision, Taxonomy};

impl Model {
    /// Gives a topic a name, which updates keep.
    ///
    /// # Errors
    /// If there is no such topic, or the name is blank or over 200 characters.
    pub fn rename(&mut self, id: TopicId, name: &str) -> Result<(), Error> {
        self.taxonomy.rename(id, name)?;
        self.is_edited = true;
        Ok(())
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
        for id in self.taught.values_mut() {
            if ids.contains(id) {
                *id = ids[0];
            }
        }
        self.is_edited = true;
        Ok(())
    }

    /// Puts a topic in another group. A group that is left with no topic goes, and its id is never used again. In a model
    /// that had no groups, all other topics go into one called `Other`.
    ///
    /// # Errors
    /// If there is no such topic or id of a group, or the name is blank or over 200 characters. Nothing changes then.
    pub fn move_topic(&mut self, id: TopicId, to: &Destination) -> Result<(), Error> {
        let mut taxonomy = self.taxonomy.clone();
        taxonomy.move_topics(&[(id, to)])?;
        self.taxonomy = taxonomy;
        self.is_edited = true;
        Ok(())
    }

    /// Marks a topic as noise. Its rows keep it and are flagged as [off-topic](crate::Flag::OffTopic), and totals leave them out.
    ///
    /// # Errors
    /// If there is no such topic.
    pub fn drop_topic(&mut self, id: TopicId) -> Result<(), Error> {
        self.set_dropped(id, true)
    }

    /// Takes that mark off again.
    ///
    /// # Errors
    /// If there is no such topic.
    pub fn undo_drop(&mut self, id: TopicId) -> Result<(), Error> {
        self.set_dropped(id, false)
    }

    fn set_dropped(&mut self, id: TopicId, is_dropped: bool) -> Result<(), Error> {
        let index = self.taxonomy.require(id)?;
        self.taxonomy.topics[index].is_dropped = is_dropped;
        self.is_edited = true;
        Ok(())
    }

    /// Takes the names and groups of many topics at once. Topics whose names are then equal, whatever their case and spaces,
    /// are [merged](Self::merge) into the one that had that name, or else into the first.
    ///
    /// # Errors
    /// As the single edits, or if a topic is listed twice. Nothing changes then.
    pub fn apply(&mut self, revisions: &[Revision]) -> Result<(), Error> {
        let mut revised = self.clone();
        let mut listed = BTreeSet::new();
        for Revision { id, name, .. } in revisions {
            let present = &self.topics()[self.taxonomy.require(*id)?].name;
            if !listed.insert(id) {
                return Err(Error::RepeatedTopic { id: *id });
            }
            if let Some(name) = name.as_ref().filter(|name| name.trim() != present) {
                revised.rename(*id, name)?;
            }
        }
        let moves: Vec<_> =
            revisions.iter().filter_map(|line| Some((line.id, line.group.as_ref()?))).collect();
        revised.taxonomy.move_topics(&moves)?;

        revised.merge_namesakes(&self.taxonomy)?;
        revised.is_edited |= revised.taxonomy != self.taxonomy;
        *self = revised;
        Ok(())
    }

    /// Merges topics of one name into the one that had it `before`, or else into the first.
    fn merge_namesakes(&mut self, before: &Taxonomy) -> Result<(), Error> {
        let mut namesakes: BTreeMap<u64, Vec<TopicId>> = BTreeMap::new();
        for topic in self.topics() {
            namesakes.entry(fingerprint(topic.name())).or_default().push(topic.id());
        }
        for (name, mut ids) in namesakes {
            if ids.len() > 1 {
                let had_name =
                    |id| before.topic(id).is_some_and(|topic| fingerprint(topic.name()) == name);
                ids.sort_by_key(|&id| !had_name(id));
                self.merge(&ids)?;
            }
        }
        Ok(())
    }
}
