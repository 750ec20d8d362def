//! `tersely topics apply`.

use anyhow::{Context, Result, bail, ensure};
use tersely::corpus::table::{Row, Table};
use tersely::{GroupId, Model, Revision, Taxonomy, TopicId};

use crate::args::SourceArgs;
use crate::input::{Readings, Source, whole_number};
use crate::output::sheet::unguarded;
use crate::output::{TOPICS_SHEET, terminal};

/// Where the table has each column.
struct Columns {
    topic: usize,
    name: Option<usize>,
    group: Option<usize>,
    group_name: Option<usize>,
}

/// Takes the names and groups of a table of topics.
pub(super) fn apply(model: &mut Model, args: &SourceArgs) -> Result<()> {
    let options = args
        .options()
        .expected_columns(["topic"])
        .likely_columns(["name", "keywords"])
        .likely_sheet(TOPICS_SHEET);
    let mut source = Source::open(args, options, Readings::One)?;
    let mut table = source.table()?;
    let revisions = read(&mut table, model).with_context(|| source.cannot_read())?;
    let before = model.taxonomy().clone();
    model.apply(&revisions).with_context(|| format!("cannot apply {}", source.name))?;
    tell_changes(&before, model.taxonomy());
    for remark in table.remarks() {
        terminal::note("warning", format_args!("{}: {remark}", source.name));
    }
    Ok(())
}

/// An old table undoes later renames, and equal names merge. Neither should pass unseen.
fn tell_changes(before: &Taxonomy, after: &Taxonomy) {
    for old in before.topics() {
        let (id, was) = (old.id(), old.name());
        let Some(new) = after.heir(id).and_then(|heir| after.topic(heir)) else { continue };
        if new.id() != id {
            terminal::note(
                "note",
                format_args!("topic {id}, {was:?}, was merged into topic {}", new.id()),
            );
        } else if new.name() != was && before.was_called(id, new.name()) {
            terminal::note(
                "note",
                format_args!("topic {id}, {was:?}, has its earlier name {:?} again", new.name()),
            );
        }
    }
}

fn read(table: &mut Table<'_>, model: &Model) -> Result<Vec<Revision>> {
    let topic = table.column("topic")?;
    let [name, group, group_name] =
        ["name", "group", "group_name"].map(|name| table.column(name).ok());
    if [name, group, group_name] == [None; 3] {
        table.column("name")?;
    }
    let columns = Columns { topic, name, group, group_name };

    let mut revisions = Vec::new();
    let (mut row, mut number) = (Row::new(), 0);
    while table.read_row(&mut row)? {
        number += 1;
        if row.cells().any(|cell| !cell.trim().is_empty()) {
            revisions.push(columns.revision(&row, model).with_context(|| format!("row {number}"))?);
        }
    }
    ensure!(!revisions.is_empty(), "it lists no topic");
    Ok(revisions)
}

impl Columns {
    fn revision(&self, row: &Row, model: &Model) -> Result<Revision> {
        let cell = row.cell(self.topic);
        let id =
            TopicId(whole_number(cell).with_context(|| format!("the topic {cell:?} is no id"))?);
        model.topic(id).ok_or(tersely::Error::UnknownTopic { id })?;
        let revision = self.with_group(Revision::of(id), row, model.taxonomy());
        match self.name.map(|column| unguarded(row.cell(column))) {
            Some(name) if name.trim().is_empty() => bail!("the name of topic {id} is blank"),
            Some(name) => Ok(revision.name(name)),
            None => Ok(revision),
        }
    }

    /// A blank cell changes nothing, and the column of ids may hold a name.
    fn with_group(&self, revision: Revision, row: &Row, taxonomy: &Taxonomy) -> Revision {
        let filled = |column: Option<usize>| {
            Some(unguarded(row.cell(column?)).trim()).filter(|cell| !cell.is_empty())
        };
        let id = filled(self.group).and_then(whole_number).map(GroupId);
        let name = filled(self.group).filter(|_| id.is_none()).or(filled(self.group_name));
        revision.changed_group(taxonomy, id, name)
    }
}
