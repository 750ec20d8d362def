//! Counting what the steps took out.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Cleaned, Cleaner, Step};

/// When a step has counted this many distinct pieces, it forgets the rarer half.
const MOST_PIECES: usize = 8192;
/// The texts that are cleaned at once.
const WAVE: usize = 4096;
const PIECES_SHOWN: usize = 5;

/// What cleaning took out of many texts, in bounded memory.
///
/// ```
/// use tersely_corpus::clean::{Cleaner, Removals, Step};
///
/// let (cleaner, mut removals) = (Cleaner::new(Step::ALL), Removals::default());
/// for text in ["n/a", "parcel late", "N/A", "n/a", "-"] {
///     removals.add(&cleaner.clean(text));
/// }
/// assert_eq!(removals.by_step()[0].to_string(), r#"non-answers: 4 rows, such as "n/a" (3), "-" (1)"#);
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Removals {
    steps: BTreeMap<Step, Counts>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Counts {
    rows: u64,
    pieces: HashMap<String, u64>,
}

/// What one step took out.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Removal {
    /// The step.
    pub step: Step,
    /// The texts that it changed.
    pub rows: u64,
    /// Its five commonest pieces whatever their case, each with the texts that held it. Among many thousands of distinct
    /// pieces, such a count can be a little low.
    pub commonest: Vec<(String, u64)>,
}

impl Removals {
    /// Counts one more text.
    pub fn add(&mut self, cleaned: &Cleaned<'_>) {
        let mut last_step = None;
        for (step, piece) in cleaned.removed() {
            let counts = self.steps.entry(step).or_default();
            counts.rows += u64::from(last_step != Some(step));
            counts.add(piece);
            last_step = Some(step);
        }
    }

    /// Counts what `cleaner` takes out of `texts`, in parallel.
    pub fn add_texts(&mut self, cleaner: &Cleaner, texts: &[impl AsRef<str> + Sync]) {
        for wave in texts.chunks(WAVE) {
            let cleaned: Vec<_> =
                wave.par_iter().map(|text| cleaner.clean(text.as_ref())).collect();
            cleaned.iter().for_each(|text| self.add(text));
        }
    }

    /// The steps that took anything out, in their order.
    pub fn by_step(&self) -> Vec<Removal> {
        let removal = |(&step, counts): (&Step, &Counts)| Removal {
            step,
            rows: counts.rows,
            commonest: commonest(&counts.whatever_their_case(), PIECES_SHOWN),
        };
        self.steps.iter().map(removal).collect()
    }
}

impl Counts {
    fn add(&mut self, piece: &str) {
        if let Some(count) = self.pieces.get_mut(piece) {
            *count += 1;
            return;
        }
        if self.pieces.len() == MOST_PIECES {
            self.pieces = commonest(&self.pieces, MOST_PIECES / 2).into_iter().collect();
        }
        self.pieces.insert(piece.to_owned(), 1);
    }

    /// The counts under the commonest spelling of each piece.
    fn whatever_their_case(&self) -> HashMap<String, u64> {
        let mut joined: HashMap<String, (String, u64)> = HashMap::default();
        for (piece, count) in commonest(&self.pieces, MOST_PIECES) {
            joined.entry(piece.to_lowercase()).or_insert((piece, 0)).1 += count;
        }
        joined.into_values().collect()
    }
}

fn commonest(counts: &HashMap<String, u64>, most: usize) -> Vec<(String, u64)> {
    let mut pieces: Vec<(&String, &u64)> = counts.iter().collect();
    pieces.sort_unstable_by_key(|&(piece, count)| (std::cmp::Reverse(count), piece));
    pieces.into_iter().take(most).map(|(piece, &count)| (piece.clone(), count)).collect()
}

impl std::fmt::Display for Removal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let noun = if self.rows == 1 { "row" } else { "rows" };
        write!(f, "{}: {} {noun}", self.step, self.rows)?;
        let mut separator = ", such as";
        for (piece, rows) in &self.commonest {
            write!(f, "{separator} \"{piece}\" ({rows})")?;
            separator = ",";
        }
        Ok(())
    }
}
