//! Text for a terminal, which must never be able to steer it.

use std::fmt::Display;
use std::io::{self, Write};

/// Replaces control characters, and the marks that reorder text, with `�`.
pub(crate) fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, "\u{fffd}")
}

/// Prints one line on standard output.
pub(crate) fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", printable(&text.to_string()))
}

/// Prints one line of the given kind on standard error.
pub(crate) fn note(kind: &str, message: impl Display) {
    // A closed standard error is no reason to lose the results.
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(&message.to_string()));
}
