//! One value of JSON as named cells. Values stay raw, so that numbers keep their digits.

use serde::de::{Deserializer, Error as _, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Result, Value};

use super::repair::repaired;

/// Joining a long key to each of many members would multiply the input.
pub(super) const MAX_KEY_BYTES: usize = 200;
/// Each level of nesting is read again, so those below this stay as text.
const MOST_LEVELS: usize = 16;

/// Keys with their cells.
pub(super) type Record = Vec<(String, String)>;
/// The members of an object, in their order.
pub(super) type Members<'a> = Vec<(String, &'a RawValue)>;

/// The record that `text` holds, or what is wrong with it.
pub(super) fn parse(text: &[u8]) -> std::result::Result<Record, String> {
    let read = |text: &[u8]| of_value(serde_json::from_slice(text)?);
    read(text).or_else(|_| read(&repaired(text))).map_err(|error| problem(&error))
}

/// The library's place is within the record, which would mislead.
pub(super) fn problem(error: &serde_json::Error) -> String {
    error.to_string().split(" at line").next().unwrap_or_default().to_owned()
}

pub(super) fn of_value(value: &RawValue) -> Result<Record> {
    let mut record = Record::new();
    match first_sign(value) {
        b'{' => {
            for (key, member) in members(value)? {
                flatten(key, member, &mut record)?;
            }
        }
        b'[' => {
            return Err(serde_json::Error::custom("expected an object or a string, not a list"));
        }
        b'n' => {}
        _ => flatten("text".into(), value, &mut record)?,
    }
    Ok(record)
}

/// Adds `value` to `record`. An object becomes several cells, whose keys are joined by dots.
pub(super) fn flatten(key: String, value: &RawValue, record: &mut Record) -> Result<()> {
    if first_sign(value) != b'{' || key.len() > MAX_KEY_BYTES {
        record.push((key, cell(value, MOST_LEVELS)?));
        return Ok(());
    }
    let mut inner = members(value)?.into_iter();
    inner.try_for_each(|(name, member)| flatten(format!("{key}.{name}"), member, record))
}

fn cell(value: &RawValue, levels: usize) -> Result<String> {
    Ok(match first_sign(value) {
        b'n' => String::new(),
        b'"' => serde_json::from_str(value.get())?,
        b'[' if levels > 0 => {
            let cells = items(value)?.into_iter().map(|item| cell(item, levels - 1));
            cells.collect::<Result<Vec<_>>>()?.join(" ")
        }
        b'{' => serde_json::from_str::<Value>(value.get())?.to_string(),
        _ => value.get().to_owned(),
    })
}

/// It tells the type of a value.
pub(super) fn first_sign(value: &RawValue) -> u8 {
    value.get().as_bytes()[0]
}

pub(super) fn items(list: &RawValue) -> Result<Vec<&RawValue>> {
    serde_json::from_str(list.get())
}

pub(super) fn members(object: &RawValue) -> Result<Members<'_>> {
    object.deserialize_map(InOrder)
}

struct InOrder;

impl<'a> Visitor<'a> for InOrder {
    type Value = Members<'a>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> std::result::Result<Members<'a>, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
