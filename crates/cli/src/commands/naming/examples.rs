//! Texts of each topic, from the assignments that a fit wrote beside its model.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use anyhow::Result;
use tersely::corpus::table::{Row, Table};
use tersely::report::excerpt_of_message;
use tersely::{Model, Topic, TopicId};

const EXAMPLES: usize = 10;
/// A row of less confidence is an example only if its topic has too few others.
const SURE: f32 = 0.9;

/// For each topic, distinct texts under their rank: the sure ones first, and otherwise at random.
#[derive(Default)]
pub(super) struct Examples(HashMap<TopicId, BTreeMap<(bool, u64), String>>);

impl Examples {
    pub(super) fn read(path: &Path, model: &Model) -> Result<Self> {
        let names = ["topic", "confidence", "text"];
        let mut table = Table::options().expected_columns(names).open(path)?;
        let [topic, confidence, text] = names.map(|name| table.column(name));
        let (topic, confidence, text) = (topic?, confidence?, text?);

        let mut examples = Self::default();
        let mut row = Row::new();
        while table.read_row(&mut row)? {
            let Ok(id) = row.cell(topic).parse() else { continue };
            let is_doubtful = !row.cell(confidence).parse().is_ok_and(|own: f32| own >= SURE);
            let rank =
                (is_doubtful, BuildHasherDefault::<DefaultHasher>::new().hash_one(row.cell(text)));
            let texts = examples.0.entry(TopicId(id)).or_default();
            if texts.len() < EXAMPLES
                || texts.last_key_value().is_some_and(|(last, _)| rank < *last)
            {
                texts.insert(rank, excerpt_of_message(model, row.cell(text)));
            }
            if texts.len() > EXAMPLES {
                texts.pop_last();
            }
        }
        Ok(examples)
    }

    /// The first text of each of `topics`, then the second, and so on.
    pub(super) fn of(&self, topics: &[&Topic]) -> Vec<&str> {
        let of_topics: Vec<_> = topics.iter().filter_map(|topic| self.0.get(&topic.id())).collect();
        let at = |place| of_topics.iter().filter_map(move |texts| texts.values().nth(place));
        (0..EXAMPLES).flat_map(at).map(String::as_str).take(EXAMPLES).collect()
    }
}
