//! The setting that chooses the steps of cleaning.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tersely_corpus::clean::Step;

use crate::base::Error;

const NAMES: &[&str] = &["auto", "none", "html", "quotes", "handles", "boilerplate", "non-answers"];

/// The [steps](Step) that clean a text before it is split into words. It is written, also by serde, as
/// `auto`, `none`, or the names of steps between commas.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum Cleaning {
    /// Every step. Each changes only the texts that call for it. Tokens, counts and the texts of an
    /// [`Analyzer`](crate::Analyzer) are never cleaned.
    #[default]
    Auto,
    /// These steps, which may be none.
    Only(Vec<Step>),
}

impl Cleaning {
    pub(super) fn steps(&self) -> &[Step] {
        match self {
            Self::Auto => Step::ALL,
            Self::Only(steps) => steps,
        }
    }
}

impl FromStr for Cleaning {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let step = |name: &str| match name.trim() {
            "auto" | "none" => {
                let expected = "auto, none, or steps between commas";
                Err(Error::Unreadable { name: "clean", value: text.into(), expected })
            }
            name => Step::named(name).ok_or_else(|| Error::UnknownChoice {
                name: "clean",
                value: name.into(),
                choices: NAMES,
            }),
        };
        match text {
            "auto" => Ok(Self::Auto),
            "none" => Ok(Self::Only(Vec::new())),
            names => names.split(',').map(step).collect::<Result<_, _>>().map(Self::Only),
        }
    }
}

impl TryFrom<String> for Cleaning {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Cleaning> for String {
    fn from(cleaning: Cleaning) -> Self {
        match cleaning {
            Cleaning::Auto => "auto".into(),
            Cleaning::Only(steps) if steps.is_empty() => "none".into(),
            Cleaning::Only(steps) => {
                let names: Vec<&str> = steps.into_iter().map(Step::as_str).collect();
                names.join(",")
            }
        }
    }
}
