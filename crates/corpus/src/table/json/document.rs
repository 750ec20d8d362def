//! Finding the rows in one object of JSON: lists, records under their ids, or columns.

use std::collections::HashMap;

use serde_json::Result;
use serde_json::value::RawValue;

use super::record::{self, MAX_KEY_BYTES, Members, Record, first_sign, flatten, items, members};
use super::scanner::MOST_WRAPPERS;
use crate::table::columns::{loose, word_count};
use crate::table::sniff::SAMPLE;
use crate::table::{Error, Options};

/// Among several lists, that of the texts has this many times the words in a record.
const LEAST_LEAD: f64 = 2.0;

pub(super) enum Rows<'a> {
    /// A list as it was written, and the line that it starts on.
    List {
        text: &'a str,
        line: u64,
    },
    Made(Vec<Record>),
}

struct Candidate<'a> {
    key: String,
    /// Its list, if it is one.
    list: Option<&'a str>,
    /// All of its records, or the first of a list.
    records: Vec<Record>,
}

pub(super) fn parse(text: &[u8]) -> Result<&RawValue> {
    serde_json::from_slice(text)
}

/// The rows of `document`, with their key if they were chosen among others.
pub(super) fn rows<'a>(
    document: &'a RawValue,
    options: &Options,
) -> std::result::Result<(Option<String>, Rows<'a>), Error> {
    let bad_json = |error| Error::BadJson { line: 1, problem: record::problem(&error) };
    let top = members(document).map_err(bad_json)?;
    let mut found = Vec::new();
    // Beside a text, a list is a detail of one row and not the rows.
    let is_record = top.iter().any(|(key, value)| key == "text" && first_sign(value) == b'"');
    if !is_record || options.list.is_some() {
        search(&top, "", 1, &mut found).map_err(bad_json)?;
    }
    if found.is_empty() && options.list.is_none() {
        if top.iter().any(|(_, value)| first_sign(value) == b'[') {
            return Err(Error::NotRecords);
        }
        return Ok((None, Rows::Made(vec![record::of_value(document).map_err(bad_json)?])));
    }

    let is_a_guess = found.len() > 1 && options.list.is_none();
    let Candidate { key, list, records } = choose(found, options)?;
    let rows = list.map_or(Rows::Made(records), |text| {
        let offset = text.as_ptr().addr() - document.get().as_ptr().addr();
        Rows::List { text, line: 1 + document.get()[..offset].matches('\n').count() as u64 }
    });
    Ok((is_a_guess.then_some(key), rows))
}

/// The one that is named, or has most of the expected columns, or by far the most words.
fn choose<'a>(
    mut found: Vec<Candidate<'a>>,
    options: &Options,
) -> std::result::Result<Candidate<'a>, Error> {
    let keys =
        |found: &[Candidate<'_>]| found.iter().map(|candidate| candidate.key.clone()).collect();
    if let Some(key) = &options.list {
        return match found.iter().position(|candidate| candidate.key == *key) {
            Some(at) => Ok(found.swap_remove(at)),
            None => Err(Error::MissingList { key: key.clone(), keys: keys(&found) }),
        };
    }
    for names in [&options.expected[..], &options.likely, &["text".to_owned()]] {
        let most = found.iter().map(|candidate| candidate.columns_among(names)).max();
        found.retain(|candidate| Some(candidate.columns_among(names)) == most);
    }
    let most = found.iter().map(Candidate::words_per_record).fold(0.0, f64::max);
    found.retain(|candidate| LEAST_LEAD * candidate.words_per_record() >= most);
    if found.len() == 1 {
        Ok(found.remove(0))
    } else {
        Err(Error::AmbiguousList { keys: keys(&found) })
    }
}

impl Candidate<'_> {
    fn sample(&self) -> impl Iterator<Item = &(String, String)> {
        self.records.iter().take(SAMPLE).flatten()
    }

    fn columns_among(&self, names: &[String]) -> usize {
        names.iter().filter(|name| self.sample().any(|(key, _)| loose(key) == loose(name))).count()
    }

    fn words_per_record(&self) -> f64 {
        let words: usize = self.sample().map(|(_, cell)| word_count(cell)).sum();
        words as f64 / self.records.len().clamp(1, SAMPLE) as f64
    }
}

/// Adds the tables that `object` is or holds. Its key is `path`, and it lies `depth` deep.
fn search<'a>(
    object: &Members<'a>,
    path: &str,
    depth: usize,
    found: &mut Vec<Candidate<'a>>,
) -> Result<()> {
    if let Some(records) = as_table(object) {
        found.push(Candidate { key: path.to_owned(), list: None, records });
        return Ok(());
    }
    for (name, value) in object {
        let key = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
        if is_list_of_objects(value) {
            let first = items(value)?.into_iter().take(SAMPLE);
            let records = first.filter_map(|item| record::of_value(item).ok()).collect();
            found.push(Candidate { key, list: Some(value.get()), records });
        } else if first_sign(value) == b'{' && depth < MOST_WRAPPERS && key.len() <= MAX_KEY_BYTES {
            search(&members(value)?, &key, depth + 1, found)?;
        }
    }
    Ok(())
}

