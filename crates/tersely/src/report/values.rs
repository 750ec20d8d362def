//! The values of a column of segments.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::excerpt::excerpt;
use super::words::number;

/// The values that are told apart. A column of ids would otherwise fill the memory.
const COUNTED: usize = 500_000;
/// A longer value is known by its excerpt.
const MOST_BYTES: usize = 300;

/// The value of each entry of the ledger.
#[derive(Debug, Clone, Default)]
pub(super) struct Values {
    pub(super) ids: HashMap<String, u32>,
    /// Those that are not told apart have none.
    pub(super) of_entries: Vec<Option<u32>>,
}

impl Values {
    pub(super) fn add(&mut self, value: Option<&str>) {
        let id = value.and_then(|value| self.id_of(value.trim()));
        self.of_entries.push(id);
    }

    fn id_of(&mut self, value: &str) -> Option<u32> {
        let shortened = (value.len() > MOST_BYTES).then(|| excerpt(value));
        let value = shortened.as_deref().unwrap_or(value);
        if !self.ids.contains_key(value) && self.ids.len() < COUNTED {
            self.ids.insert(value.to_owned(), self.ids.len() as u32);
        }
        self.ids.get(value).copied()
    }

    /// What to say if only the `most` common are shown.
    pub(super) fn warning(&self, column: &str, most: usize) -> Option<String> {
        let count = self.ids.len();
        let or_more = if count == COUNTED { " or more" } else { "" };
        let all = number(count as u64);
        (count > most).then(|| format!("the column {column:?} has {all}{or_more} values, and only its {most} commonest are shown"))
    }

    /// The `most` common, each with its id: in that order, or in their own if all are numbers.
    pub(super) fn commonest(
        &self,
        most: usize,
        rows_at: impl Fn(usize) -> u32,
    ) -> Vec<(&str, u32)> {
        let mut rows = vec![0; self.ids.len()];
        for (at, id) in self.of_entries.iter().enumerate() {
            id.iter().for_each(|&id| rows[id as usize] += u64::from(rows_at(at)));
        }
        let mut values: Vec<(&str, u32)> =
            self.ids.iter().map(|(value, &id)| (value.as_str(), id)).collect();
        values.sort_unstable_by_key(|&(value, id)| (Reverse(rows[id as usize]), value));
        values.truncate(most);

        let as_number =
            |value: &str| if value.is_empty() { Some(f64::INFINITY) } else { value.parse().ok() };
        if values.iter().all(|(value, _)| as_number(value).is_some()) {
            let key = |value: &str| as_number(value).unwrap_or_default();
            values.sort_by(|first, second| key(first.0).total_cmp(&key(second.0)));
        }
        values
    }
}
