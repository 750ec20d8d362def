//! Carrying the names of an earlier model over to a new fit.

use std::collections::BTreeMap;

use super::fit::Fit;
use crate::base::{GroupId, TopicId};
use crate::model::{Assignment, Model};
use crate::topics::{Group, TakenNames, Taxonomy};

impl Fit {
    /// Gives each name that a user gave a topic or a group of `earlier` to the one here with mostly the same rows: more
    /// than half of each. A dropped topic passes that on too. `labels` are what `earlier` makes of the rows of this fit;
    /// rows beyond them do not count.
    ///
    /// It gives back the names that found no such heir. A seeded or known topic keeps its own name.
    pub fn keep_names(&mut self, earlier: &Model, labels: &[Assignment]) -> Vec<String> {
        let rows = labels.iter().zip(&self.assignments);
        let topics_of_rows = rows.map(|(old, new)| (old.topic(), new.topic()));
        let groups_of_rows = topics_of_rows
            .clone()
            .map(|(old, new)| (group_of(earlier, old), group_of(&self.model, new)));
        let group_heirs = heirs(groups_of_rows);
        let topic_heirs = heirs(topics_of_rows);

        let taxonomy = &mut self.model.taxonomy;
        let before = taxonomy.clone();
        let mut lost = pass_on_topics(earlier.taxonomy(), &topic_heirs, taxonomy);
        lost.extend(pass_on_groups(earlier.taxonomy(), &group_heirs, taxonomy));
        make_way_for_given_names(taxonomy);

        self.model.is_edited |= self.model.taxonomy != before;
        self.model.leave_out_dropped(&mut self.assignments);
        lost
    }
}

fn group_of(model: &Model, topic: Option<TopicId>) -> Option<GroupId> {
    model.topic(topic?)?.group()
}

/// Gives back the names that no topic took.
fn pass_on_topics(
    earlier: &Taxonomy,
    heirs: &BTreeMap<TopicId, TopicId>,
    taxonomy: &mut Taxonomy,
) -> Vec<String> {
    let mut lost = Vec::new();
    for old in earlier.topics() {
        if let Some(index) = heirs.get(&old.id()).and_then(|&id| taxonomy.index_of(id)) {
            let heir = &mut taxonomy.topics[index];
            heir.is_dropped = old.is_dropped;
            if let Some(name) = old.given_name()
                && !heir.is_named
            {
                heir.rename(name);
            }
        }
        let Some(name) = old.given_name() else { continue };
        let is_kept = taxonomy.topics().iter().any(|topic| topic.given_name() == Some(name));
        if !is_kept {
            lost.push(name.to_owned());
        }
    }
    lost
}

/// Gives back the names that no group took.
fn pass_on_groups(
    earlier: &Taxonomy,
    heirs: &BTreeMap<GroupId, GroupId>,
    taxonomy: &mut Taxonomy,
) -> Vec<String> {
    let mut lost = Vec::new();
    for old in earlier.groups().iter().filter(|group| group.is_named) {
        match heirs.get(&old.id()).and_then(|&id| taxonomy.index_of_group(id)) {
            Some(index) => {
                let heir = &mut taxonomy.groups[index];
                *heir = Group { id: heir.id, ..old.clone() };
            }
            None => lost.push(old.name.clone()),
        }
    }
    lost
}

/// A name that the fit found gets a number if a user has given the same.
fn make_way_for_given_names(taxonomy: &mut Taxonomy) {
    let mut taken = TakenNames::new(taxonomy.given_names());
    for topic in taxonomy.topics.iter_mut().filter(|topic| !topic.is_named) {
        topic.name = taken.claim(std::mem::take(&mut topic.name));
    }
    for group in taxonomy.groups.iter_mut().filter(|group| !group.is_named) {
        group.name = taken.claim(std::mem::take(&mut group.name));
    }
}

/// For each old id, the new one that shares more than half of its rows, and of its own.
fn heirs<Id: Ord + Copy>(rows: impl Iterator<Item = (Option<Id>, Option<Id>)>) -> BTreeMap<Id, Id> {
    let mut shared: BTreeMap<(Id, Id), usize> = BTreeMap::new();
    let mut old_sizes: BTreeMap<Id, usize> = BTreeMap::new();
    let mut new_sizes: BTreeMap<Id, usize> = BTreeMap::new();
    for (old, new) in rows.filter_map(|(old, new)| old.zip(new)) {
        *shared.entry((old, new)).or_default() += 1;
        *old_sizes.entry(old).or_default() += 1;
        *new_sizes.entry(new).or_default() += 1;
    }
    shared.retain(|(old, new), rows| 2 * *rows > old_sizes[old].max(new_sizes[new]));
    shared.into_keys().collect()
}
