//! The rows of the file that teaches.

use anyhow::Result;
use tersely::corpus::text::fingerprint;
use tersely::ndarray::{Array2, Axis};

use crate::input::{Chunk, Embeddings, Input, is_table_of_assignments, whole_number};
use crate::output::sheet::unguarded;

/// One row. The cells that only a table of assignments has are blank in any other.
pub(super) struct Line {
    pub(super) text: String,
    pub(super) digest: u64,
    pub(super) known: String,
    pub(super) class: String,
    pub(super) row: Option<u32>,
    pub(super) topic: Option<u32>,
    pub(super) name: String,
    pub(super) confidence: String,
}

/// What the column of known topics is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Any column of a table that the command did not write.
    Foreign,
    /// That of the ids or of the names in a table of assignments, or one that the user has added to it.
    Topic,
    Name,
    Added,
}

pub(super) struct Lines {
    pub(super) kind: Kind,
    pub(super) lines: Vec<Line>,
    /// Those that `--embeddings` names.
    pub(super) vectors: Option<Array2<f32>>,
}

impl Lines {
    pub(super) fn read(input: &mut Input<'_>) -> Result<Self> {
        let mut all = Self { kind: Kind::Foreign, lines: Vec::new(), vectors: None };
        let mut embeddings = Embeddings::open(input.args)?;
        input.read(|chunk| {
            all.add(chunk);
            embeddings.lend(chunk, |vectors| {
                let Some(more) = vectors else { return Ok(()) };
                let so_far = all.vectors.get_or_insert_with(|| Array2::zeros((0, more.ncols())));
                Ok(so_far.append(Axis(0), more.view())?)
            })
        })?;
        embeddings.finish()?;
        Ok(all)
    }

    fn add(&mut self, chunk: &Chunk<'_>) {
        let layout = chunk.layout;
        let is_ours = is_table_of_assignments(&layout.names, layout.known);
        let ours = |wanted: &str| layout.names.iter().position(|name| is_ours && name == wanted);
        let [number, topic, name, confidence] = ["row", "topic", "name", "confidence"].map(ours);
        self.kind = match layout.known {
            _ if !is_ours => Kind::Foreign,
            known if known == topic => Kind::Topic,
            known if known == name => Kind::Name,
            _ => Kind::Added,
        };

        let plain = |cell: &str| if is_ours { unguarded(cell) } else { cell }.to_owned();
        for (row, text) in chunk.rows.iter().zip(&chunk.texts) {
            let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
            let text = plain(text);
            self.lines.push(Line {
                digest: fingerprint(&text),
                text,
                known: plain(cell(layout.known)).trim().to_owned(),
                class: cell(layout.label).to_owned(),
                row: whole_number(cell(number)),
                topic: whole_number(cell(topic)),
                name: plain(cell(name)),
                confidence: cell(confidence).to_owned(),
            });
        }
    }
}
