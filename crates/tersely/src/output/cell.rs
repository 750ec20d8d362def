//! The values in a table of results.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use crate::base::TopicId;

/// Shares are shown with four decimals.
const SHARE_SCALE: u32 = 10_000;

/// One value of a [`Column`](crate::Column). It is shown as in the command's CSV files, and serialised
/// as in its JSON.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// No value, which a column of any kind may have.
    Empty,
    /// A topic's id.
    Topic(TopicId),
    /// A number of things.
    Count(u64),
    /// A number from 0 to 1.
    Share(f32),
    /// Any other number.
    Score(f64),
    /// Text, which may come from a user.
    Text(&'a str),
    /// Words of the texts.
    Words(&'a [String]),
    /// Topics with their shares.
    Mix(&'a [(TopicId, f32)]),
    /// The ids of topics.
    Topics(&'a [TopicId]),
    /// `true` or `false`.
    Truth(bool),
    /// A number in a user's own unit, which may be tiny.
    Measure(f64),
}

/// The variant of [`Cell`] that a column holds where it is not empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the cell of the same name")]
pub enum ColumnKind {
    Topic,
    Count,
    Share,
    Score,
    Text,
    Words,
    Mix,
    Topics,
    Truth,
    Measure,
}

impl Display for Cell<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => Ok(()),
            Self::Topic(id) => write!(f, "{id}"),
            Self::Count(count) => write!(f, "{count}"),
            Self::Share(share) => write_share(f, share),
            Self::Score(score) => write!(f, "{score:.3}"),
            Self::Measure(value) => write!(f, "{value:.*}", decimals_for(value, 3)),
            Self::Truth(truth) => write!(f, "{truth}"),
            Self::Text(text) => f.write_str(text),
            Self::Words(words) => f.write_str(&words.join(" ")),
            Self::Mix(mix) => write_mix(f, mix),
            Self::Topics(ids) => {
                let separators = std::iter::once("").chain(std::iter::repeat(" "));
                separators.zip(ids).try_for_each(|(separator, id)| write!(f, "{separator}{id}"))
            }
        }
    }
}

/// At least so many decimals, and as many more as show that many digits of a small `value`.
pub(crate) fn decimals_for(value: f64, digits: usize) -> usize {
    const MOST_LEADING_ZEROS: f64 = 12.0;
    let leading_zeros = (-value.abs().log10()).ceil() - 1.0;
    digits + if leading_zeros > MOST_LEADING_ZEROS { 0 } else { leading_zeros as usize }
}

/// Digit by digit is several times faster than `{:.4}`.
fn write_share(f: &mut Formatter<'_>, share: f32) -> fmt::Result {
    let scaled = (share * SHARE_SCALE as f32).round() as u32;
    if scaled > SHARE_SCALE {
        return write!(f, "{}.{:04}", scaled / SHARE_SCALE, scaled % SHARE_SCALE);
    }
    let digit = |place: u32| b'0' + (scaled / place % 10) as u8;
    let text = [digit(SHARE_SCALE), b'.', digit(1000), digit(100), digit(10), digit(1)];
    f.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
}

/// As `3=0.6200 7=0.3800`. With colons a spreadsheet would see a time.
fn write_mix(f: &mut Formatter<'_>, mix: &[(TopicId, f32)]) -> fmt::Result {
    let mut separator = "";
    for &(topic, share) in mix {
        write!(f, "{separator}{topic}=")?;
        write_share(f, share)?;
        separator = " ";
    }
    Ok(())
}
