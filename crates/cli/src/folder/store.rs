//! The rows of a folder, from which its tables and its report can be written again.
//!
//! The file has a line of JSON about them all, and then one for each run of rows, followed by its embeddings as little-endian
//! floats. A line `null` ends it.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tersely::Batch;
use tersely::ndarray::{Array2, ArrayView2};

use super::ROWS_FILE;
use crate::args::OrderName;
use crate::input::{Roles, Rows};
use crate::output::staged::Staged;

const FORMAT: u32 = 1;
const BUFFER_BYTES: usize = 256 << 10;

/// How the results of a folder are written.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct About {
    pub(crate) title: String,
    pub(crate) raw_text: bool,
    pub(crate) keeps_columns: bool,
    #[serde(default)]
    pub(crate) has_workbook: bool,
    #[serde(default)]
    pub(crate) hides_texts: bool,
    pub(crate) roles: Roles,
    pub(crate) date_order: Option<OrderName>,
    /// What reading the input had to guess or leave out.
    pub(crate) remarks: Vec<String>,
    /// The numbers in each row's embedding, or 0.
    pub(crate) width: usize,
    /// The name and the fingerprint of what made those.
    pub(crate) encoder: Option<(String, String)>,
}

impl About {
    /// `texts` as a batch, with their `vectors` if there are any.
    pub(crate) fn batch<'a>(
        &self,
        texts: &'a [impl AsRef<str>],
        vectors: Option<&'a Array2<f32>>,
    ) -> Batch<'a> {
        let Some(vectors) = vectors else { return Batch::texts(texts) };
        let batch = Batch::texts(texts).embeddings(vectors.view());
        self.encoder
            .iter()
            .fold(batch, |batch, (name, fingerprint)| batch.encoder(name, fingerprint))
    }
}

/// A run of rows.
pub(crate) struct Part<'a> {
    about: &'a About,
    pub(crate) rows: Rows<'static>,
    pub(crate) vectors: Option<Array2<f32>>,
}

impl Part<'_> {
    pub(crate) fn batch(&self) -> Batch<'_> {
        self.about.batch(&self.rows.texts, self.vectors.as_ref())
    }
}

pub(crate) struct Store {
    path: PathBuf,
    pub(crate) about: About,
}

impl Store {
    pub(crate) fn of_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(ROWS_FILE);
        ensure!(path.exists(), "{} is missing; a new fit writes it", path.display());
        Self::open(&path)
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        let (_, about) = begin(path).with_context(|| cannot_read(path))?;
        Ok(Self { path: path.to_owned(), about })
    }

    /// Reads it from its start, and hands each part to `take`.
    pub(crate) fn read(&self, mut take: impl FnMut(Part<'_>) -> Result<()>) -> Result<()> {
        let (mut file, _) = begin(&self.path).with_context(|| cannot_read(&self.path))?;
        let mut before = 0;
        while let Some(mut part) =
            self.next_part(&mut file).with_context(|| cannot_read(&self.path))?
        {
            part.rows.before = before;
            before = part.rows.range().end;
            take(part)?;
        }
        Ok(())
    }

    fn next_part(&self, file: &mut BufReader<File>) -> Result<Option<Part<'_>>> {
        let Some(rows): Option<Rows<'static>> = read_line(file)? else { return Ok(None) };
        ensure!(rows.is_whole(), "its columns differ in length");
        let shape = (rows.texts.len(), self.about.width);
        let length =
            (size_of::<f32>() * shape.0).checked_mul(shape.1).context("it is too large")?;
        let mut bytes = Vec::new();
        file.take(length as u64).read_to_end(&mut bytes)?;
        ensure!(bytes.len() == length, "it is cut short");

        let values = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let vectors = (shape.1 > 0).then(|| Array2::from_shape_vec(shape, values)).transpose()?;
        Ok(Some(Part { about: &self.about, rows, vectors }))
    }
}

fn begin(path: &Path) -> Result<(BufReader<File>, About)> {
    let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
    let (format, about): (u32, serde_json::Value) = read_line(&mut file)?;
    ensure!(format == FORMAT, "it has the format {format}, which needs another version");
    Ok((file, serde_json::from_value(about)?))
}

fn read_line<T: DeserializeOwned>(file: &mut impl BufRead) -> Result<T> {
    let mut line = Vec::new();
    file.read_until(b'\n', &mut line)?;
    serde_json::from_slice(&line).context("it is damaged")
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// The rows of a folder, on their way there.
pub(crate) struct StoreWriter {
    staged: Staged,
    width: usize,
}

impl StoreWriter {
    pub(crate) fn create(folder: &Path, about: &About) -> Result<Self> {
        let writer = Self { staged: Staged::create(&folder.join(ROWS_FILE))?, width: about.width };
        writer.write(&(FORMAT, about), None)?;
        Ok(writer)
    }

    /// `vectors` has a row for each of `rows`.
    pub(crate) fn add(&self, rows: &Rows<'_>, vectors: Option<ArrayView2<'_, f32>>) -> Result<()> {
        let width = vectors.map_or(0, |vectors| vectors.ncols());
        ensure!(width == self.width, "the rows of the folder have other embeddings than the model");
        self.write(rows, vectors)
    }

    pub(crate) fn add_all(&self, store: &Store) -> Result<()> {
        store.read(|part| self.add(&part.rows, part.vectors.as_ref().map(|vectors| vectors.view())))
    }

    pub(crate) fn finish(self) -> Result<Staged> {
        self.write(&(), None)?;
        Ok(self.staged)
    }

    fn write(&self, line: &impl Serialize, vectors: Option<ArrayView2<'_, f32>>) -> Result<()> {
        self.staged.write(|file| {
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, file);
            serde_json::to_writer(&mut out, line)?;
            out.write_all(b"\n")?;
            vectors
                .into_iter()
                .flatten()
                .try_for_each(|value| out.write_all(&value.to_le_bytes()))?;
            out.flush()
        })
    }
}
