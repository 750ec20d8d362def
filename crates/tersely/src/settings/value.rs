//! The values of settings, read from text.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::str::FromStr;

use super::choices::{Encode, GraphKind, Preset, Prior, Search, StopWords, WordCost};
use super::cleaning::Cleaning;
use super::group_count::Groups;
use crate::base::{Error, Method};

/// What a [`Setting`](crate::Setting) takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingKind {
    /// `true` or `false`.
    Switch,
    /// A whole number.
    Count,
    /// Any number.
    Number,
    /// One of these names.
    Choice(&'static [&'static str]),
    /// Some text.
    Text,
    /// The path of a file to read.
    Path,
}

/// A type that the table of settings may use.
pub(super) trait Value: Sized {
    const KIND: SettingKind;

    /// Reads `text` as the value of the setting `name`.
    fn read(name: &'static str, text: &OsStr) -> Result<Self, Error>;
}

fn unreadable(name: &'static str, text: &OsStr, expected: &'static str) -> Error {
    Error::Unreadable { name, value: text.to_string_lossy().into_owned(), expected }
}

/// Makes values of types that [`str::parse`] reads.
macro_rules! parsed {
    ($($type:ty: $kind:ident, $expected:literal;)+) => {$(
        impl Value for $type {
            const KIND: SettingKind = SettingKind::$kind;

            fn read(name: &'static str, text: &OsStr) -> Result<Self, Error> {
                let value = text.to_str().and_then(|text| text.parse().ok());
                value.ok_or_else(|| unreadable(name, text, $expected))
            }
        }
    )+};
}

parsed! {
    bool: Switch, "true or false";
    u32: Count, "a whole number from 0 to 4294967295";
    u64: Count, "a whole number from 0 up";
    usize: Count, "a whole number from 0 up";
    f64: Number, "a number";
    String: Text, "valid Unicode";
}

/// Makes values of choices. Their errors name the setting that they belong to.
macro_rules! chosen {
    ($($type:ty: $setting:literal;)+) => {$(
        impl FromStr for $type {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self, Error> {
                Self::read($setting, name.as_ref())
            }
        }

        impl Value for $type {
            const KIND: SettingKind = SettingKind::Choice(Self::NAMES);

            fn read(name: &'static str, text: &OsStr) -> Result<Self, Error> {
                let value = text.to_string_lossy().into_owned();
                Self::named(&value).ok_or(Error::UnknownChoice { name, value, choices: Self::NAMES })
            }
        }
    )+};
}

chosen! {
    Method: "method";
    Preset: "preset";
    Prior: "prior";
    GraphKind: "graph";
    Encode: "encode";
    WordCost: "wmd_cost";
    Search: "search";
}

impl Value for PathBuf {
    const KIND: SettingKind = SettingKind::Path;

    fn read(_: &'static str, text: &OsStr) -> Result<Self, Error> {
        Ok(text.into())
    }
}

impl Value for Cleaning {
    const KIND: SettingKind = SettingKind::Text;

    fn read(_: &'static str, text: &OsStr) -> Result<Self, Error> {
        text.to_string_lossy().parse()
    }
}

impl Value for Groups {
    const KIND: SettingKind = SettingKind::Text;

    fn read(_: &'static str, text: &OsStr) -> Result<Self, Error> {
        text.to_string_lossy().parse()
    }
}

impl Value for StopWords {
    const KIND: SettingKind = SettingKind::Text;

    fn read(name: &'static str, text: &OsStr) -> Result<Self, Error> {
        let words = text.to_str().and_then(Self::named);
        words.ok_or_else(|| unreadable(name, text, "auto, none or a language with a list"))
    }
}
