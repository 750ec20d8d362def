//! How the topics were found, as the page lists it.

use crate::model::Model;
use crate::report::excerpt::excerpt;

/// Each with its name.
pub(super) fn settings(model: &Model) -> Vec<(String, String)> {
    let rules = model.lexicon.rules.saved();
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
        shown.push(("forms of a word".into(), format!("counted as one ({})", stemmer.language())));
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
