//! Rows with the embeddings that the flags ask for.

use std::fs::File;

use anyhow::{Context, Result, bail};
use tersely::corpus::npy;
use tersely::{Batch, Error};

use super::Chunk;
use crate::args::InputArgs;
use crate::output::progress::Bar;

pub(crate) enum EmbeddingSource {
    None,
    File {
        reader: npy::Reader<File>,
        name: String,
        rows: usize,
    },
    #[cfg(feature = "encoder")]
    Encoder(Box<super::encoder::Named>),
}

impl EmbeddingSource {
    /// With `keeps`, an encoder's results go into the cache, as a fit tends to be run again.
    #[cfg_attr(not(feature = "encoder"), allow(unused_variables))]
    pub(crate) fn open(args: &InputArgs, keeps: bool, bar: &Bar) -> Result<Self> {
        if let Some(name) = &args.encoder {
            #[cfg(feature = "encoder")]
            return Ok(Self::Encoder(Box::new(super::encoder::Named::open(name, keeps, bar)?)));
            #[cfg(not(feature = "encoder"))]
            bail!(crate::failure::WrongCall(
                "--encoder needs a build with `--features encoder`; or give --embeddings".into()
            ));
        }
        let Some(path) = &args.embeddings else { return Ok(Self::None) };
        let name = path.display().to_string();
        let reader = File::open(path).map_err(npy::Error::from).and_then(npy::Reader::new);
        Ok(Self::File {
            reader: reader.with_context(|| format!("cannot read {name}"))?,
            name,
            rows: 0,
        })
    }

    /// Hands `chunk` to `take` as a batch. Once a file of embeddings has run out, it only counts the
    /// rows, so that [`finish`](Self::finish) can tell how many there are.
    #[cfg_attr(not(feature = "encoder"), allow(unused_variables))]
    pub(crate) fn embed(
        &mut self,
        chunk: &Chunk<'_>,
        bar: &Bar,
        take: impl FnOnce(&Batch<'_>) -> Result<()>,
    ) -> Result<()> {
        let batch = Batch::texts(&chunk.texts);
        match self {
            Self::None => take(&batch),
            Self::File { reader, name, rows } => {
                *rows += batch.len();
                if *rows > reader.row_count() {
                    return Ok(());
                }
                let vectors =
                    reader.read(batch.len()).with_context(|| format!("cannot read {name}"))?;
                take(&batch.embeddings(vectors.view()))
            }
            #[cfg(feature = "encoder")]
            Self::Encoder(encoder) => encoder.embed(&chunk.texts, bar, take),
        }
    }

    /// Checks that there was one embedding for each row.
    pub(crate) fn finish(self) -> Result<()> {
        match self {
            Self::File { reader, name, rows } if rows != reader.row_count() => {
                bail!("{name}: {}", Error::EmbeddingCount { embeddings: reader.row_count(), rows })
            }
            _ => Ok(()),
        }
    }
}
