//! What each line of the table of settings turns into.

use serde::{Deserialize, Serialize};

use super::group::Group;
use super::value::SettingKind;

/// What the table says about one setting.
#[derive(Debug)]
pub(super) struct Line {
    pub(super) name: &'static str,
    pub(super) help: &'static str,
    /// Empty if the setting does nothing unless it is chosen.
    pub(super) default: &'static str,
    pub(super) group: Group,
    pub(super) kind: SettingKind,
}

/// A topic that the user expects.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SeedTopic {
    pub(crate) name: String,
    pub(crate) words: Vec<String>,
}

/// A setter takes a value or an `Option` of one. A text or a path takes whatever converts to it.
macro_rules! setter {
    ($(#[$doc:meta])* $name:ident: $type:ty) => {
        $(#[$doc])*
        pub fn $name(mut self, $name: impl Into<Option<$type>>) -> Self {
            self.$name = $name.into();
            self
        }
    };
    ($(#[$doc:meta])* $name:ident: $type:ty as $from:ty) => {
        $(#[$doc])*
        pub fn $name(mut self, $name: impl Into<$from>) -> Self {
            self.$name = Some($name.into());
            self
        }
    };
}

/// Declares `Builder`, with a field and a setter for each setting, and `LINES`, which describes them.
macro_rules! settings {
    ($($group:ident {
        $($(#[doc = $help:literal])+ $name:ident: $type:ty $(as $from:ty)? $(= $default:literal)?,)+
    })+) => {
        /// Settings for a fit, not yet checked. Those left out come from the [`Preset`].
        ///
        /// No setting is ignored: one that does not apply to the method is an error.
        ///
        /// With serde it is a map from the names of the setters to the values that were chosen.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[must_use]
        pub struct Builder {
            $($(
                #[serde(skip_serializing_if = "Option::is_none")]
                pub(super) $name: Option<$type>,
            )+)+
            #[serde(skip_serializing_if = "Vec::is_empty")]
            pub(super) ignore: Vec<String>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            pub(super) keep: Vec<String>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            pub(super) non_answers: Vec<String>,
            #[serde(rename = "seed_words", skip_serializing_if = "Vec::is_empty")]
            pub(super) seeds: Vec<SeedTopic>,
        }

        pub(super) const LINES: &[Line] = &[$($(
            Line {
                name: stringify!($name),
                help: concat!($($help),+),
                default: concat!($($default)?),
                group: Group::$group,
                kind: <$type as Value>::KIND,
            },
        )+)+];

        impl Builder {
            $($(
                setter! {
                    $(#[doc = $help])+
                    $(#[doc = concat!(" Default: ", $default, ".")])?
                    $name: $type $(as $from)?
                }
            )+)+

            /// The lines of the settings that were chosen.
            pub(super) fn chosen(&self) -> impl Iterator<Item = &'static Line> {
                let is_chosen = [$($(self.$name.is_some(),)+)+];
                LINES.iter().zip(is_chosen).filter_map(|(line, chosen)| chosen.then_some(line))
            }

            /// Reads `text` as the value of the setting on `line`.
            pub(super) fn read(&mut self, line: &Line, text: &OsStr) -> Result<(), Error> {
                $($(
                    if line.name == stringify!($name) {
                        self.$name = Some(Value::read(line.name, text)?);
                    }
                )+)+
                Ok(())
            }
        }
    };
}

pub(super) use {setter, settings};
