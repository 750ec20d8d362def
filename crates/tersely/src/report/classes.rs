//! Known classes against topics.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::excerpt::excerpt;

/// The classes that are told apart. A column of ids would otherwise fill the memory.
const COUNTED: usize = 5000;
const SHOWN: usize = 100;

#[derive(Debug, Clone, Default)]
pub(super) struct Classes {
    /// For each class, its rows in each topic, or in none.
    counts: HashMap<String, BTreeMap<Option<usize>, u64>>,
    rows: u64,
}

impl Classes {
    pub(super) fn add(&mut self, class: &str, topic: Option<usize>) {
        let class = class.trim();
        if class.is_empty() {
            return;
        }
        self.rows += 1;
        if self.counts.len() < COUNTED && !self.counts.contains_key(class) {
            self.counts.insert(class.to_owned(), BTreeMap::new());
        }
        self.counts
            .get_mut(class)
            .into_iter()
            .for_each(|counts| *counts.entry(topic).or_default() += 1);
    }

    /// The largest classes, each with its rows in each of `topics`.
    pub(super) fn to_json(&self, topics: &[usize]) -> Value {
        let mut classes: Vec<_> = self
            .counts
            .iter()
            .map(|(name, counts)| (counts.values().sum::<u64>(), name, counts))
            .collect();
        classes.sort_by_key(|&(size, name, _)| (Reverse(size), name));
        let shown = classes.iter().take(SHOWN).map(|(size, name, counts)| {
            let counts: Vec<_> =
                topics.iter().map(|&topic| counts.get(&Some(topic)).unwrap_or(&0)).collect();
            json!({ "name": excerpt(name), "size": size, "counts": counts })
        });
        json!({ "rows": self.rows, "count": classes.len(), "shown": shown.collect::<Value>() })
    }
}
