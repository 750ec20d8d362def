//! Running an embedder on texts, each distinct one once.

use foldhash::HashMap;
use ndarray::Array2;

use super::embedder::Embedder;
use crate::base::Error;

/// The texts between two reports of progress.
const RUN: usize = 512;

/// The length of an embedder's vectors.
pub(crate) fn width_of(embedder: &dyn Embedder) -> Result<usize, Error> {
    Ok(embedder.embed(&[])?.ncols())
}

/// A row for each text, and zeros for a blank one. It asks whether to `proceed`, with the texts done.
pub(crate) fn embed_texts(
    embedder: &dyn Embedder,
    texts: &[&str],
    mut proceed: impl FnMut(usize) -> Result<(), Error>,
) -> Result<Array2<f32>, Error> {
    let mut first_rows: HashMap<&str, usize> = HashMap::default();
    let mut distinct = Vec::new();
    for (row, text) in texts.iter().enumerate().filter(|(_, text)| !text.trim().is_empty()) {
        if *first_rows.entry(text).or_insert(row) == row {
            distinct.push(row);
        }
    }

    let mut vectors = Array2::zeros((texts.len(), width_of(embedder)?));
    for rows in distinct.chunks(RUN) {
        proceed(rows[0])?;
        let made = embedder.embed(&rows.iter().map(|&row| texts[row]).collect::<Vec<_>>())?;
        let expected = (rows.len(), vectors.ncols());
        if made.dim() != expected {
            let message =
                format!("the embedder gave the shape {:?}, and not {expected:?}", made.dim());
            return Err(Error::Embedding { source: message.into() });
        }
        for (&row, vector) in rows.iter().zip(made.rows()) {
            vectors.row_mut(row).assign(&vector);
        }
    }

    for (row, text) in texts.iter().enumerate() {
        if let Some(&first) = first_rows.get(text).filter(|&&first| first != row) {
            let vector = vectors.row(first).to_owned();
            vectors.row_mut(row).assign(&vector);
        }
    }
    Ok(vectors)
}
