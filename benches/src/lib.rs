//! What the benchmarks share.

pub mod baselines;
mod kernels;
mod planted;

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
pub use kernels::{Kernels, iteration_seconds};
pub use planted::Planted;
use tersely::corpus::table::{Row, Table};
use tersely::corpus::text::{StopList, WordTokenizer};
use tersely::corpus::{Corpus, CorpusBuilder, Vocabulary};

/// The least seconds in `runs` runs of `work`, with its last result.
///
/// # Errors
/// The first that `work` gives.
pub fn best_time<T>(runs: usize, mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let mut timed = || {
        let began = Instant::now();
        work().map(|result| (began.elapsed().as_secs_f64(), result))
    };
    (1..runs).try_fold(timed()?, |(best, _), _| {
        timed().map(|(seconds, result)| (seconds.min(best), result))
    })
}

/// One column of a table.
///
/// # Errors
/// If the table cannot be read, or lacks the column.
pub fn read_column(path: &Path, name: &str) -> Result<Vec<String>> {
    let mut table = Table::open(path)?;
    let (column, mut row, mut cells) = (table.column(name)?, Row::new(), Vec::new());
    while table.read_row(&mut row)? {
        cells.push(row.cell(column).to_owned());
    }
    Ok(cells)
}

/// The column `text`, with the words that the command would keep in English.
///
/// # Errors
/// As [`read_column`].
pub fn read_corpus(path: &Path) -> Result<(Corpus, Vocabulary)> {
    count_words(&read_column(path, "text")?)
}

/// The same for texts in memory.
///
/// # Errors
/// If they are too many.
pub fn count_words(texts: &[String]) -> Result<(Corpus, Vocabulary)> {
    let (mut builder, stop_list) = (CorpusBuilder::new(), StopList::english());
    builder.add_texts(texts, &WordTokenizer::new())?;
    builder.retain_words(|word| !stop_list.contains(word) && !StopList::is_lone_character(word));
    Ok(builder.finish())
}
