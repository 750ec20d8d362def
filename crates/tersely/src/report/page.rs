//! The page: data as JSON, and a script that shows it.

use std::cmp::Reverse;
use std::collections::HashSet;

use rayon::prelude::*;
use serde_json::{Value, json};
use tersely_corpus::clean::Removal;
use tersely_corpus::{DocId, Documents};
use tersely_numerics::largest;

use super::builder::Report;
use super::excerpt::excerpt;
use super::sample::Text;
use crate::base::Error;
use crate::dataset::{Batch, Needs};
use crate::text::{Analyzer, require_analyzer};
use crate::topics::Profile;

/// The largest topics, which the page lists; and those of them that it also charts.
const LISTED: usize = 1000;
const CHARTED: usize = 200;
const TEXT_BYTES: usize = 2_500_000;
const LINKS: usize = 4;
const EXAMPLES: usize = 8;
/// Examples are chosen among this many of the surest texts, as each must be read again.
const CANDIDATES: usize = 200;
const NOTES: usize = 100;
const KEYWORD_CHARACTERS: usize = 40;

impl Report<'_> {
    /// The page. It needs no network, and its policy forbids any request.
    ///
    /// # Errors
    /// If the model has an analyzer of your own, or the texts cannot be read into words.
    pub fn to_html(&self) -> Result<String, Error> {
        self.page(None)
    }

    /// The same for a model with an analyzer of your own, which it needs to find typical texts.
    ///
    /// # Errors
    /// If the model has another analyzer, or the texts cannot be read into words.
    pub fn to_html_with(&self, analyzer: &Analyzer<'_>) -> Result<String, Error> {
        self.page(Some(analyzer))
    }

    fn page(&self, analyzer: Option<&Analyzer<'_>>) -> Result<String, Error> {
        let needed = self.model.lexicon.rules.saved().analyzer.as_deref();
        require_analyzer(needed, analyzer.map(Analyzer::name))?;
        let scripts = [include_str!("dom.js"), include_str!("charts.js"), include_str!("page.js")];
        Ok(format!(
            include_str!("page.html"),
            title = excerpt(&self.title).replace('&', "&amp;").replace('<', "&lt;"),
            style = include_str!("page.css"),
            data = embed(&self.data(analyzer)?),
            script = scripts.concat(),
        ))
    }

    fn data(&self, analyzer: Option<&Analyzer<'_>>) -> Result<Value, Error> {
        let profiles = Profile::all(self.model.engine.word_weights().view());
        let mut listed: Vec<usize> = (0..profiles.len()).collect();
        listed.retain(|&topic| !self.model.topics()[topic].is_dropped());
        let topic_count = listed.len();
        listed.sort_by_key(|&topic| Reverse(self.samples[topic].rows));
        listed.truncate(LISTED);
        let charted = &listed[..listed.len().min(CHARTED)];

        let topic = |&index: &usize| {
            let topic = &self.model.topics()[index];
            let shortened = |word: &String| word.chars().take(KEYWORD_CHARACTERS).collect();
            let keywords: Vec<String> = topic.keywords.iter().map(shortened).collect();
            let texts = self.typical_first(index, &profiles[index], analyzer)?;
            Ok(json!({
                "id": topic.id,
                "name": excerpt(&topic.name),
                "is_named": topic.is_named,
                "size": self.samples[index].rows,
                "coherence": topic.coherence.map(round),
                "keywords": keywords,
                "links": links(index, charted, &profiles),
                "texts": as_many_as_fit(&texts, TEXT_BYTES / listed.len()),
            }))
        };
        let topics: Vec<Value> = listed.par_iter().map(topic).collect::<Result<_, Error>>()?;
        let notes = self.notes.iter().take(NOTES).map(|note| excerpt(note));
        let notes: Vec<String> = notes.chain(self.warnings()).collect();
        Ok(json!({
            "title": excerpt(&self.title),
            "rows": self.rows,
            "topic_count": topic_count,
            "charted": charted.len(),
            "topics": topics,
            "timeline": self.timeline.to_json(charted),
            "classes": self.classes.to_json(charted),
            "left_out": { "non_answer": self.non_answers, "empty": self.empty, "unknown": self.unknown, "dropped": self.dropped },
            "off_topic": self.off_topic,
            "cleaning": self.cleaning.iter().map(removal).collect::<Value>(),
            "notes": notes,
            "settings": self.settings(),
        }))
    }

    /// A topic's most typical texts that differ in their words, then the others of its sample. A text
    /// whose copies lead the topic comes before them all.
    fn typical_first(
        &self,
        topic: usize,
        profile: &Profile,
        analyzer: Option<&Analyzer<'_>>,
    ) -> Result<Vec<&Text>, Error> {
        let texts: Vec<&Text> = self.samples[topic].texts.values().collect();
        let surest = largest(texts.iter().map(|text| text.confidence), CANDIDATES);
        let candidate = |at: usize| texts[surest[at].0 as usize];
        let excerpts: Vec<&str> = (0..surest.len()).map(|at| &*candidate(at).excerpt).collect();
        let mut batch = Batch::texts(&excerpts);
        if let Some(analyzer) = analyzer {
            batch = batch.analyzer(analyzer);
        }
        let words_only =
            Needs { analyzer: self.model.lexicon.rules.saved().analyzer.clone(), embeddings: None };
        let bags = self.model.lexicon.read(&batch, &words_only, None)?.corpus;

        let bag = |at: usize| bags.document(at as DocId);
        let score = |at: usize| candidate(at).confidence * profile.typicality(bag(at).words);
        let ranked = largest((0..surest.len()).map(score), surest.len());
        let mut seen = HashSet::new();
        let distinct =
            ranked.into_iter().map(|(at, _)| at as usize).filter(|&at| seen.insert(bag(at)));
        let typical: Vec<usize> = distinct.take(EXAMPLES).map(|at| surest[at].0 as usize).collect();
        let others = (0..texts.len()).filter(|at| !typical.contains(at));
        let ordered = typical.iter().copied().chain(others).map(|at| texts[at]);
        let commonest = self.samples[topic].commonest();
        let is_other = |text: &&Text| commonest.is_none_or(|first| first.excerpt != text.excerpt);
        Ok(commonest.into_iter().chain(ordered.filter(is_other)).collect())
    }

    fn settings(&self) -> Vec<(String, String)> {
        let (model, rules) = (self.model, self.model.lexicon.rules.saved());
        let method = if model.method.is_sparse() {
            "a few topics for each text, of which the strongest is counted"
        } else {
            "one topic for each text"
        };
        let source = match rules.languages.as_slice() {
            [] => "own list".to_owned(),
            languages => format!("built-in list ({})", languages.join(", ")),
        };
        let mut shown = vec![
            ("method".to_owned(), format!("{}: {method}", model.method)),
            ("words known".into(), model.vocabulary().len().to_string()),
            ("stop words".into(), format!("{source}, {} words", rules.stop_list.iter().len())),
        ];
        if let Some(stemmer) = rules.stemmer {
            shown.push((
                "forms of a word".into(),
                format!("counted as one ({})", stemmer.language()),
            ));
        }
        if let Some(name) = &rules.analyzer {
            shown.push(("analyzer".into(), excerpt(name)));
        }
        if let Some((encoder, read)) = model.encoder().zip(model.encode()) {
            shown.push(("encoder".into(), format!("{} (encode: {read})", excerpt(encoder))));
        } else if let Some(meaning) = &model.meaning {
            shown.push(("embeddings".into(), meaning.kind.to_string()));
        }
        let mut chosen = model.chosen.clone();
        chosen.remove("method");
        chosen.remove("encode");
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

fn removal(removal: &Removal) -> Value {
    json!({ "step": removal.step.as_str(), "rows": removal.rows, "commonest": removal.commonest })
}

/// The `charted` topics that are most like `topic`, each as its place in that list and its likeness.
fn links(topic: usize, charted: &[usize], profiles: &[Profile]) -> Vec<Value> {
    let mut links = Vec::new();
    for (place, &other) in charted.iter().enumerate() {
        let likeness = profiles[topic].likeness(&profiles[other]);
        if other != topic && likeness > 0.0 {
            links.push((place, likeness));
        }
    }
    links.sort_by(|(_, first), (_, second)| second.total_cmp(first));
    links.truncate(LINKS);
    links.into_iter().map(|(place, likeness)| json!([place, round(likeness.into())])).collect()
}

/// The first of `texts`, up to `bytes` of JSON.
fn as_many_as_fit(texts: &[&Text], bytes: usize) -> Vec<Value> {
    let mut entries = Vec::new();
    let mut used = 0;
    for text in texts {
        let entry = json!([text.excerpt, text.first_row, text.copies]);
        used += embed(&entry).len() + ",".len();
        if used > bytes {
            break;
        }
        entries.push(entry);
    }
    entries
}

/// Three decimals are all that the page shows.
fn round(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// JSON that cannot end the element that holds it.
fn embed(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
