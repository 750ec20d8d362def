//! From errors to messages and exit statuses.

use std::io::ErrorKind;

use tersely::Error;
use tersely::corpus::table;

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
    let mut message = format!("{error:#}");
    let setting = error.downcast_ref().and_then(setting_of);
    if let Some((name, cause)) = setting {
        // The library names a setting first, and each setting is the flag of that name.
        let flagged = cause.replacen(name, &format!("--{}", name.replace('_', "-")), 1);
        message = message.replace(&cause, &flagged);
        terminal::note("error", message);
        return WRONG_CALL;
    }
    terminal::note("error", message);
    let is_missing_column =
        matches!(error.downcast_ref(), Some(table::Error::MissingColumn { .. }));
    if is_missing_column || error.is::<WrongCall>() { WRONG_CALL } else { 1 }
}

/// The setting that `error` is about, with its message.
fn setting_of(error: &Error) -> Option<(&'static str, String)> {
    let name = match error {
        Error::Parameter { name, .. }
        | Error::Inapplicable { name, .. }
        | Error::Missing { name, .. } => name,
        Error::TooFewTexts { .. } => "topics",
        _ => return None,
    };
    Some((name, error.to_string()))
}
