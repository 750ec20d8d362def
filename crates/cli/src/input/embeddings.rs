//! Rows with the embeddings that `--embeddings` names.

use std::fs::File;

use anyhow::{Context, Result, bail};
use tersely::corpus::npy;
use tersely::ndarray::Array2;
use tersely::{Batch, Error};

use super::Chunk;
use crate::args::InputArgs;

/// The file of embeddings, if one was given.
pub(crate) struct Embeddings(Option<Opened>);

struct Opened {
    reader: npy::Reader<File>,
    name: String,
    /// The rows of the input so far.
    rows: usize,
}

impl Embeddings {
    pub(crate) fn open(args: &InputArgs) -> Result<Self> {
        let Some(path) = &args.embeddings else { return Ok(Self(None)) };
        let name = path.display().to_string();
        let reader = File::open(path).map_err(npy::Error::from).and_then(npy::Reader::new);
        let reader = reader.with_context(|| format!("cannot read {name}"))?;
        Ok(Self(Some(Opened { reader, name, rows: 0 })))
    }

    /// Hands `chunk` to `take` as a batch. Once the file has run out, it only counts the rows, so that
    /// [`finish`](Self::finish) can tell how many there are.
    pub(crate) fn attach(
        &mut self,
        chunk: &Chunk<'_>,
        take: impl FnOnce(&Batch<'_>) -> Result<()>,
    ) -> Result<()> {
        self.lend(chunk, |vectors| {
            let mut batch = Batch::texts(&chunk.texts);
            if chunk.layout.known.is_some() {
                batch = batch.known(chunk.cells(chunk.layout.known));
            }
            take(
                &vectors.into_iter().fold(batch, |batch, vectors| batch.embeddings(vectors.view())),
            )
        })
    }

    /// The same with just the embeddings of `chunk`, if there is a file of them.
    pub(crate) fn lend(
        &mut self,
        chunk: &Chunk<'_>,
        take: impl FnOnce(Option<&Array2<f32>>) -> Result<()>,
    ) -> Result<()> {
        let Some(Opened { reader, name, rows }) = &mut self.0 else { return take(None) };
        *rows += chunk.rows.len();
        if *rows > reader.row_count() {
            return Ok(());
        }
        let vectors =
            reader.read(chunk.rows.len()).with_context(|| format!("cannot read {name}"))?;
        take(Some(&vectors))
    }

    /// Checks that there was one embedding for each row.
    pub(crate) fn finish(self) -> Result<()> {
        match self.0 {
            Some(Opened { reader, name, rows }) if rows != reader.row_count() => {
                bail!("{name}: {}", Error::EmbeddingCount { embeddings: reader.row_count(), rows })
            }
            _ => Ok(()),
        }
    }
}
