//! Rows copied out of Python, so that Rust can read them without the interpreter lock.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{ArcArray2, Axis, s};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use tersely::corpus::clean::Removals;
use tersely::corpus::{Corpus, Documents, Subset, Vocabulary};
use tersely::{Batch, Encode, Error, Known, Model};

use crate::failure::{Failure, Result};
use crate::work::Watch;

/// The rows between two chances to stop; and those that an encoder reads between two.
const CHUNK: usize = 1 << 16;
const ENCODED_CHUNK: usize = 512;

/// The three arrays of a CSR matrix.
pub(crate) type Csr<'py> =
    (PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, u32>);

/// Its copies share all that is large.
#[pyclass(frozen, from_py_object, module = "tersely._native")]
#[derive(Clone)]
pub(crate) struct Rows {
    content: Arc<Content>,
    embeddings: Option<ArcArray2<f32>>,
    /// The name and the fingerprint of what made those, if that was a model's encoder.
    encoder: Option<(String, String)>,
    known: Option<Arc<[Known]>>,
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

    /// The first that is not blank.
    fn first_text(&self) -> Option<String> {
        (0..self.len()).map(|row| self.text(row)).find(|text| !text.trim().is_empty())
    }

    fn __len__(&self) -> usize {
        self.len()
    }
}

impl Rows {
    fn new(content: Content, embeddings: Option<PyReadonlyArray2<'_, f32>>) -> Result<Self> {
        let embeddings = embeddings.map(|vectors| vectors.as_array().to_shared());
        let rows = Self { content: Arc::new(content), embeddings, encoder: None, known: None };
        match rows.embeddings.as_ref().map(ArcArray2::nrows) {
            Some(embeddings) if embeddings != rows.len() => {
                Err(Error::EmbeddingCount { embeddings, rows: rows.len() }.into())
            }
            _ => Ok(rows),
        }
    }

    pub(crate) fn len(&self) -> usize {
        match &*self.content {
            Content::Texts(texts) => texts.len(),
            Content::Tokens(rows) => rows.len(),
            Content::Counts(corpus, _) => corpus.document_count(),
        }
    }

    /// The same rows with a topic for each, if there are any.
    pub(crate) fn with_known(self, known: Option<Vec<Known>>) -> Self {
        Self { known: known.map(Arc::from), ..self }
    }

    /// The same rows with their embeddings, if the encoder of `model` is to read them. It is slow, so it does that once.
    pub(crate) fn encoded_by(self, model: &Model, watch: &Watch) -> Result<Self> {
        let needs_encoder = model.encode() == Some(Encode::All) && self.embeddings.is_none();
        let encoder = model.encoder().zip(model.encoder_fingerprint()).filter(|_| needs_encoder);
        let (Some((name, fingerprint)), Content::Texts(texts)) = (encoder, &*self.content) else {
            return Ok(self);
        };
        let mut parts = Vec::new();
        for start in (0..texts.len().max(1)).step_by(ENCODED_CHUNK) {
            watch.proceed("encode", start, texts.len())?;
            let end = texts.len().min(start + ENCODED_CHUNK);
            let mut batch = Batch::texts(&texts[start..end]);
            if let Some(embedder) = watch.embedder() {
                batch = batch.embedder(embedder);
            }
            parts.extend(model.embeddings(&batch)?);
        }
        let parts: Vec<_> = parts.iter().map(|part| part.view()).collect();
        let embeddings = Some(ndarray::concatenate(Axis(0), &parts)?.into_shared());
        Ok(Self { embeddings, encoder: Some((name.to_owned(), fingerprint.to_owned())), ..self })
    }

    /// A row as the report shows it.
    pub(crate) fn text(&self, row: usize) -> String {
        match &*self.content {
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
        if let Content::Texts(texts) = &*self.content {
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
        let mut batch = match &*self.content {
            Content::Texts(texts) => Batch::texts(&texts[rows.clone()]),
            Content::Tokens(tokens) => Batch::tokens(&tokens[rows.clone()]),
            Content::Counts(corpus, vocabulary) => {
                subset = Subset::new(corpus, rows.clone().map(|row| row as u32).collect())?;
                Batch::counts(&subset, vocabulary)
            }
        };
        if let Some(vectors) = &self.embeddings {
            batch = batch.embeddings(vectors.slice(s![rows.clone(), ..]));
        }
        if let Some((name, fingerprint)) = &self.encoder {
            batch = batch.encoder(name, fingerprint);
        }
        if let Some(known) = &self.known {
            batch = batch.known(known.iter().skip(rows.start).take(rows.len()).cloned());
        }
        Ok(take(&batch)?)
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
