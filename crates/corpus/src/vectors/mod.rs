//! Word vectors from GloVe, word2vec and fastText files.
//!
//! ```
//! use tersely_corpus::Vocabulary;
//! use tersely_corpus::vectors::WordVectors;
//!
//! let mut vocabulary = Vocabulary::new();
//! vocabulary.insert("jam")?;
//! let vectors = WordVectors::from_reader(&b"toner 1 0\njam 0.5 2\n"[..], &vocabulary)?;
//! assert_eq!(vectors.matrix(), ndarray::array![[0.5, 2.0]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod layout;

use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

use ndarray::{Array2, ArrayView2};

use crate::documents::bags;
use crate::input::{Input, decompressed, peek};
use crate::{Documents, Vocabulary, WordId};
use layout::Layout;

/// The most dimensions of a vector.
pub const MAX_DIMENSIONS: usize = 16_384;
/// Squared distances between such vectors are still finite.
const MAX_MAGNITUDE: f32 = 1e15;
/// Enough for the longest vector at full precision.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Why a file of vectors cannot be read. An entry of a binary file counts as a line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("this is not a GloVe, word2vec or fastText .vec file")]
    UnknownFormat,
    #[error("the vectors have {dimensions} dimensions, but must have from 1 to {MAX_DIMENSIONS}")]
    Dimensions { dimensions: usize },
    #[error("line {line} is not a word followed by {dimensions} numbers")]
    BadLine { line: u64, dimensions: usize },
    #[error("line {line} holds a number that is not finite, or beyond 1e15")]
    NonFinite { line: u64 },
    #[error("the header promises {promised} vectors, but the file holds {found}")]
    WrongCount { promised: u64, found: u64 },
}

/// The vectors of a vocabulary's words.
#[derive(Debug, Clone, PartialEq)]
pub struct WordVectors {
    matrix: Array2<f32>,
    matches: Vec<Match>,
    skipped: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Match {
    None,
    LowerCased,
    Exact,
}

impl WordVectors {
    /// Reads a file; see [`from_reader`](Self::from_reader).
    ///
    /// # Errors
    /// If the file cannot be read, or is malformed.
    pub fn open(path: impl AsRef<Path>, vocabulary: &Vocabulary) -> Result<Self, Error> {
        Self::from_reader(File::open(path)?, vocabulary)
    }

    /// Streams GloVe text, word2vec text or binary, or fastText `.vec`, gzipped or not, and keeps
    /// the words of `vocabulary`. A word with no entry of its own takes the first that equals it in
    /// lower case.
    ///
    /// # Errors
    /// If the source fails or any entry is malformed, wanted or not.
    pub fn from_reader(source: impl Read + Send, vocabulary: &Vocabulary) -> Result<Self, Error> {
        let (head, mut input) = peek(decompressed(source)?, MAX_LINE_BYTES)?;
        let Layout { dimensions, promised, is_binary, start } = Layout::detect(&head)?;
        std::io::copy(&mut input.by_ref().take(start as u64), &mut std::io::sink())?;

        let matrix = Array2::zeros((vocabulary.len(), dimensions));
        let mut vectors = Self { matrix, matches: vec![Match::None; vocabulary.len()], skipped: 0 };
        let line = u64::from(promised.is_some());
        let mut entries = Entries { input, line, word: Vec::new(), values: vec![0.0; dimensions] };
        let mut found = 0;
        while if is_binary { entries.read_binary()? } else { entries.read_text()? } {
            if !entries.values.iter().all(|value| value.abs() <= MAX_MAGNITUDE) {
                return Err(Error::NonFinite { line: entries.line });
            }
            vectors.offer(&entries.word, &entries.values, vocabulary);
            found += 1;
        }
        match promised {
            Some(promised) if promised != found => Err(Error::WrongCount { promised, found }),
            _ => Ok(vectors),
        }
    }

    /// Words × dimensions. A word that the file lacks has a row of zeros.
    pub fn matrix(&self) -> ArrayView2<'_, f32> {
        self.matrix.view()
    }

    /// Whether the file had a vector for `word`.
    pub fn contains(&self, word: WordId) -> bool {
        self.matches.get(word as usize).is_some_and(|&found| found != Match::None)
    }

    /// The share of the tokens of `documents` that have a vector, or 0 if there are none.
    pub fn coverage(&self, documents: &dyn Documents) -> f64 {
        let (mut covered, mut total) = (0, 0);
        for (word, count) in bags(documents).flat_map(|bag| bag.iter()) {
            covered += u64::from(count) * u64::from(self.contains(word));
            total += u64::from(count);
        }
        covered as f64 / total.max(1) as f64
    }

    /// The entries whose word was not UTF-8. word2vec cuts long words, even in mid-character.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    fn offer(&mut self, word: &[u8], values: &[f32], vocabulary: &Vocabulary) {
        let Ok(word) = str::from_utf8(word) else {
            self.skipped += 1;
            return;
        };
        let exact = vocabulary.id(word).map(|id| (id, Match::Exact));
        let lower_cased = || vocabulary.id(&word.to_lowercase()).map(|id| (id, Match::LowerCased));
        if let Some((id, found)) = exact.or_else(lower_cased)
            && found > self.matches[id as usize]
        {
            self.matches[id as usize] = found;
            self.matrix.row_mut(id as usize).assign(&ndarray::aview1(values));
        }
    }
}

/// Reads one entry after another into the same buffers.
struct Entries<'a> {
    input: Input<'a>,
    line: u64,
    word: Vec<u8>,
    values: Vec<f32>,
}

impl Entries<'_> {
    fn bad_line(&self) -> Error {
        Error::BadLine { line: self.line, dimensions: self.values.len() }
    }

    /// Reads up to `end` into `word`; false if the input is over.
    fn read_until(&mut self, end: u8) -> Result<bool, Error> {
        self.line += 1;
        self.word.clear();
        match self.input.by_ref().take(MAX_LINE_BYTES as u64).read_until(end, &mut self.word)? {
            MAX_LINE_BYTES => Err(self.bad_line()),
            length => Ok(length > 0),
        }
    }

    /// The last fields are the vector, so a word may hold spaces.
    fn read_text(&mut self) -> Result<bool, Error> {
        self.word.clear();
        while self.word.trim_ascii().is_empty() {
            if !self.read_until(b'\n')? {
                return Ok(false);
            }
        }
        let mut rest = self.word.trim_ascii_end();
        for index in (0..self.values.len()).rev() {
            (rest, self.values[index]) =
                layout::split_number(rest).ok_or_else(|| self.bad_line())?;
        }
        // "route 66" is a phrase, but a further fraction is one number too many.
        if layout::split_number(rest).is_some_and(|(_, number)| number.fract() != 0.0) {
            return Err(self.bad_line());
        }
        self.word.truncate(rest.len());
        Ok(true)
    }

    fn read_binary(&mut self) -> Result<bool, Error> {
        if !self.read_until(b' ')? || self.word == b"\n" {
            return Ok(false);
        }
        self.word.pop();
        // Some writers end each entry with a line feed.
        self.word.retain(|&byte| byte != b'\n');
        for index in 0..self.values.len() {
            let mut bytes = [0; 4];
            self.input.read_exact(&mut bytes).map_err(|error| match error.kind() {
                std::io::ErrorKind::UnexpectedEof => self.bad_line(),
                _ => error.into(),
            })?;
            self.values[index] = f32::from_le_bytes(bytes);
        }
        Ok(true)
    }
}
