//! The page: data as JSON, and a script that shows it.

use std::cmp::Reverse;
use std::collections::HashSet;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::sample::Text;
use super::{Report, excerpt};
use crate::corpus::Documents;
use crate::describe::Profile;
use crate::{Batch, Error, Method};

/// The largest topics, which the page lists; and those of them that it also charts.
const LISTED: usize = 1000;
const CHARTED: usize = 200;
const TEXT_BYTES: usize = 2_500_000;
const LINKS: usize = 4;
const EXAMPLES: usize = 8;

impl Report<'_> {
    /// The page. It needs no network, and its policy forbids any request.
    ///
    /// # Errors
    /// If its sample of the texts cannot be read into words.
    pub fn to_html(&self) -> Result<String, Error> {
        let scripts = [include_str!("dom.js"), include_str!("charts.js"), include_str!("page.js")];
        Ok(format!(
            include_str!("page.html"),
            title = excerpt(&self.title).replace('&', "&amp;").replace('<', "&lt;"),
            style = include_str!("page.css"),
            data = embed(&self.data()?),
            script = scripts.concat(),
        ))
    }

    fn data(&self) -> Result<Value, Error> {
        let (model, profiles) = (self.model, Profile::all(self.model.engine.word_weights().view()));
        let mut listed: Vec<usize> = (0..profiles.len()).collect();
        listed.sort_by_key(|&topic| Reverse(self.samples[topic].rows));
        listed.truncate(LISTED);
        let charted = &listed[..listed.len().min(CHARTED)];
        let topic = |&index: &usize| {
            let topic = &model.topics[index];
            let mut links: Vec<_> = charted
                .iter()
                .enumerate()
                .filter(|&(_, &other)| other != index)
                .map(|(place, &other)| (place, profiles[index].likeness(&profiles[other])))
                .collect();
            links.sort_by(|a, b| b.1.total_cmp(&a.1));
            links.retain(|link| link.1 > 0.0);
            let texts = self.texts(index, &profiles[index], TEXT_BYTES / listed.len())?;
            Ok(json!({
                "id": topic.id,
                "name": excerpt(&topic.name),
                "size": self.samples[index].rows,
                "coherence": topic.coherence.map(round),
                "keywords": topic.keywords.iter().map(|word| word.chars().take(40).collect::<String>()).collect::<Value>(),
                "links": links.iter().take(LINKS).map(|&(place, likeness)| json!([place, round(likeness.into())])).collect::<Value>(),
                "texts": texts,
            }))
        };
        let left_out = json!({ "empty": self.empty, "unknown": self.unknown });
        Ok(json!({
            "title": excerpt(&self.title),
            "rows": self.rows,
            "topic_count": profiles.len(),
            "charted": charted.len(),
            "topics": listed.par_iter().map(topic).collect::<Result<Vec<Value>, Error>>()?,
            "timeline": self.timeline.to_json(charted),
            "classes": self.classes.to_json(charted),
            "left_out": left_out,
            "notes": self.notes.iter().take(100).map(|note| excerpt(note)).collect::<Value>(),
            "settings": self.settings(),
        }))
    }

    /// A topic's most typical texts that differ in their words, then others of its sample, up to `bytes`.
    fn texts(
        &self,
        topic: usize,
        profile: &Profile,
        mut bytes: usize,
    ) -> Result<Vec<Value>, Error> {
        let texts: Vec<&Text> = self.samples[topic].texts.values().collect();
        let excerpts: Vec<&str> = texts.iter().map(|text| text.excerpt.as_str()).collect();
        let bags = self.model.lexicon.encode(&Batch::texts(&excerpts))?.corpus;
        let score =
            |at: usize| texts[at].confidence * profile.typicality(bags.document(at as u32).words);
        let (ranked, mut seen) =
            (tersely_numerics::largest((0..texts.len()).map(score), texts.len()), HashSet::new());
        let typical: Vec<usize> = ranked
            .iter()
            .filter(|&&(at, _)| seen.insert(bags.document(at)))
            .map(|&(at, _)| at as usize)
            .take(EXAMPLES)
            .collect();
        let order =
            typical.iter().copied().chain((0..texts.len()).filter(|at| !typical.contains(at)));
        let entries =
            order.map(|at| json!([texts[at].excerpt, texts[at].first_row, texts[at].copies]));
        Ok(entries
            .take_while(|entry| {
                bytes.checked_sub(embed(entry).len() + 1).map(|left| bytes = left).is_some()
            })
            .collect())
    }

    fn settings(&self) -> Vec<(String, String)> {
        let (model, lexicon) = (self.model, &self.model.lexicon);
        let method = match model.method {
            Method::LapDmm | Method::OLapDmm | Method::Dmm => "one topic for each text",
            _ => "a few topics for each text, of which the strongest is counted",
        };
        let source = lexicon
            .language
            .as_ref()
            .map_or("own list".into(), |language| format!("built-in list ({language})"));
        let mut shown = vec![
            ("method".to_owned(), format!("{}: {method}", model.method)),
            ("words known".into(), lexicon.vocabulary.len().to_string()),
            ("stop words".into(), format!("{source}, {} words", lexicon.stop_list.iter().len())),
        ];
        shown.extend(model.embeddings.as_ref().map(|kind| ("embeddings".into(), kind.to_string())));
        let mut chosen = model.chosen.clone();
        chosen.remove("method");
        chosen.entry("seed".into()).or_insert(0.into());
        chosen.entry("preset".into()).or_insert("default".into());
        for (name, value) in chosen {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            shown.push((name.replace('_', " "), excerpt(&text)));
        }
        shown.push(("Tersely".into(), env!("CARGO_PKG_VERSION").into()));
        shown
    }
}

fn round(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// JSON that cannot end the element that holds it.
fn embed(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
