//! The counts of either kind of engine as arrays.

use std::iter::repeat_n;

use tersely_corpus::WordId;

use super::arrays::{Arrays, Number};
use crate::base::{FormatError, available_memory};

pub(super) const LENGTHS: &str = "counts.lengths";
pub(super) const COMPONENTS: &str = "counts.topics";
pub(super) const VALUES: &str = "counts.values";
pub(super) const SIZES: &str = "sizes";
pub(super) const IDF: &str = "idf";
pub(super) const MEAN: &str = "centroids.mean";
pub(super) const SUMS: &str = "centroids.sums";

/// A smaller model is not worth asking the system about.
const SURELY_FITS: u64 = 64 << 20;

/// What the rest of the header says about the engine.
pub(super) struct Extent {
    pub(super) words: usize,
    /// The components of each topic.
    pub(super) components: Vec<Vec<usize>>,
    /// The width of the embeddings, if there are any.
    pub(super) width: Option<usize>,
}

/// A sparse matrix: how many entries each word has, the component of each entry, and its value.
/// The names of the arrays begin with `prefix`.
pub(super) fn push_entries<T: Number>(
    arrays: &mut Arrays<'_>,
    prefix: &str,
    words: usize,
    entries: impl Iterator<Item = (WordId, usize, T)>,
) {
    let mut lengths = vec![0u16; words];
    let mut components = Vec::new();
    let mut values = Vec::new();
    // Unlike a loop, this keeps the speed of nested iterators.
    entries.for_each(|(word, component, value)| {
        lengths[word as usize] += 1;
        components.push(component as u16);
        values.push(value);
    });
    arrays.push(&format!("{prefix}{LENGTHS}"), &[words], lengths);
    arrays.push(&format!("{prefix}{COMPONENTS}"), &[components.len()], components);
    arrays.push(&format!("{prefix}{VALUES}"), &[values.len()], values);
}

pub(super) fn take_entries<T: Number>(
    arrays: &mut Arrays<'_>,
    prefix: &str,
    words: usize,
) -> Result<impl Iterator<Item = (WordId, usize, T)> + use<T>, FormatError> {
    let lengths: Vec<u16> = arrays.take(&format!("{prefix}{LENGTHS}"), &[words])?;
    let count = lengths.iter().copied().map(usize::from).sum();
    let components: Vec<u16> = arrays.take(&format!("{prefix}{COMPONENTS}"), &[count])?;
    let values: Vec<T> = arrays.take(&format!("{prefix}{VALUES}"), &[count])?;

    let words = (0..).zip(lengths).flat_map(|(word, length)| repeat_n(word, length.into()));
    let entries = words.zip(components).zip(values);
    Ok(entries.map(|((word, component), value)| (word, component.into(), value)))
}

/// The file leaves out zeros, so a small one can stand for a large matrix.
pub(super) fn require_memory<T>(rows: usize, columns: usize) -> Result<(), FormatError> {
    let needed = size_of::<T>() as u64 * rows as u64 * columns as u64;
    if needed <= SURELY_FITS || needed <= available_memory() {
        Ok(())
    } else {
        Err(FormatError::Memory { needed })
    }
}
