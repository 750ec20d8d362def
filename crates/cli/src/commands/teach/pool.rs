//! The rows that a lesson learns from: those of the folder, and then the file's others.

use std::collections::HashMap;

use anyhow::Result;
use tersely::corpus::text::fingerprint;
use tersely::ndarray::{Array2, Axis};
use tersely::{Assignment, Batch, Encode, Known, Model, Trainer};

use super::lines::Lines;
use crate::commands::encoder::ENCODED_ROWS;
use crate::folder::Store;
use crate::output::progress::Bar;

/// The digest of each row of a folder, and what a model makes of it.
pub(super) struct Stored<'a> {
    store: &'a Store,
    digests: Vec<u64>,
    labels: Vec<Assignment>,
}

impl<'a> Stored<'a> {
    pub(super) fn read(store: &'a Store, model: &Model) -> Result<Self> {
        let mut stored = Self { store, digests: Vec::new(), labels: Vec::new() };
        store.read(|part| {
            stored.digests.extend(part.rows.texts.iter().map(|text| fingerprint(text)));
            stored.labels.extend(model.predict_batch(&part.batch())?);
            Ok(())
        })?;
        Ok(stored)
    }

    /// The row of each line, if it is one of these. A spreadsheet may have spoilt a text, as by reading it as a date. So if the
    /// numbers of most lines lead to their texts, those of the others are trusted too.
    fn rows_of(&self, lines: &Lines) -> Vec<Option<usize>> {
        let lines = &lines.lines;
        let by_digest: HashMap<u64, usize> =
            self.digests.iter().enumerate().rev().map(|(row, &digest)| (digest, row)).collect();
        let numbered = |number: Option<u32>| {
            (number? as usize).checked_sub(1).filter(|&row| row < self.digests.len())
        };
        let is_right =
            |number, digest| numbered(number).is_some_and(|row| self.digests[row] == digest);
        let are_trusted =
            2 * lines.iter().filter(|line| is_right(line.row, line.digest)).count() > lines.len();

        let mut rows = Vec::new();
        for line in lines {
            let by_text = by_digest.get(&line.digest).copied();
            let by_number = numbered(line.row).filter(|_| are_trusted);
            rows.push(if is_right(line.row, line.digest) {
                by_number.or(by_text)
            } else {
                by_text.or(by_number)
            });
        }
        rows
    }
}

pub(super) struct Pool<'a> {
    model: &'a Model,
    stored: Option<Stored<'a>>,
    /// The position of each line among all rows.
    positions: Vec<usize>,
    /// The lines that are not in the folder, by their own positions, with their texts and embeddings.
    others: Vec<usize>,
    texts: Vec<&'a str>,
    vectors: Option<Array2<f32>>,
}

impl<'a> Pool<'a> {
    pub(super) fn new(
        model: &'a Model,
        stored: Option<Stored<'a>>,
        lines: &'a Lines,
        bar: &Bar,
    ) -> Result<Self> {
        let rows = stored
            .as_ref()
            .map_or_else(|| vec![None; lines.lines.len()], |stored| stored.rows_of(lines));
        let first_other = stored.as_ref().map_or(0, |stored| stored.digests.len());
        let (mut positions, mut others) = (Vec::new(), Vec::new());
        for (line, row) in rows.into_iter().enumerate() {
            positions.push(row.unwrap_or(first_other + others.len()));
            others.extend(row.is_none().then_some(line));
        }
        let texts: Vec<&str> = others.iter().map(|&line| lines.lines[line].text.as_str()).collect();
        let vectors = match &lines.vectors {
            Some(given) => Some(given.select(Axis(0), &others)),
            None if model.encode() == Some(Encode::All) => encoded(model, &texts, bar)?,
            None => None,
        };
        Ok(Self { model, stored, positions, others, texts, vectors })
    }

    fn stored_count(&self) -> usize {
        self.stored.as_ref().map_or(0, |stored| stored.digests.len())
    }

    fn batch_of_others(&self) -> Batch<'_> {
        let batch = Batch::texts(&self.texts);
        let Some(vectors) = &self.vectors else { return batch };
        let encoder = self.model.encoder().zip(self.model.encoder_fingerprint());
        encoder.into_iter().fold(batch.embeddings(vectors.view()), |batch, (name, fingerprint)| {
            batch.encoder(name, fingerprint)
        })
    }

    /// What the model makes of each line.
    pub(super) fn labels(&self) -> Result<Vec<Assignment>> {
        let of_others = if self.others.is_empty() {
            Vec::new()
        } else {
            self.model.predict_batch(&self.batch_of_others())?
        };
        let stored = self.stored.as_ref().map_or(&[][..], |stored| &stored.labels);
        let label = |&position: &usize| {
            stored.get(position).unwrap_or_else(|| &of_others[position - stored.len()]).clone()
        };
        Ok(self.positions.iter().map(label).collect())
    }

    /// Hands all rows to `teacher`, with what is `known` of each line.
    pub(super) fn feed(&self, teacher: &mut Trainer<'_>, known: &[Known]) -> Result<()> {
        let mut of_rows = vec![Known::Nothing; self.stored_count() + self.others.len()];
        for (&position, known) in
            self.positions.iter().zip(known).filter(|(_, known)| **known != Known::Nothing)
        {
            of_rows[position] = known.clone();
        }
        let mut of_rows = of_rows.into_iter();
        if let Some(stored) = &self.stored {
            stored.store.read(|part| {
                Ok(teacher
                    .add(&part.batch().known(of_rows.by_ref().take(part.rows.texts.len())))?)
            })?;
        }
        if !self.others.is_empty() {
            teacher.add(&self.batch_of_others().known(of_rows))?;
        }
        Ok(())
    }

    /// The position of each line among all rows.
    pub(super) fn positions(&self) -> &[usize] {
        &self.positions
    }

    /// The number and the text of the rows at some positions. With a folder, only its own rows have numbers.
    pub(super) fn look_up(
        &self,
        wanted: impl Iterator<Item = usize>,
    ) -> Result<HashMap<usize, (Option<usize>, String)>> {
        let (in_folder, beyond): (Vec<usize>, Vec<usize>) =
            wanted.partition(|&position| position < self.stored_count());
        let mut found = HashMap::new();
        for position in beyond {
            let other = position - self.stored_count();
            let number = self.stored.is_none().then_some(self.others[other] + 1);
            found.insert(position, (number, self.texts[other].to_owned()));
        }
        if let Some(stored) = &self.stored {
            stored.store.read(|part| {
                for &row in in_folder.iter().filter(|row| part.rows.range().contains(row)) {
                    found.insert(
                        row,
                        (Some(row + 1), part.rows.texts[row - part.rows.before].to_string()),
                    );
                }
                Ok(())
            })?;
        }
        Ok(found)
    }
}

/// The embeddings that the model's encoder makes of `texts`, if there are any.
fn encoded(model: &Model, texts: &[&str], bar: &Bar) -> Result<Option<Array2<f32>>> {
    let mut all: Option<Array2<f32>> = None;
    for run in texts.chunks(ENCODED_ROWS) {
        let Some(more) = model.embeddings(&Batch::texts(run))? else { break };
        let so_far = all.get_or_insert_with(|| Array2::zeros((0, more.ncols())));
        so_far.append(Axis(0), more.view())?;
        bar.show("Encoding", so_far.nrows(), Some(texts.len()));
    }
    Ok(all)
}
