//! How many groups the topics are put into.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::Error;

/// How many [groups](crate::Group) a fit makes. It is read from `auto` or a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", expecting = "auto, or a number of groups")]
#[non_exhaustive]
pub enum Groups {
    /// A few: about 1.3 times the root of the number of topics, and at most 25.
    Auto,
    /// This many, or one for each topic if those are fewer.
    #[serde(untagged)]
    Count(usize),
}

impl FromStr for Groups {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text == "auto" {
            return Ok(Self::Auto);
        }
        let expected = "auto, or a whole number from 1 up";
        let unreadable = |_| Error::Unreadable { name: "groups", value: text.to_owned(), expected };
        text.parse().map(Self::Count).map_err(unreadable)
    }
}
