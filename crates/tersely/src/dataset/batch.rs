//! Rows as a caller has them.

use std::borrow::Cow;

use ndarray::ArrayView2;
use rayon::prelude::*;
use tersely_corpus::text::fingerprint;
use tersely_corpus::{DocId, Documents, Vocabulary};

use super::bags::Content;
use super::known::Known;
use crate::base::Error;
use crate::embed::{Embedded, Embedder, EmbeddingKind, EncoderId, require_embeddings};
use crate::text::{Analyzer, Splitter, require_analyzer};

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
    pub(super) rows: Rows<'a>,
    pub(super) analyzer: Option<&'a Analyzer<'a>>,
    vectors: Option<Vectors<'a>>,
    encoder: Option<EncoderId>,
    pub(crate) known: Option<Vec<Known>>,
}

#[derive(Clone)]
pub(super) enum Rows<'a> {
    Texts(Vec<&'a str>),
    Tokens(Vec<Vec<&'a str>>),
    Counts(&'a dyn Documents, &'a Vocabulary),
}

#[derive(Clone, Copy)]
enum Vectors<'a> {
    Given(ArrayView2<'a, f32>),
    MadeBy(&'a dyn Embedder),
}

/// What rows must come with, to join the earlier rows of a fit or to be read by its model.
#[derive(Debug, Clone)]
pub(crate) struct Needs {
    pub(crate) analyzer: Option<String>,
    /// `None` also if the embeddings are made for them.
    pub(crate) embeddings: Option<EmbeddingKind>,
}

impl<'a> Batch<'a> {
    /// A row for each text.
    pub fn texts(texts: &'a [impl AsRef<str>]) -> Self {
        Self::new(Rows::Texts(texts.iter().map(AsRef::as_ref).collect()))
    }

    /// A row for each list of tokens. They pass unchanged, and a fit leaves out only the stop words
    /// that its settings name, whatever their case.
    pub fn tokens<S: AsRef<str> + 'a>(rows: &'a [impl AsRef<[S]>]) -> Self {
        let borrowed = |row: &'a [S]| row.iter().map(AsRef::as_ref).collect();
        Self::new(Rows::Tokens(rows.iter().map(|row| borrowed(row.as_ref())).collect()))
    }

    /// A row for each document, whose words are treated as [`tokens`](Self::tokens) are.
    pub fn counts(documents: &'a dyn Documents, vocabulary: &'a Vocabulary) -> Self {
        Self::new(Rows::Counts(documents, vocabulary))
    }

    /// Splits the texts with your own analyzer.
    pub fn analyzer(self, analyzer: &'a Analyzer<'a>) -> Self {
        Self { analyzer: Some(analyzer), ..self }
    }

    /// Has `embedder` make an embedding of each cleaned text, each time that the batch is used. A
    /// [`Trainer`](crate::Trainer) takes its embedder itself, and not with each batch.
    pub fn embedder(self, embedder: &'a dyn Embedder) -> Self {
        Self { vectors: Some(Vectors::MadeBy(embedder)), ..self }
    }

    /// Adds an embedding for each row.
    pub fn embeddings(self, vectors: ArrayView2<'a, f32>) -> Self {
        Self { vectors: Some(Vectors::Given(vectors)), ..self }
    }

    /// Says which model made the embeddings. A topic model remembers it, and refuses those of any
    /// other `fingerprint`; `name` is for its messages.
    pub fn encoder(self, name: impl Into<String>, fingerprint: impl Into<String>) -> Self {
        let encoder = EncoderId { name: name.into(), fingerprint: fingerprint.into() };
        Self { encoder: Some(encoder), ..self }
    }

    /// Gives the topic of each row, where that is known: a name, an id, or an `Option` of one. It shapes a fit, and is what a
    /// model is [taught](crate::Model::teacher) by. Labelling ignores it.
    ///
    /// ```
    /// use tersely::{Batch, Tersely};
    ///
    /// let texts = ["paper jam", "paper tray", "login failed", "login expired"];
    /// let batch = Batch::texts(&texts).known(["Printing", "", "Accounts", ""]);
    /// let fit = Tersely::builder().topics(2).build()?.fit_batch(&batch)?;
    ///
    /// let topic = fit.assignments()[3].topic().and_then(|id| fit.model().topic(id));
    /// assert_eq!(topic.map(|topic| topic.name()), Some("Accounts"));
    /// # Ok::<(), tersely::Error>(())
    /// ```
    pub fn known(self, topics: impl IntoIterator<Item = impl Into<Known>>) -> Self {
        Self { known: Some(topics.into_iter().map(Into::into).collect()), ..self }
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
        Self { rows, analyzer: None, vectors: None, encoder: None, known: None }
    }

    pub(crate) fn has_embeddings(&self) -> bool {
        matches!(self.vectors, Some(Vectors::Given(_)))
    }

    pub(crate) fn own_embedder(&self) -> Option<&'a dyn Embedder> {
        match self.vectors {
            Some(Vectors::MadeBy(embedder)) => Some(embedder),
            _ => None,
        }
    }

    /// Refuses rows that an embedder cannot read.
    pub(super) fn require_texts(&self) -> Result<(), Error> {
        match self.rows {
            Rows::Texts(_) => Ok(()),
            _ => Err(Error::Inapplicable { name: "encoder", context: "tokens or counts".into() }),
        }
    }

    pub(crate) fn has_texts(&self) -> bool {
        self.require_texts().is_ok()
    }

    /// Whether its caller splits it into words.
    pub(crate) fn has_own_tokens(&self) -> bool {
        self.analyzer.is_some() || !matches!(self.rows, Rows::Texts(_))
    }

    pub(super) fn analyzer_name(&self) -> Option<&str> {
        self.analyzer.map(Analyzer::name)
    }

    /// Calls `emit` with each word of a row, and whether that opens a further clause. Gives what the row holds, whatever its words are, and its
    /// cleaned text, which is borrowed unless cleaning took something out. The batch must have been checked.
    pub(super) fn words(
        &self,
        row: usize,
        splitter: &Splitter,
        emit: &mut dyn FnMut(&str, bool),
    ) -> (Content, Cow<'a, str>) {
        let is_empty = match (&self.rows, self.analyzer) {
            (Rows::Texts(texts), None) => {
                let cleaned = splitter.cleaner.clean(texts[row]);
                splitter.tokenizer.tokenize_clauses(cleaned.text(), emit);
                return (Content::of_cleaned(&cleaned), cleaned.into_text());
            }
            (Rows::Texts(texts), Some(analyzer)) => {
                analyzer.split(texts[row], &mut |word| emit(word, false));
                return (Content::of_text(texts[row]), texts[row].into());
            }
            (Rows::Tokens(rows), _) => {
                rows[row].iter().for_each(|token| emit(token, false));
                rows[row].is_empty()
            }
            (Rows::Counts(documents, vocabulary), _) => {
                let bag = documents.document(row as DocId);
                for (id, count) in bag.iter() {
                    let word = vocabulary.word(id).unwrap_or_default();
                    (0..count).for_each(|_| emit(word, false));
                }
                bag.is_empty()
            }
        };
        (if is_empty { Content::Nothing } else { Content::Text }, Cow::default())
    }

    /// The text of a row, if it came as one.
    pub(crate) fn text(&self, row: DocId) -> Option<&'a str> {
        let Rows::Texts(texts) = &self.rows else { return None };
        Some(texts[row as usize])
    }

    /// For each row, the hash by which a taught text is known again. Tokens count as the text that they make with spaces.
    pub(crate) fn digests(&self) -> Vec<u64> {
        let digest = |row: usize| match &self.rows {
            Rows::Texts(texts) => fingerprint(texts[row]),
            Rows::Tokens(rows) => fingerprint(&rows[row].join(" ")),
            Rows::Counts(documents, vocabulary) => {
                let spelt =
                    |(id, count)| format!("{}×{count}", vocabulary.word(id).unwrap_or_default());
                let mut words: Vec<String> =
                    documents.document(row as DocId).iter().map(spelt).collect();
                words.sort_unstable();
                fingerprint(&words.join(" "))
            }
        };
        (0..self.len()).into_par_iter().map(digest).collect()
    }

    /// Checks the rows against what is `needed`, if that is known yet, and gives the embeddings that they bring.
    /// `before` rows came before them.
    pub(super) fn check(
        &self,
        needed: Option<&Needs>,
        before: usize,
    ) -> Result<Option<Embedded<'a>>, Error> {
        self.check_rows(before)?;
        // Tokens and counts are split already, so they need not name an analyzer.
        let must_match = matches!(self.rows, Rows::Texts(_)) || self.analyzer.is_some();
        if let Some(needed) = needed.filter(|_| must_match) {
            require_analyzer(needed.analyzer.as_deref(), self.analyzer_name())?;
        }
        let embedded = self.embedded()?;
        if let Some(needed) = needed {
            let given = embedded.as_ref().map(|embedded| &embedded.kind);
            require_embeddings(needed.embeddings.as_ref(), given)?;
        }
        if let Some(embedded) = &embedded {
            embedded.check(self.len(), before)?;
        }
        Ok(embedded)
    }

    fn check_rows(&self, before: usize) -> Result<(), Error> {
        match &self.rows {
            Rows::Texts(texts) => match texts.iter().position(|text| text.len() > MAX_TEXT_BYTES) {
                Some(index) => Err(Error::RowTooLong { row: before + index + 1 }),
                None => Ok(()),
            },
            Rows::Tokens(_) => Ok(()),
            Rows::Counts(documents, vocabulary) => {
                let (words, names) = (documents.vocabulary_size(), vocabulary.len());
                if words > names {
                    return Err(Error::UnnamedWords { words, names });
                }
                Ok(tersely_corpus::validate(*documents)?)
            }
        }
    }

    fn embedded(&self) -> Result<Option<Embedded<'a>>, Error> {
        match self.vectors {
            Some(Vectors::Given(vectors)) => {
                Ok(Some(Embedded::new(vectors.into(), self.encoder.clone())))
            }
            _ if self.encoder.is_some() => {
                Err(Error::Missing { name: "embeddings", context: "an encoder".into() })
            }
            _ => Ok(None),
        }
    }
}

impl std::fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batch")
            .field("rows", &self.len())
            .field("analyzer", &self.analyzer)
            .field("has_embeddings", &self.has_embeddings())
            .finish_non_exhaustive()
    }
}
