//! Parquet's types as columns of text.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use parquet::basic::{ConvertedType, LogicalType, Repetition};
use parquet::record::Field;
use parquet::schema::types::Type;

use crate::table::Row;

const NANOSECONDS_PER_MICROSECOND: i64 = 1000;

/// How a field becomes cells.
pub(super) enum Shape {
    Plain,
    /// A moment, shown in its zone.
    Moment(TimeZone),
    TimeOfDay,
    /// Each member is a column, or several.
    Struct(Vec<Shape>),
}

impl Shape {
    /// The shapes of the members of `group`. It adds the `names` of their columns, joined by dots.
    pub(super) fn of_members(
        group: &Type,
        prefix: &str,
        zones: &HashMap<String, TimeZone>,
        names: &mut Vec<String>,
    ) -> Vec<Self> {
        let shape = |field: &Type| {
            let name = format!("{prefix}{}", field.name());
            if is_struct(field) {
                return Self::Struct(Self::of_members(field, &format!("{name}."), zones, names));
            }
            let shape = match field.get_basic_info().logical_type_ref() {
                Some(LogicalType::Timestamp(_)) => {
                    Self::Moment(zones.get(&name).cloned().unwrap_or(TimeZone::UTC))
                }
                Some(LogicalType::Time(_)) => Self::TimeOfDay,
                _ => zones.get(&name).cloned().map_or(Self::Plain, Self::Moment),
            };
            names.push(name);
            shape
        };
        group.get_fields().iter().map(AsRef::as_ref).map(shape).collect()
    }

    pub(super) fn write_members(shapes: &[Self], record: parquet::record::Row, row: &mut Row) {
        for (shape, (_, field)) in shapes.iter().zip(record.into_columns()) {
            shape.write(field, row);
        }
    }

    fn write(&self, field: Field, row: &mut Row) {
        // The library knows no nanoseconds, and gives them as plain numbers.
        match (self, field) {
            (Self::Struct(members), Field::Group(record)) => {
                Self::write_members(members, record, row)
            }
            (Self::Struct(members), _) => {
                members.iter().for_each(|member| member.write(Field::Null, row))
            }
            (Self::Moment(zone), field) => {
                row.push(&moment(&field, zone).unwrap_or_else(|| cell(field)))
            }
            (Self::TimeOfDay, Field::Long(nanoseconds)) => {
                row.push(&cell(Field::TimeMicros(nanoseconds / NANOSECONDS_PER_MICROSECOND)));
            }
            (_, field) => row.push(&cell(field)),
        }
    }
}

fn is_struct(field: &Type) -> bool {
    let info = field.get_basic_info();
    let is_repeated = info.has_repetition() && info.repetition() == Repetition::REPEATED;
    field.is_group() && info.converted_type() == ConvertedType::NONE && !is_repeated
}

/// As the library shows a moment in UTC, with the decimals of its unit.
fn moment(field: &Field, zone: &TimeZone) -> Option<String> {
    let (moment, decimals) = match *field {
        Field::TimestampMillis(milliseconds) => (Timestamp::from_millisecond(milliseconds), 3),
        Field::TimestampMicros(microseconds) => (Timestamp::from_microsecond(microseconds), 6),
        Field::Long(nanoseconds) => (Timestamp::from_nanosecond(nanoseconds.into()), 9),
        _ => return None,
    };
    let local = moment.ok()?.to_zoned(zone.clone());
    Some(format!("{} {:.decimals$} {}", local.date(), local.time(), local.strftime("%:z")))
}

fn cell(field: Field) -> String {
    match field {
        Field::Null => String::new(),
        Field::Str(text) => text,
        // Bytes that are no text are a key, such as a UUID.
        Field::Bytes(bytes) => bytes.as_utf8().map_or_else(
            |_| bytes.data().iter().map(|byte| format!("{byte:02x}")).collect(),
            str::to_owned,
        ),
        Field::Float(number) if number.is_nan() => String::new(),
        Field::Double(number) if number.is_nan() => String::new(),
        Field::Float(number) => number.to_string(),
        Field::Double(number) => number.to_string(),
        decimal @ Field::Decimal(_) => decimal.to_string().trim_end_matches('.').to_owned(),
        Field::ListInternal(list) => {
            list.elements().iter().cloned().map(cell).collect::<Vec<_>>().join(" ")
        }
        other => other.to_string(),
    }
}
