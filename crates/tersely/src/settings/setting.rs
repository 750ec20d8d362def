//! The settings as data, for a program that offers them to its own users.

use std::ffi::OsStr;

use super::declare::Line;
use super::table::{Builder, LINES};
use super::value::SettingKind;
use crate::base::Error;

/// One setting of a [`Builder`], described for a command line or a form.
///
/// ```
/// use tersely::{Setting, Tersely};
///
/// let beta = Setting::all().find(|setting| setting.name() == "beta").unwrap();
/// assert_eq!(beta.apply(Tersely::builder(), "0.05")?, Tersely::builder().beta(0.05));
/// # Ok::<(), tersely::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Setting(&'static Line);

impl Setting {
    /// Every setting that takes one value. That leaves out the lists of words.
    pub fn all() -> impl Iterator<Item = Self> {
        LINES.iter().map(Self)
    }

    /// The name of its setter.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// What it does, in a sentence or two.
    pub fn help(self) -> &'static str {
        self.0.help.trim_start()
    }

    /// What holds under the default preset if it is left out, in words. `None` if it is then off.
    pub fn default(self) -> Option<&'static str> {
        Some(self.0.default).filter(|text| !text.is_empty())
    }

    /// The heading that it shares with its neighbours in the list.
    pub fn heading(self) -> &'static str {
        self.0.group.heading()
    }

    /// What it takes.
    pub fn kind(self) -> SettingKind {
        self.0.kind
    }

    /// Sets it to the value that `text` spells.
    ///
    /// # Errors
    /// If `text` is not of its [kind](Self::kind). [`Builder::build`] checks the range.
    pub fn apply(self, mut builder: Builder, text: impl AsRef<OsStr>) -> Result<Builder, Error> {
        builder.read(self.0, text.as_ref())?;
        Ok(builder)
    }
}
