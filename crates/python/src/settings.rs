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
    // Words must pass through the setters, which spell them as the tokeniser does.
    let [ignore, keep, seeds, stop_words] =
        ["ignore", "keep", "seed_words", "stop_words"].map(|name| settings.remove(name));
    for (name, value) in &settings {
        parse::<Builder>(name, json!({ name: value })).map(drop)?;
    }
    let words = |name, list: Option<Value>| {
        list.map_or(Ok(Vec::new()), |list| parse::<Vec<String>>(name, list))
    };
    let mut builder = parse::<Builder>("settings", settings.into())?
        .ignore(words("ignore", ignore)?)
        .keep(words("keep", keep)?);
    for (name, list) in seeds.map_or(Ok(Map::new()), |seeds| parse("seed_words", seeds))? {
        builder = builder.seed_topic(name, words("seed_words", Some(list))?);
    }
    let stop_words = match stop_words {
        None => None,
        Some(Value::String(name)) => Some(named(&name)?),
        list => Some(StopWords::List(words("stop_words", list)?.into_iter().collect())),
    };
    Ok(builder.stop_words(stop_words).build().map_err(Failure::from)?)
}

fn named(name: &str) -> PyResult<StopWords> {
    match name {
        "auto" => Ok(StopWords::Auto),
        "none" => Ok(StopWords::List(StopList::new())),
        _ => StopList::language(name).map(StopWords::List).ok_or_else(|| {
            let languages = StopList::languages().collect::<Vec<_>>().join(", ");
            PyValueError::new_err(format!(
                "stop_words is {name:?}, but must be auto, none, a list or one of {languages}"
            ))
        }),
    }
}

fn parse<T: DeserializeOwned>(name: &str, value: Value) -> PyResult<T> {
    serde_json::from_value(value).map_err(|error| PyValueError::new_err(format!("{name}: {error}")))
}