fn is_list_of_objects(value: &RawValue) -> bool {
    value.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
}

/// The records of an object that is a table itself, in one of the ways of pandas or of a database.
fn as_table(object: &Members<'_>) -> Option<Vec<Record>> {
    let records = under_column_names(object)
        .or_else(|| of_listed_columns(object))
        .or_else(|| of_numbered_columns(object))
        .or_else(|| under_ids(object))?;
    (!records.is_empty()).then_some(records)
}

/// `{"columns": ["text"], "data": [["late"], ["lost"]]}`.
fn under_column_names(object: &Members<'_>) -> Option<Vec<Record>> {
    let member = |name: &str| object.iter().find(|(key, _)| key == name).map(|&(_, value)| value);
    let names: Vec<String> = serde_json::from_str(member("columns")?.get()).ok()?;
    let mut records = Vec::new();
    for row in items(member("data").or(member("rows"))?).ok()? {
        let mut record = Record::new();
        for (name, value) in names.iter().zip(items(row).ok()?) {
            add(name, value, &mut record)?;
        }
        records.push(record);
    }
    Some(records)
}

/// `{"id": [1, 2], "text": ["late", "lost"]}`, with at most some numbers beside them.
fn of_listed_columns(object: &Members<'_>) -> Option<Vec<Record>> {
    let is_other =
        |value: &RawValue| b"\"{".contains(&first_sign(value)) || is_list_of_objects(value);
    if object.iter().any(|(_, value)| is_other(value)) {
        return None;
    }
    let mut records: Option<Vec<Record>> = None;
    for (name, list) in object.iter().filter(|(_, value)| first_sign(value) == b'[') {
        let values = items(list).ok()?;
        let records = records.get_or_insert_with(|| vec![Record::new(); values.len()]);
        if records.len() != values.len() {
            return None;
        }
        records.iter_mut().zip(values).try_for_each(|(record, value)| add(name, value, record))?;
    }
    records
}

/// `{"id": {"0": 1, "1": 2}, "text": {"0": "late", "1": "lost"}}`. Records under their ids look the same, so
/// the inner keys must look like ids where the outer ones do not, or a column must be called `text`.
fn of_numbered_columns(object: &Members<'_>) -> Option<Vec<Record>> {
    let has_digit = |key: &str| key.contains(|c: char| c.is_ascii_digit());
    let are_names = !object.iter().all(|(name, _)| has_digit(name));
    let has_text = object.iter().any(|(name, _)| loose(name) == "text");
    let is_id = |key: &str| has_text || is_number(key) || (are_names && has_digit(key));
    let mut records: Vec<Record> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    for (name, column) in object {
        for (number, value) in members(column).ok()? {
            if !is_id(&number) || first_sign(value) == b'{' {
                return None;
            }
            let place = *places.entry(number).or_insert(records.len());
            records.resize_with(places.len(), Record::new);
            add(name, value, &mut records[place])?;
        }
    }
    Some(records)
}

/// `{"101": {"text": "late"}, "102": {"text": "lost"}}`, or `{"101": "late", "102": "lost"}`. The keys
/// become the column `id`, or `key` if there is one of that name.
fn under_ids(object: &Members<'_>) -> Option<Vec<Record>> {
    let are_numbered = object.iter().all(|(key, _)| is_number(key));
    let are_objects = object.iter().all(|(_, value)| first_sign(value) == b'{');
    if !(are_numbered || (are_objects && object.len() > 1)) || wraps_lists(object) {
        return None;
    }
    let mut records: Vec<Record> =
        object.iter().map(|(_, value)| record::of_value(value).ok()).collect::<Option<_>>()?;
    let have = |name: &str| {
        records.iter().filter(|record| record.iter().any(|(key, _)| key == name)).count()
    };
    let first_keys = || records.iter().take(1).flatten().take(SAMPLE).map(|(key, _)| key);
    let usual_keys = first_keys().filter(|key| 2 * have(key) > records.len()).count();
    if !are_numbered && 2 * usual_keys <= first_keys().count() {
        return None;
    }
    let name = if have("id") == 0 { "id" } else { "key" };
    for (record, (id, _)) in records.iter_mut().zip(object) {
        record.insert(0, (name.to_owned(), id.clone()));
    }
    Some(records)
}

/// Whether the first member has a list of objects, and no text of its own.
fn wraps_lists(object: &Members<'_>) -> bool {
    let inner = object.first().and_then(|(_, first)| members(first).ok()).unwrap_or_default();
    inner.iter().any(|(_, value)| is_list_of_objects(value))
        && inner.iter().all(|(_, value)| first_sign(value) != b'"')
}

/// A name is copied into every record, so it must be short.
fn add(name: &str, value: &RawValue, record: &mut Record) -> Option<()> {
    (name.len() <= MAX_KEY_BYTES).then(|| flatten(name.to_owned(), value, record).ok())?
}

fn is_number(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_digit())
}
