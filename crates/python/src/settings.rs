//! Settings from a JSON object with the names of the builder's setters.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tersely::corpus::text::StopList;
use tersely::{Builder, StopWords, Tersely};

use crate::failure::Failure;

pub(crate) fn resolve(json: &str) -> PyResult<Tersely> {
    let mut settings: Map<String, Value> = serde_json::from_str(json).map_err(Failure::from)?;
    let [seeds, stop_words] = ["seed_words", "stop_words"].map(|name| settings.remove(name));
    if let Some(clean) = settings.get_mut("clean").filter(|clean| clean.is_array()) {
        let steps: Vec<String> = parse("clean", clean.take())?;
        *clean = if steps.is_empty() { "none".into() } else { steps.join(",").into() };
    }
    for (name, value) in &settings {
        parse::<Builder>(name, json!({ name: value })).map(drop)?;
    }
    let mut builder: Builder = parse("settings", settings.into())?;
    for (name, words) in seeds.map_or(Ok(Map::new()), |seeds| parse("seed_words", seeds))? {
        builder = builder.seed_words(name, parse::<Vec<String>>("seed_words", words)?);
    }
    let stop_words = match stop_words {
        None => None,
        Some(Value::String(name)) => Some(named(&name)?),
        Some(list) => {
            Some(StopWords::List(parse::<Vec<String>>("stop_words", list)?.into_iter().collect()))
        }
    };
    Ok(builder.stop_words(stop_words).build().map_err(Failure::from)?)
}

fn named(name: &str) -> PyResult<StopWords> {
    StopWords::named(name).ok_or_else(|| {
        let languages = StopList::languages().collect::<Vec<_>>().join(", ");
        PyValueError::new_err(format!(
            "stop_words is {name:?}, but must be auto, none, a list or one of {languages}"
        ))
    })
}

fn parse<T: DeserializeOwned>(name: &str, value: Value) -> PyResult<T> {
    serde_json::from_value(value).map_err(|error| PyValueError::new_err(format!("{name}: {error}")))
}
