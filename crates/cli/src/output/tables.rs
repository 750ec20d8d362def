//! `assignments.csv` and `topics.csv`: the library's columns, with those of the input among them.

use std::collections::HashSet;
use std::io;

use tersely::report::{Table, excerpt_of_message};
use tersely::{Assignment, Cell, Column, ColumnKind, Model, Topic};

use super::sheet::{Heading, Sheet, headings_of};
use crate::input::{Kept, Rows, Shape};

const EXAMPLES: usize = 3;
/// The library's columns that come before a row's text, its kept columns, and a topic's examples.
const COLUMNS_BEFORE_TEXT: usize = 4;
const COLUMNS_BEFORE_KEPT: usize = 5;
const COLUMNS_BEFORE_EXAMPLES: usize = 6;

/// The columns that `model` has, split where the command puts one of its own.
struct Columns<'a, Row: 'static> {
    model: &'a Model,
    before: Vec<&'static Column<Row>>,
    after: Vec<&'static Column<Row>>,
}

impl<'a, Row> Columns<'a, Row> {
    fn new(model: &'a Model, all: &'static [Column<Row>], split: usize) -> Self {
        let (before, after) = all.split_at(split);
        Self { model, before: of_model(model, before), after: of_model(model, after) }
    }

    fn headings(&self, own: &str) -> Vec<Heading> {
        let heading = |column: &&Column<Row>| (column.name().to_owned(), column.kind());
        let before = self.before.iter().map(heading);
        before.chain([of_text(own)]).chain(self.after.iter().map(heading)).collect()
    }

    fn write(&self, sheet: &mut (impl Sheet + ?Sized), row: &Row, own: &str) -> io::Result<()> {
        for column in &self.before {
            sheet.cell(column.cell(self.model, row))?;
        }
        sheet.cell(Cell::Text(own))?;
        for column in &self.after {
            sheet.cell(column.cell(self.model, row))?;
        }
        Ok(())
    }
}

fn of_text(name: impl Into<String>) -> Heading {
    (name.into(), ColumnKind::Text)
}

fn of_model<'a, Row>(model: &Model, columns: &'a [Column<Row>]) -> Vec<&'a Column<Row>> {
    columns.iter().filter(|column| column.applies_to(model)).collect()
}

/// Writes a row for each input row.
pub(crate) struct AssignmentsTable<'a, S: ?Sized> {
    sheet: Box<S>,
    columns: Columns<'a, Assignment>,
    /// Programs count on the places of all the others, so newer columns come after the kept ones.
    last: Vec<&'static Column<Assignment>>,
}

impl<'a, S: Sheet + ?Sized> AssignmentsTable<'a, S> {
    pub(crate) fn new(sheet: Box<S>, model: &'a Model) -> Self {
        let (first, last) = Column::of_assignments().split_at(COLUMNS_BEFORE_KEPT);
        let columns = Columns::new(model, first, COLUMNS_BEFORE_TEXT);
        Self { sheet, columns, last: of_model(model, last) }
    }

    /// `shape` is that of all rows. Where these lack a column of it, that is blank.
    pub(crate) fn write(
        &mut self,
        rows: &Rows<'_>,
        shape: &Shape,
        assignments: &[Assignment],
    ) -> io::Result<()> {
        if rows.before == 0 {
            self.start(shape)?;
        }
        let sheet = &mut *self.sheet;
        let kept: Vec<_> = shape.kept.iter().map(|kept| rows.cells_of(kept)).collect();
        for (at, (text, assignment)) in rows.texts.iter().zip(assignments).enumerate() {
            sheet.cell(Cell::Count((rows.before + at + 1) as u64))?;
            if shape.has_ids {
                sheet.cell(Cell::Text(rows.ids.as_ref().map_or("", |ids| &ids[at])))?;
            }
            self.columns.write(sheet, assignment, text)?;
            for cells in &kept {
                sheet.cell(Cell::Text(cells.map_or("", |cells| &cells[at])))?;
            }
            for column in &self.last {
                sheet.cell(column.cell(self.columns.model, assignment))?;
            }
            sheet.end_row()?;
        }
        sheet.flush()
    }

    pub(crate) fn finish(mut self) -> io::Result<Box<S>> {
        self.sheet.finish()?;
        Ok(self.sheet)
    }

    /// Writes the header. A kept column whose name is taken gets a prefix.
    fn start(&mut self, shape: &Shape) -> io::Result<()> {
        let mut headings = vec![("row".to_owned(), ColumnKind::Count)];
        headings.extend(shape.has_ids.then(|| of_text("id")));
        headings.extend(self.columns.headings("text"));
        let mut taken: HashSet<String> = headings.iter().map(|(name, _)| name.clone()).collect();
        for Kept { name, column, .. } in &shape.kept {
            let numbered =
                (column.saturating_add(1)..).map(|number| format!("input_{name}_{number}"));
            let mut choices = [name.clone(), format!("input_{name}")].into_iter().chain(numbered);
            headings
                .extend(choices.find(|choice| taken.insert(choice.to_lowercase())).map(of_text));
        }
        for column in &self.last {
            headings.push((yielding_name(column.name(), &taken), column.kind()));
        }
        self.sheet.header(&headings)
    }
}

/// The name of a column of ours that leaves the input's columns their names.
fn yielding_name(name: &str, taken: &HashSet<String>) -> String {
    let mut name = name.to_owned();
    while taken.contains(&name) {
        name.insert_str(0, "tersely_");
    }
    name
}

/// Writes a row for each topic, with the texts that `examples` gives for it, and its row of `measures`.
pub(crate) fn write_topics<'a>(
    mut sheet: impl Sheet,
    model: &Model,
    measures: &Table<'_>,
    examples: impl Fn(&Topic) -> Vec<&'a str>,
) -> io::Result<()> {
    let columns = Columns::new(model, Column::of_topics(), COLUMNS_BEFORE_EXAMPLES);
    sheet.header(&[columns.headings("examples"), headings_of(measures)].concat())?;
    for (topic, measured) in model.topics().iter().zip(&measures.rows) {
        let texts = examples(topic).into_iter().take(EXAMPLES);
        let examples: Vec<_> = texts.map(|text| excerpt_of_message(model, text)).collect();
        columns.write(&mut sheet, topic, &examples.join(" | "))?;
        measured.iter().try_for_each(|&cell| sheet.cell(cell))?;
        sheet.end_row()?;
    }
    sheet.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_column_yields_its_name() {
        let taken = HashSet::from(["group", "flag", "tersely_flag"].map(String::from));
        assert_eq!(yielding_name("score", &taken), "score");
        assert_eq!(yielding_name("group", &taken), "tersely_group");
        assert_eq!(yielding_name("flag", &taken), "tersely_tersely_flag");
    }
}
