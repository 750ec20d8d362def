//! Which column is which.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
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
    pub(crate) known: Option<usize>,
    /// The columns of segments and that of a mean, each under the name that it was asked for by.
    pub(crate) facets: Vec<(String, usize)>,
    /// The usual columns of the report that are not there.
    pub(super) lacking: Vec<String>,
}

/// What a command wants of its input, besides what the flags of the input say.
#[derive(Default)]
pub(crate) struct Wishes<'a> {
    /// The columns of texts that a model was fitted on.
    pub(crate) remembered: &'a [String],
    pub(crate) known: Option<&'a str>,
    /// Whether it may be a table of assignments, whose texts are in `text`, or a workbook with one.
    pub(crate) may_be_ours: bool,
    /// Columns to take if they are there.
    pub(crate) usual: Roles,
}

/// The names of the columns that have a role.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Roles {
    pub(crate) id: Option<String>,
    pub(crate) label: Option<String>,
    pub(crate) date: Option<String>,
    #[serde(default)]
    pub(crate) segments: Vec<String>,
    pub(crate) mean: Option<String>,
}

impl Roles {
    /// Those that the flags name, or else these. Segments add up.
    pub(crate) fn overridden_by(&self, args: &InputArgs) -> Self {
        let mut segments = self.segments.clone();
        for name in &args.segment {
            if !segments.iter().any(|earlier| is_same_name(earlier, name)) {
                segments.push(name.clone());
            }
        }
        Self {
            id: args.id.clone().or_else(|| self.id.clone()),
            label: args.label.clone().or_else(|| self.label.clone()),
            date: args.date.clone().or_else(|| self.date.clone()),
            segments,
            mean: args.mean.clone().or_else(|| self.mean.clone()),
        }
    }
}

/// As a table takes the name of a column.
pub(super) fn is_same_name(first: &str, second: &str) -> bool {
    first.trim().to_lowercase() == second.trim().to_lowercase()
}

impl Layout {
    /// The names that the header should hold. One with a comma may be several, so it tells nothing.
    pub(super) fn expected<'a>(
        args: &'a InputArgs,
        wishes: &Wishes<'a>,
    ) -> impl Iterator<Item = &'a str> {
        let texts = args.text.iter().filter(|name| !name.contains(','));
        texts
            .chain(&args.id)
            .chain(&args.label)
            .chain(&args.date)
            .chain(&args.segment)
            .chain(&args.mean)
            .map(String::as_str)
            .chain(wishes.known)
    }

    /// Without `--text` it takes the columns that a model remembers, if they are all there.
    pub(super) fn find(
        args: &InputArgs,
        wishes: &Wishes<'_>,
        table: &mut Table<'_>,
    ) -> Result<Self> {
        let named = |flag: &'static str, name: Option<&str>| {
            name.map(|name| table.column(name)).transpose().context(flag)
        };
        let id = named("--id", args.id.as_deref())?;
        let label = named("--label", args.label.as_deref())?;
        let date = named("--date", args.date.as_deref())?;
        let known = named("--known", wishes.known)?;
        let mut facets = Vec::new();
        let mut apart = vec![("--label", label), ("--known", known)];
        for (flag, names) in [("--segment", &args.segment[..]), ("--mean", args.mean.as_slice())] {
            for name in names {
                let column = table.column(name).context(flag)?;
                facets.push((name.clone(), column));
                apart.push((flag, Some(column)));
            }
        }
        let mut text = Vec::new();
        for name in &args.text {
            text.extend(columns(table, name).context("--text")?);
        }
        let taken: Vec<usize> =
            apart.iter().map(|&(_, column)| column).chain([id, date]).flatten().collect();
        if wishes.may_be_ours && is_table_of_topics(table.columns()) {
            bail!(WrongCall(
                "this is a table of topics, and not of rows; `tersely topics MODEL apply` takes it"
                    .into()
            ));
        }
        if text.is_empty() && wishes.may_be_ours && is_table_of_assignments(table.columns(), known)
        {
            text.push(table.column("text").context("a table of assignments must keep its texts")?);
        }
        if text.is_empty() {
            let free =
                |name: &String| table.column(name).ok().filter(|column| !taken.contains(column));
            text = wishes.remembered.iter().map(free).collect::<Option<_>>().unwrap_or_default();
        }
        let is_guess = text.is_empty();
        if is_guess {
            text.push(table.text_column(&taken)?);
        }
        for (flag, column) in apart {
            if column.is_some_and(|column| text.contains(&column)) {
                bail!(WrongCall(format!("{flag} and --text must be different columns")));
            }
        }
        let usual = |name: &String| table.column(name).ok().filter(|column| !text.contains(column));
        let id = id.or_else(|| usual(wishes.usual.id.as_ref()?));
        let label = label.or_else(|| usual(wishes.usual.label.as_ref()?));
        let date = date.or_else(|| usual(wishes.usual.date.as_ref()?));
        let usual_facets = wishes.usual.segments.iter().chain(&wishes.usual.mean);
        let of_report =
            usual_facets.clone().chain(wishes.usual.date.iter().filter(|_| date.is_none()));
        let lacking = of_report.filter(|name| usual(name).is_none()).cloned().collect();
        facets.extend(usual_facets.filter_map(|name| Some((name.clone(), usual(name)?))));
        Ok(Self {
            names: table.columns().to_vec(),
            text,
            is_guess,
            id,
            label,
            date,
            known,
            facets,
            lacking,
        })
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

/// Whether these are the columns of assignments that the command wrote. A user may have deleted most, but not the `known` one.
pub(crate) fn is_table_of_assignments(names: &[String], known: Option<usize>) -> bool {
    let has = |wanted: &&str| names.iter().any(|name| name == wanted);
    let ours = ["row", "topic", "name", "confidence", "status"].into_iter().filter(has).count();
    match known.map(|column| names[column].as_str()) {
        Some("name") => has(&"text") || ours > 1,
        Some("topic") => has(&"row") || ours > 2,
        _ => has(&"text") && ours > 2,
    }
}

fn is_table_of_topics(names: &[String]) -> bool {
    ["topic", "size", "keywords"].iter().all(|ours| names.iter().any(|name| name == ours))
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
