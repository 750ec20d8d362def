//! Times `C_V`, from token strings to scores, on a JSON file of `texts` and `topics`.

use std::io::Write;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tersely::corpus::Vocabulary;
use tersely::metrics::{CV_WINDOW, Coherence, Cooccurrence, WordLists};

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).context("usage: coherence FILE.json")?;
    let mut input: Value = serde_json::from_slice(&std::fs::read(path)?)?;
    let mut lists = |key: &str| -> Result<Vec<Vec<String>>> {
        let value = input.get_mut(key).with_context(|| format!("the file has no `{key}`"))?;
        Ok(serde_json::from_value(value.take())?)
    };
    let (texts, topics) = (lists("texts")?, lists("topics")?);

    let began = Instant::now();
    let mut vocabulary = Vocabulary::new();
    let ids = texts.iter().map(|text| text.iter().map(|token| vocabulary.insert(token)).collect());
    let ids = ids.collect::<Result<Vec<Vec<_>>, _>>()?;
    let topics = WordLists::new(&topics, &vocabulary);
    let scores = Cooccurrence::of_windows(&ids, CV_WINDOW, topics.ids())?.score(Coherence::Cv);
    let seconds = began.elapsed().as_secs_f64();

    Ok(writeln!(std::io::stdout(), "{}", json!({ "c_v": scores, "seconds": seconds }))?)
}
