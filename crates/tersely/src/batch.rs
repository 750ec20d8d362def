//! Rows as a caller has them.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::corpus::text::WordTokenizer;
use crate::corpus::{Documents, Tokenizer, Vocabulary};

const MAX_TEXT_BYTES: usize = 16 << 20;

/// Some rows, as texts, tokens or counts, with or without an embedding for each.
///
/// ```
/// use tersely::{Batch, Tersely};
///
/// let texts = ["paper jam", "toner low", "login failed", "password expired"];
/// let vectors = ndarray::array![[1.0, 0.1], [0.9, 0.0], [0.0, 1.0], [0.1, 0.8]];
/// let batch = Batch::texts(&texts).embeddings(vectors.view());
///
/// let fit = Tersely::builder().topics(2).build()?.fit_batch(&batch)?;
/// let labels = fit.model().predict_batch(&batch)?;
/// assert!(labels[0].topic() == labels[1].topic() && labels[0].topic() != labels[2].topic());
/// # Ok::<(), tersely::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Batch<'a> {
    pub(crate) rows: Rows<'a>,
    pub(crate) vectors: Option<ArrayView2<'a, f32>>,
    encoder: Option<EncoderId>,
}

#[derive(Clone)]
pub(crate) enum Rows<'a> {
    Texts(Vec<&'a str>),
    Tokens(Vec<Vec<&'a str>>),
    Counts(&'a dyn Documents, &'a Vocabulary),
}

/// The model that made some embeddings.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EncoderId {
    pub(crate) name: String,
    pub(crate) fingerprint: String,
}

/// What embeddings must have in common to be compared.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EmbeddingKind {
    pub(crate) width: usize,
    pub(crate) encoder: Option<EncoderId>,
}

impl<'a> Batch<'a> {
    /// A row for each text.
    pub fn texts(texts: &'a [impl AsRef<str>]) -> Self {
        Self::new(Rows::Texts(texts.iter().map(AsRef::as_ref).collect()))
    }

    /// A row for each list of tokens. They pass unchanged, and a fit leaves out only the stop words
    /// that its settings name, whatever their case.
    pub fn tokens<S: AsRef<str> + 'a>(rows: &'a [impl AsRef<[S]>]) -> Self {
        Self::new(Rows::Tokens(
            rows.iter().map(|row| row.as_ref().iter().map(AsRef::as_ref).collect()).collect(),
        ))
    }

    /// A row for each document, whose words are treated as [`tokens`](Self::tokens) are.
    pub fn counts(documents: &'a dyn Documents, vocabulary: &'a Vocabulary) -> Self {
        Self::new(Rows::Counts(documents, vocabulary))
    }

    /// Adds an embedding for each row.
    pub fn embeddings(self, vectors: ArrayView2<'a, f32>) -> Self {
        Self { vectors: Some(vectors), ..self }
    }

    /// Says which model made the embeddings. A topic model remembers it, and refuses those of any
    /// other `fingerprint`; `name` is for its messages.
    pub fn encoder(self, name: impl Into<String>, fingerprint: impl Into<String>) -> Self {
        Self {
            encoder: Some(EncoderId { name: name.into(), fingerprint: fingerprint.into() }),
            ..self
        }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        match &self.rows {
            Rows::Texts(texts) => texts.len(),
            Rows::Tokens(rows) => rows.len(),
            Rows::Counts(documents, _) => documents.document_count(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn new(rows: Rows<'a>) -> Self {
        Self { rows, vectors: None, encoder: None }
    }

    /// Calls `emit` with each word of a row. The batch must have been checked.
    pub(crate) fn words(&self, row: usize, emit: &mut dyn FnMut(&str)) {
        match &self.rows {
            Rows::Texts(texts) => WordTokenizer::new().tokenize(texts[row], emit),
            Rows::Tokens(rows) => rows[row].iter().for_each(|token| emit(token)),
            Rows::Counts(documents, vocabulary) => {
                for (word, count) in documents.document(row as u32).iter() {
                    (0..count).for_each(|_| emit(vocabulary.word(word).unwrap_or_default()));
                }
            }
        }
    }

    pub(crate) fn embedding_kind(&self) -> Option<EmbeddingKind> {
        self.vectors
            .map(|vectors| EmbeddingKind { width: vectors.ncols(), encoder: self.encoder.clone() })
    }

    /// Checks the rows, and that their embeddings are those `needed`. `before` rows came before them.
    pub(crate) fn check(&self, needed: Option<&EmbeddingKind>, before: usize) -> Result<(), Error> {
        match &self.rows {
            Rows::Texts(texts) => {
                if let Some(index) = texts.iter().position(|text| text.len() > MAX_TEXT_BYTES) {
                    return Err(Error::RowTooLong { row: before + index + 1 });
                }
            }
            Rows::Counts(documents, vocabulary)
                if documents.vocabulary_size() > vocabulary.len() =>
            {
                return Err(Error::UnnamedWords {
                    words: documents.vocabulary_size(),
                    names: vocabulary.len(),
                });
            }
            Rows::Counts(documents, _) => crate::corpus::validate(*documents)?,
            Rows::Tokens(_) => {}
        }
        if self.encoder.is_some() && self.vectors.is_none() {
            return Err(Error::Missing { name: "embeddings", context: "an encoder".into() });
        }
        let given = self.embedding_kind();
        if given.as_ref().map(EmbeddingKind::key) != needed.map(EmbeddingKind::key) {
            let show = |kind: Option<&EmbeddingKind>| {
                kind.map_or("no embeddings".into(), EmbeddingKind::to_string)
            };
            return Err(Error::WrongEmbeddings {
                needed: show(needed),
                given: show(given.as_ref()),
            });
        }
        let Some(vectors) = self.vectors else { return Ok(()) };
        if vectors.nrows() != self.len() {
            return Err(Error::EmbeddingCount { embeddings: vectors.nrows(), rows: self.len() });
        } else if vectors.ncols() == 0 {
            return Err(Error::Parameter {
                name: "embeddings",
                value: 0.0,
                allowed: "at least one number wide",
            });
        }
        let broken =
            vectors.rows().into_iter().position(|row| row.iter().any(|value| !value.is_finite()));
        broken.map_or(Ok(()), |index| Err(Error::NonFiniteEmbedding { row: before + index + 1 }))
    }
}

impl EmbeddingKind {
    fn key(&self) -> (usize, Option<&str>) {
        (self.width, self.encoder.as_ref().map(|encoder| encoder.fingerprint.as_str()))
    }
}

impl std::fmt::Display for EmbeddingKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.encoder {
            Some(EncoderId { name, fingerprint }) => {
                write!(f, "embeddings from the encoder {name} ({fingerprint})")
            }
            None => write!(f, "your own embeddings of width {}", self.width),
        }
    }
}

impl std::fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batch")
            .field("rows", &self.len())
            .field("embeddings", &self.embedding_kind())
            .finish()
    }
}
