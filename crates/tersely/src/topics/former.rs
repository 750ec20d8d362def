//! The ids and names that topics used to have, by which a table from before an edit is still understood.

use tersely_corpus::text::fingerprint;

use super::taxonomy::Taxonomy;
use super::topic::Former;
use crate::base::TopicId;

impl Taxonomy {
    /// Whether the topic `id` has this name, or had it before an edit, whatever its case and spaces.
    pub fn was_called(&self, id: TopicId, name: &str) -> bool {
        let name = fingerprint(name);
        let is_now = self.topic(id).is_some_and(|topic| fingerprint(topic.name()) == name);
        is_now || self.former.iter().any(|former| (former.id, former.name) == (id, name))
    }

    /// The id of the topic that last lost this name by an edit.
    pub fn once_called(&self, name: &str) -> Option<TopicId> {
        let name = fingerprint(name);
        self.former.iter().rfind(|former| former.name == name).map(|former| former.id)
    }

    /// The topic `id` itself, or the one that it was merged into. One that was split has no heir.
    pub fn heir(&self, id: TopicId) -> Option<TopicId> {
        if self.index_of(id).is_some() {
            return Some(id);
        }
        self.former.iter().find(|former| former.id == id)?.heir
    }

    /// Notes the name of the topic at `index`, which is about to change or to leave its rows to an `heir`.
    pub(crate) fn remember(&mut self, index: usize, heir: Option<TopicId>) {
        let id = self.topics[index].id;
        let name = fingerprint(&self.topics[index].name);
        self.former.retain(|former| (former.id, former.name) != (id, name));
        // The topics that were merged into this one follow it.
        for former in &mut self.former {
            if former.heir == Some(id) {
                former.heir = heir;
            }
        }
        self.former.push(Former { id, name, heir });
    }
}
