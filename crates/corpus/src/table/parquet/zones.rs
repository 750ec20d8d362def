//! The time zones of columns. Parquet has no place for them, so Arrow adds its own schema to the file.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use parquet::file::metadata::FileMetaData;
use polars_arrow_format::ipc::planus::ReadAsRoot;
use polars_arrow_format::ipc::{FieldRef, MessageHeaderRef, MessageRef, TypeRef};

const SCHEMA_KEY: &str = "ARROW:schema";
/// A marker and a length come before the message.
const PREFIX_BYTES: usize = 8;
/// Fields can refer to one another many times over, so only this many are looked at.
const MOST_FIELDS: usize = 100_000;
const MOST_NAME_BYTES: usize = 1000;

/// The zone of each column that has a known one, by the column's name.
pub(super) fn of_columns(metadata: &FileMetaData) -> HashMap<String, TimeZone> {
    let mut pairs = metadata.key_value_metadata().into_iter().flatten();
    let encoded = pairs.find(|pair| pair.key == SCHEMA_KEY).and_then(|pair| pair.value.as_ref());
    let message = encoded.and_then(|encoded| BASE64_STANDARD.decode(encoded).ok());
    message.and_then(|message| of_schema(message.get(PREFIX_BYTES..)?)).unwrap_or_default()
}

fn of_schema(message: &[u8]) -> Option<HashMap<String, TimeZone>> {
    let MessageHeaderRef::Schema(schema) =
        MessageRef::read_as_root(message).ok()?.header().ok()??
    else {
        return None;
    };
    let mut zones = HashMap::new();
    let mut lists = vec![(String::new(), schema.fields().ok()??)];
    let mut room = MOST_FIELDS;
    while let Some((prefix, fields)) = lists.pop() {
        room = room.checked_sub(fields.len())?;
        for field in fields.iter().flatten() {
            let name = format!("{prefix}{}", field.name().ok()??);
            if let Some(members) = field.children().ok()?.filter(|_| name.len() <= MOST_NAME_BYTES)
            {
                lists.push((format!("{name}."), members));
            }
            zones.extend(zone_of(field).map(|zone| (name, zone)));
        }
    }
    Some(zones)
}

fn zone_of(field: FieldRef<'_>) -> Option<TimeZone> {
    let TypeRef::Timestamp(timestamp) = field.type_().ok()?? else { return None };
    DateTimeParser::new().parse_time_zone(timestamp.timezone().ok()??).ok()
}
