//! Rows copied out of Python, so that Rust can read them without the interpreter lock.

use std::ops::Range;

use ndarray::{Array2, s};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use tersely::corpus::clean::Removals;
use tersely::corpus::{Corpus, Documents, Subset, Vocabulary};
use tersely::{Batch, Error, Model};

use crate::failure::{Failure, Result};
use crate::work::Watch;

/// The rows between two chances to stop.
const CHUNK: usize = 1 << 16;

/// The three arrays of a CSR matrix.
pub(crate) type Csr<'py> =
    (PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, u32>);

#[pyclass(frozen, module = "tersely._native")]
pub(crate) struct Rows {
    content: Content,
    embeddings: Option<Array2<f32>>,
}

enum Content {
    Texts(Vec<String>),
    Tokens(Vec<Vec<String>>),
    Counts(Corpus, Vocabulary),
}

#[pymethods]
impl Rows {
    /// Half a surrogate pair, as in a text cut short, is replaced.
    #[staticmethod]
    fn texts(
        texts: Vec<Bound<'_, PyString>>,
        embeddings: Option<PyReadonlyArray2<'_, f32>>,
    ) -> Result<Self> {
        Self::new(
            Content::Texts(texts.iter().map(|text| text.to_string_lossy().into_owned()).collect()),
            embeddings,
        )
    }

    #[staticmethod]
    fn tokens(
        rows: Vec<Vec<String>>,
        embeddings: Option<PyReadonlyArray2<'_, f32>>,
    ) -> Result<Self> {
        Self::new(Content::Tokens(rows), embeddings)
    }

    #[staticmethod]
    fn counts(
        matrix: Csr<'_>,
        words: Vec<String>,
        embeddings: Option<PyReadonlyArray2<'_, f32>>,
    ) -> PyResult<Self> {
        let mut vocabulary = Vocabulary::new();
        for (column, word) in (0..).zip(&words) {
            if vocabulary.insert(word).map_err(Failure::from)? != column {
                return Err(PyValueError::new_err(format!("the vocabulary lists {word:?} twice")));
            }
        }
        Ok(Self::new(Content::Counts(corpus(&matrix, words.len())?, vocabulary), embeddings)?)
    }

    fn __len__(&self) -> usize {
        self.len()
    }
}

impl Rows {
    fn new(content: Content, embeddings: Option<PyReadonlyArray2<'_, f32>>) -> Result<Self> {
        let rows =
            Self { content, embeddings: embeddings.map(|vectors| vectors.as_array().to_owned()) };
        match rows.embeddings.as_ref().map(Array2::nrows) {
            Some(embeddings) if embeddings != rows.len() => {
                Err(Error::EmbeddingCount { embeddings, rows: rows.len() }.into())
            }
            _ => Ok(rows),
        }
    }

    pub(crate) fn len(&self) -> usize {
        match &self.content {
            Content::Texts(texts) => texts.len(),
            Content::Tokens(rows) => rows.len(),
            Content::Counts(corpus, _) => corpus.document_count(),
        }
    }

    /// A row as the report shows it.
    pub(crate) fn text(&self, row: usize) -> String {
        match &self.content {
            Content::Texts(texts) => texts[row].clone(),
            Content::Tokens(rows) => rows[row].join(" "),
            Content::Counts(corpus, vocabulary) => corpus
                .document(row as u32)
                .words
                .iter()
                .filter_map(|&word| vocabulary.word(word))
                .collect::<Vec<_>>()
                .join(" "),
        }
    }

    /// What the cleaning of `model` takes out of them.
    pub(crate) fn removals(&self, model: &Model) -> Removals {
        let mut removals = Removals::default();
        if let Content::Texts(texts) = &self.content {
            removals.add_texts(model.cleaner(), texts);
        }
        removals
    }

    pub(crate) fn whole<T>(
        &self,
        take: impl FnOnce(&Batch<'_>) -> std::result::Result<T, Error>,
    ) -> Result<T> {
        self.slice(0..self.len(), take)
    }

    /// What `take` makes of each chunk, of which there is at least one.
    pub(crate) fn chunks<T>(
        &self,
        watch: &Watch,
        stage: &str,
        mut take: impl FnMut(&Batch<'_>) -> std::result::Result<T, Error>,
    ) -> Result<Vec<T>> {
        let chunk = |start: usize| {
            watch.proceed(stage, start, self.len())?;
            self.slice(start..self.len().min(start + CHUNK), &mut take)
        };
        (0..self.len().max(1)).step_by(CHUNK).map(chunk).collect()
    }

    fn slice<T>(
        &self,
        rows: Range<usize>,
        take: impl FnOnce(&Batch<'_>) -> std::result::Result<T, Error>,
    ) -> Result<T> {
        let subset;
        let batch = match &self.content {
            Content::Texts(texts) => Batch::texts(&texts[rows.clone()]),
            Content::Tokens(tokens) => Batch::tokens(&tokens[rows.clone()]),
            Content::Counts(corpus, vocabulary) => {
                subset = Subset::new(corpus, rows.clone().map(|row| row as u32).collect())?;
                Batch::counts(&subset, vocabulary)
            }
        };
        Ok(match &self.embeddings {
            Some(vectors) => take(&batch.embeddings(vectors.slice(s![rows, ..]))),
            None => take(&batch),
        }?)
    }
}

pub(crate) fn corpus((offsets, words, counts): &Csr<'_>, columns: usize) -> Result<Corpus> {
    Ok(Corpus::from_csr(
        offsets.as_array().to_vec(),
        words.as_array().to_vec(),
        counts.as_array().to_vec(),
        columns,
    )?)
}
