//! Scores that need no reference: the shares of distinct words and of zeros.

use std::hash::Hash;

use foldhash::HashSet;

use crate::Error;

/// Distinct words over listed words, across all topics: 1 if no word is listed twice.
///
/// # Errors
/// If no topic has a word.
pub fn diversity<T: Hash + Eq>(topics: &[impl AsRef<[T]>]) -> Result<f64, Error> {
    let words = || topics.iter().flat_map(AsRef::as_ref);
    share(words().collect::<HashSet<_>>().len(), words().count())
}

/// Values that are exactly zero over all values.
///
/// # Errors
/// If there are no values.
pub fn sparse_ratio(values: impl IntoIterator<Item = f64>) -> Result<f64, Error> {
    let count = |(zeros, all), value| (zeros + usize::from(value == 0.0), all + 1);
    let (zeros, all) = values.into_iter().fold((0, 0), count);
    share(zeros, all)
}

fn share(part: usize, whole: usize) -> Result<f64, Error> {
    (whole > 0).then(|| part as f64 / whole as f64).ok_or(Error::NoValues)
}
