//! The sample of texts that a page has room for.

use serde_json::{Value, json};

use super::embed;
use crate::report::analysis::Analysis;
use crate::report::sample::Text;

impl Analysis<'_> {
    /// Gives each topic of `data` its first texts, in about so many `bytes` for all.
    pub(super) fn add_texts(&self, data: &mut Value, bytes: usize) {
        let listed = self.listed();
        for (place, &topic) in listed.iter().enumerate() {
            let mut used = 0;
            let has_room = |entry: &Value| {
                used += embed(entry).len() + ",".len();
                used <= bytes / listed.len()
            };
            let entries = self.texts[topic].iter().map(|text| self.text_data(text));
            data["topics"][place]["texts"] = entries.take_while(has_room).collect();
        }
    }

    /// The text, its first row and its copies; then, if there are filters, that row's period and its class in each column.
    fn text_data(&self, text: &Text) -> Value {
        let mut cells = vec![json!(text.excerpt), json!(text.first_row), json!(text.copies)];
        if let Some(entry) =
            text.entry.filter(|_| self.timeline.is_some() || !self.segmentations.is_empty())
        {
            let period = self
                .timeline
                .as_ref()
                .and_then(|timeline| timeline.period_of(&self.report.ledger.entries[entry]));
            cells.push(json!(period));
            cells.extend(self.segmentations.iter().map(|column| json!(column.classes[entry])));
        }
        cells.into()
    }
}
