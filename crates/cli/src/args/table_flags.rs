//! A flag for each line of the library's table of settings.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use tersely::{Builder, Setting, SettingKind};

/// The settings that were given, each with its value as it was typed.
#[derive(Debug)]
pub(super) struct TableFlags(Vec<(Setting, OsString)>);

impl TableFlags {
    /// Adds a flag for each setting that `command` has none for.
    pub(super) fn add_missing(command: Command) -> Command {
        let flags: Vec<Arg> = missing_from(&command).map(flag).collect();
        command.args(flags)
    }

    /// Reads the settings that are not among `own_flags`.
    pub(super) fn read(matches: &ArgMatches, own_flags: &Command) -> Self {
        let mut given = Vec::new();
        for setting in missing_from(own_flags) {
            // A switch that was left out has a value too, and must not count as chosen.
            let was_typed = matches.value_source(setting.name()) == Some(ValueSource::CommandLine);
            let value = matches.get_raw(setting.name()).and_then(|mut values| values.next());
            if let Some(value) = value.filter(|_| was_typed) {
                given.push((setting, value.to_owned()));
            }
        }
        Self(given)
    }

    pub(super) fn apply(&self, mut builder: Builder) -> Result<Builder, tersely::Error> {
        for (setting, value) in &self.0 {
            builder = setting.apply(builder, value)?;
        }
        Ok(builder)
    }

    /// The files that they name.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        let paths = self.0.iter().filter(|(setting, _)| setting.kind() == SettingKind::Path);
        paths.map(|(_, value)| Path::new(value))
    }
}

fn missing_from(command: &Command) -> impl Iterator<Item = Setting> {
    let has_flag = |name: &str| command.get_arguments().any(|flag| flag.get_id() == name);
    Setting::all().filter(move |setting| !has_flag(setting.name()))
}

fn flag(setting: Setting) -> Arg {
    let flag = Arg::new(setting.name())
        .long(setting.name().replace('_', "-"))
        .help(help(setting))
        .help_heading(setting.heading());
    match setting.kind() {
        SettingKind::Switch => flag.action(ArgAction::SetTrue),
        SettingKind::Count => flag.value_name("N").value_parser(value_parser!(u64)),
        SettingKind::Number => flag.value_name("X").value_parser(value_parser!(f64)),
        SettingKind::Path => flag.value_name("FILE").value_parser(value_parser!(PathBuf)),
        SettingKind::Choice(names) => {
            flag.value_name("NAME").value_parser(PossibleValuesParser::new(names))
        }
        _ => flag.value_name("TEXT"),
    }
}

/// The table's help, in the style of the other flags.
fn help(setting: Setting) -> String {
    let help = setting.help().trim_end_matches('.').replace('`', "");
    match setting.default() {
        Some(default) => format!("{help} [default: {default}]"),
        None => help,
    }
}
