//! Which column is which.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};
use tersely::corpus::table::{Error, Row, Table};

use crate::args::InputArgs;
use crate::failure::WrongCall;

pub(crate) struct Layout {
    pub(crate) names: Vec<String>,
    /// At least one.
    pub(crate) text: Vec<usize>,
    /// Whether nobody named those.
    pub(crate) is_guess: bool,
    pub(crate) id: Option<usize>,
    pub(crate) label: Option<usize>,
    pub(crate) date: Option<usize>,
}

impl Layout {
    /// The names that the header should hold. One with a comma may be several, so it tells nothing.
    pub(super) fn expected(args: &InputArgs) -> impl Iterator<Item = &String> {
        let texts = args.text.iter().filter(|name| !name.contains(','));
        texts.chain(&args.id).chain(&args.label).chain(&args.date)
    }

    /// Without `--text` it takes the columns that a model has `remembered`, if they are all there.
    pub(super) fn find(
        args: &InputArgs,
        remembered: &[String],
        table: &mut Table<'_>,
    ) -> Result<Self> {
        let named = |flag: &'static str, name: &Option<String>| {
            name.as_ref().map(|name| table.column(name)).transpose().context(flag)
        };
        let (id, label, date) = (
            named("--id", &args.id)?,
            named("--label", &args.label)?,
            named("--date", &args.date)?,
        );
        let mut text = Vec::new();
        for name in &args.text {
            text.extend(columns(table, name).context("--text")?);
        }
        let taken: Vec<usize> = [id, label, date].into_iter().flatten().collect();
        if text.is_empty() {
            let free =
                |name: &String| table.column(name).ok().filter(|column| !taken.contains(column));
            text = remembered.iter().map(free).collect::<Option<_>>().unwrap_or_default();
        }
        let is_guess = text.is_empty();
        if is_guess {
            text.push(table.text_column(&taken)?);
        }
        if label.is_some_and(|label| text.contains(&label)) {
            bail!(WrongCall("--label and --text must be different columns".into()));
        }
        Ok(Self { names: table.columns().to_vec(), text, is_guess, id, label, date })
    }

    pub(super) fn text_of<'a>(&self, row: &'a Row) -> Cow<'a, str> {
        if let [column] = self.text[..] {
            return row.cell(column).into();
        }
        let cells =
            self.text.iter().map(|&column| row.cell(column)).filter(|cell| !cell.is_empty());
        cells.collect::<Vec<_>>().join(" ").into()
    }
}

/// The column called `name`, or else those whose names it lists.
fn columns(table: &Table<'_>, name: &str) -> Result<Vec<usize>, Error> {
    match table.column(name) {
        Err(Error::MissingColumn { .. }) => {
            name.split(',').map(|part| table.column(part)).collect()
        }
        found => found.map(|column| vec![column]),
    }
}
