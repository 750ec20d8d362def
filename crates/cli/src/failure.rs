//! From errors to messages and exit statuses.

use std::io::ErrorKind;

use tersely::Error;
use tersely::corpus::table;
use tersely::report::DateError;

use crate::output::terminal;

pub(crate) const WRONG_CALL: u8 = 2;

/// A mistake in the arguments that only shows after parsing them.
#[derive(Debug)]
pub(crate) struct WrongCall(pub(crate) String);

impl std::fmt::Display for WrongCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

/// Prints `error`, and gives the exit status.
pub(crate) fn report(error: &anyhow::Error) -> u8 {
    let is_closed_pipe = |io: &std::io::Error| io.kind() == ErrorKind::BrokenPipe;
    if error.chain().filter_map(|cause| cause.downcast_ref()).any(is_closed_pipe) {
        return 0;
    }
    let (mut message, setting, hint) = (format!("{error:#}"), setting_of(error), hint(error));
    if let Some((name, cause)) = &setting {
        // The libraries name a setting first, and each setting is the flag of that name.
        message = message
            .replace(cause, &cause.replacen(name, &format!("--{}", name.replace('_', "-")), 1));
    }
    terminal::note("error", message + &hint.map_or(String::new(), |hint| format!("; {hint}")));
    let names_nothing = matches!(
        of_table(error),
        Some(
            table::Error::MissingColumn { .. }
                | table::Error::MissingSheet { .. }
                | table::Error::MissingList { .. }
        )
    ) || matches!(
        error.downcast_ref(),
        Some(
            Error::NothingToMerge
                | Error::CannotSplit { .. }
                | Error::BadName
                | Error::Unsupported { .. }
        )
    );
    if setting.is_some() || hint.is_some() || names_nothing || error.is::<WrongCall>() {
        WRONG_CALL
    } else {
        1
    }
}

fn of_table(error: &anyhow::Error) -> Option<&table::Error> {
    error.downcast_ref().map(table::Error::innermost)
}

/// The setting that `error` is about, with its message.
fn setting_of(error: &anyhow::Error) -> Option<(&'static str, String)> {
    let name = match (error.downcast_ref(), of_table(error)) {
        (
            Some(
                Error::Parameter { name, .. }
                | Error::Inapplicable { name, .. }
                | Error::Missing { name, .. }
                | Error::UnknownChoice { name, .. }
                | Error::Unreadable { name, .. },
            ),
            _,
        )
        | (_, Some(table::Error::Inapplicable { name, .. })) => name,
        (Some(Error::TooFewTexts { .. }), _) => "topics",
        (_, Some(table::Error::BadSeparator { .. })) => "separator",
        _ => return None,
    };
    Some((name, error.root_cause().to_string()))
}

/// What settles an error that another call would avoid.
fn hint(error: &anyhow::Error) -> Option<&'static str> {
    Some(match (of_table(error), error.downcast_ref(), error.downcast_ref()) {
        (Some(table::Error::AmbiguousText { .. }), ..) => "name one or more with --text",
        (Some(table::Error::AmbiguousSheet { .. } | table::Error::HiddenSheets { .. }), ..) => {
            "name one with --sheet"
        }
        (Some(table::Error::AmbiguousList { .. }), ..) => "name one with --list",
        (Some(table::Error::AmbiguousHeader { .. }), ..) => {
            "give --header-line 1 if it is the header, --header-line 0 if there is none, or --format lines for one text a line"
        }
        (Some(table::Error::UnknownEncoding { .. }), ..) => "or leave out --encoding",
        (_, Some(DateError::Ambiguous { .. } | DateError::Mixed { .. }), _) => {
            "give --date-order dmy, mdy or ymd"
        }
        (.., Some(Error::WrongEmbeddings { .. })) => "use --embeddings or --encoder as the fit did",
        (.., Some(Error::UnknownTopic { .. } | Error::UnknownGroup { .. })) => {
            "`tersely topics MODEL` lists the ids"
        }
        _ => return None,
    })
}
