//! The page: data as JSON, and a script that shows it.

mod counts;
mod data;
mod links;
mod settings;
mod texts;

use serde_json::Value;

use super::LISTED;
use super::analysis::Analysis;
use super::excerpt::excerpt;

/// Texts fill what the rest leaves of this, up to a limit of their own.
const DATA_BYTES: usize = 4_700_000;
const TEXT_BYTES: usize = 2_500_000;

macro_rules! modules {
    ($($name:literal)*) => {
        [$(include_str!(concat!("script/", $name, ".js"))),*]
    };
}

/// Each comes after those that it imports.
const MODULES: &[&str] = &modules!(
    "dom" "format" "data" "address" "selection" "search" "parts" "bars" "layout"
    "findings" "filters" "topics" "time" "segments" "measures" "map" "appendix" "topic"
    "overview" "print" "main"
);

impl Analysis<'_> {
    /// The page. It needs no network, and its policy forbids any request.
    pub fn to_html(&self) -> String {
        let mut data = self.data();
        let room = DATA_BYTES.saturating_sub(embed(&data).len()).min(TEXT_BYTES);
        self.add_texts(&mut data, room);
        format!(
            include_str!("page.html"),
            title = excerpt(&self.report.title).replace('&', "&amp;").replace('<', "&lt;"),
            style = include_str!("page.css"),
            data = embed(&data),
            script = script(),
        )
    }

    fn listed(&self) -> &[usize] {
        &self.by_size[..self.by_size.len().min(LISTED)]
    }
}

/// The modules as one. They then share a scope, and so need no imports.
fn script() -> String {
    let mut script = String::new();
    let mut is_import = false;
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        is_import |= line.starts_with("import ");
        if !is_import {
            script += line;
            script.push('\n');
        }
        is_import &= !line.ends_with(';');
    }
    script
}

/// JSON that cannot end the element that holds it.
fn embed(value: &Value) -> String {
    // It cannot fail, and is faster than `Display`.
    serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c")
}
