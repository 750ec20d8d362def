//! Moving topics between groups.

use tersely_corpus::text::fingerprint;

use super::group::{Destination, Group};
use super::taxonomy::{Taxonomy, checked_name};
use crate::base::{Error, GroupId, TopicId};

/// The group of the topics that are left when a model gets its first.
const THE_REST: &str = "Other";

impl Taxonomy {
    /// Makes all `moves` at once, or fails half way. A new group that takes just the topics of an old one is that one, renamed.
    pub(crate) fn move_topics(&mut self, moves: &[(TopicId, &Destination)]) -> Result<(), Error> {
        let earlier = self.clone();
        for &(id, to) in moves {
            let index = self.require(id)?;
            let group = match to {
                Destination::Id(group) => {
                    earlier.group(*group).ok_or(Error::UnknownGroup { id: *group })?.id
                }
                Destination::Name(name) => self.group_named(checked_name(name)?, true),
            };
            self.topics[index].group = Some(group);
        }
        if !self.groups.is_empty() && self.topics.iter().any(|topic| topic.group.is_none()) {
            let rest = self.group_named(THE_REST, false);
            self.topics.iter_mut().for_each(|topic| topic.group = topic.group.or(Some(rest)));
        }
        for opened in earlier.groups.len()..self.groups.len() {
            self.keep_id_if_renamed(self.groups[opened].clone(), &earlier);
        }
        self.drop_empty_groups();
        Ok(())
    }

    pub(super) fn drop_empty_groups(&mut self) {
        self.groups.retain(|group| self.topics.iter().any(|topic| topic.group == Some(group.id)));
    }

    /// The group of this name, which is opened if need be. It `is_named` if a user chose that.
    fn group_named(&mut self, name: &str, is_named: bool) -> GroupId {
        if let Some(group) =
            self.groups.iter().find(|group| fingerprint(&group.name) == fingerprint(name))
        {
            return group.id;
        }
        let id = GroupId(self.next_group);
        self.next_group += 1;
        self.groups.push(Group { id, name: name.to_owned(), is_named });
        id
    }

    fn keep_id_if_renamed(&mut self, opened: Group, earlier: &Self) {
        let members = |taxonomy: &Self, group: GroupId| -> Vec<TopicId> {
            taxonomy
                .topics
                .iter()
                .filter(|topic| topic.group == Some(group))
                .map(|topic| topic.id)
                .collect()
        };
        let is_renamed = |old: &Group| {
            members(earlier, old.id) == members(self, opened.id) && members(self, old.id).is_empty()
        };
        let Some(index) = earlier.groups.iter().position(is_renamed) else { return };
        let id = earlier.groups[index].id;
        for topic in self.topics.iter_mut().filter(|topic| topic.group == Some(opened.id)) {
            topic.group = Some(id);
        }
        self.groups[index] = Group { id, ..opened };
    }
}
