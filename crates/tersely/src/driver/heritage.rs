//! Carrying the names of an earlier model over to a new fit.

use std::collections::BTreeMap;

use super::fit::Fit;
use crate::model::{Assignment, Model};
use crate::topics::{Group, TakenNames, Topic};

impl Fit {
    /// Gives each name that a user gave a topic or a group of `earlier` to the one here with mostly the same rows: more
    /// than half of each. A dropped topic passes that on too. `labels` are what `earlier` makes of the rows of this fit.
    ///
    /// It gives back the names that found no such heir. A seeded or known topic keeps its own name.
    pub fn keep_names(&mut self, earlier: &Model, labels: &[Assignment]) -> Vec<String> {
        let rows =
            || labels.iter().zip(&self.assignments).map(|(old, new)| (old.topic(), new.topic()));
        let topic_heirs = heirs(rows());
        let group_of = |model: &Model, topic| model.topic(topic?)?.group();
        let group_heirs =
            heirs(rows().map(|(old, new)| (group_of(earlier, old), group_of(&self.model, new))));
        let (before, taxonomy) = (self.model.taxonomy.clone(), &mut self.model.taxonomy);

        let mut lost = Vec::new();
        for old in earlier.topics() {
            let heir = topic_heirs.get(&old.id()).and_then(|&id| taxonomy.index_of(id));
            if let Some(heir) = heir.map(|index| &mut taxonomy.topics[index]) {
                heir.is_dropped = old.is_dropped;
                old.given_name()
                    .filter(|_| !heir.is_named)
                    .into_iter()
                    .for_each(|name| heir.rename(name));
            }
            let is_lost = |name: &&str| {
                taxonomy.topics().iter().all(|topic| topic.given_name() != Some(name))
            };
            lost.extend(old.given_name().filter(is_lost).map(str::to_owned));
        }
        for old in earlier.taxonomy().groups().iter().filter(|group| group.is_named) {
            match group_heirs.get(&old.id()).and_then(|&id| taxonomy.index_of_group(id)) {
                Some(index) => {
                    taxonomy.groups[index] = Group { id: taxonomy.groups[index].id, ..old.clone() }
                }
                None => lost.push(old.name.clone()),
            }
        }

        // A found name yields to a given one.
        let mut taken = TakenNames::new(taxonomy.topics.iter().filter_map(Topic::given_name));
        for topic in taxonomy.topics.iter_mut().filter(|topic| !topic.is_named) {
            topic.name = taken.claim(std::mem::take(&mut topic.name));
        }
        self.model.is_edited |= self.model.taxonomy != before;
        self.model.leave_out_dropped(&mut self.assignments);
        lost
    }
}

/// For each old id, the new one that shares more than half of its rows, and of its own.
fn heirs<Id: Ord + Copy>(rows: impl Iterator<Item = (Option<Id>, Option<Id>)>) -> BTreeMap<Id, Id> {
    let mut shared: BTreeMap<(Id, Id), usize> = BTreeMap::new();
    let (mut old_sizes, mut new_sizes) =
        (BTreeMap::<Id, usize>::new(), BTreeMap::<Id, usize>::new());
    for (old, new) in rows.filter_map(|(old, new)| old.zip(new)) {
        *shared.entry((old, new)).or_default() += 1;
        *old_sizes.entry(old).or_default() += 1;
        *new_sizes.entry(new).or_default() += 1;
    }
    shared.retain(|(old, new), rows| 2 * *rows > old_sizes[old].max(new_sizes[new]));
    shared.into_keys().collect()
}
