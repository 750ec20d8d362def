//! Putting topics into groups.

use dmm_cvb::Likeness;
use tersely_numerics::argmax;

use super::group::Group;
use super::taxonomy::Taxonomy;
use super::tree::Tree;
use crate::base::{Error, GroupId};
use crate::settings::Groups;

/// Up to this many topics are read at a glance, and get no groups unless those are asked for.
const MOST_UNGROUPED: usize = 12;
/// The number of groups is this many times the root of the topics, so that a reader has about as many of them to look
/// through as topics in each; but at most so many.
const GROUPS_PER_ROOT: f64 = 1.3;
const MOST_GROUPS: usize = 25;

impl Taxonomy {
    /// Grows the tree of a first fit, and cuts it into the groups that are `wanted`, which have no names yet.
    pub(crate) fn find_groups(
        &mut self,
        likeness: &Likeness,
        wanted: Option<Groups>,
    ) -> Result<(), Error> {
        self.tree = Tree::grow(&self.topics, likeness)?;
        let count = match wanted {
            None if self.topics.len() <= MOST_UNGROUPED => return Ok(()),
            Some(Groups::Count(count)) => count,
            _ => MOST_GROUPS
                .min((GROUPS_PER_ROOT * (self.topics.len() as f64).sqrt()).round() as usize),
        };
        for (id, members) in (0..).map(GroupId).zip(self.tree.cut(&self.topics, count)) {
            self.groups.push(Group { id, name: String::new(), is_named: false });
            self.next_group = id.0 + 1;
            for member in members {
                let index = self.require(member)?;
                self.topics[index].group = Some(id);
            }
        }
        Ok(())
    }

    /// Takes over the groups, the past and the tree of `earlier`. Each topic that has opened since then joins the likest of its topics.
    pub(crate) fn continue_groups(
        &mut self,
        earlier: &Self,
        likeness: impl FnOnce() -> Result<Likeness, Error>,
    ) -> Result<(), Error> {
        self.groups.clone_from(&earlier.groups);
        self.next_group = earlier.next_group;
        self.former.clone_from(&earlier.former);
        self.tree.clone_from(&earlier.tree);
        let old: Vec<usize> = (0..earlier.topics.len()).collect();
        if self.topics.len() == old.len() {
            return Ok(());
        }
        let likeness = likeness()?;
        for opened in old.len()..self.topics.len() {
            let sibling = &earlier.topics[argmax(&likeness.of(opened, &old)?)];
            self.topics[opened].group = sibling.group;
            self.tree.add(self.topics[opened].id, sibling.id);
        }
        if earlier.tree.is_empty() {
            self.tree = Tree::grow(&self.topics, &likeness)?;
        }
        Ok(())
    }
}
