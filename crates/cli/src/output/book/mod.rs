//! The report as a workbook.

mod summary;

use std::fs::File;
use std::io;

use rust_xlsxwriter::Workbook;
use tersely::report::{Analysis, Plan, Table};
use tersely::{Assignment, Cell, ColumnKind, Model};

use super::sheet::workbook::empty_book;
use super::sheet::worksheet::{LongText, MOST_CHARACTERS, MOST_COLUMNS, MOST_ROWS, Worksheet};
use super::sheet::write_table;
use super::tables::AssignmentsTable;
use super::{ASSIGNMENTS_SHEET, TOPICS_SHEET};
use crate::input::{Rows, Shape};

const TRENDS_SHEET: &str = "Trends";
const SEGMENTS_SHEET: &str = "Segments";
/// Excel holds four times as many, but then the file is too large to send and slow to open.
const MOST_ASSIGNMENTS: usize = 250_000;
/// The columns that are left for ours, beside the kept ones.
const OUR_COLUMNS: usize = 20;

pub(crate) struct Book<'a> {
    model: &'a Model,
    title: String,
    book: Workbook,
    /// Where a reader finds the rows if they are not here.
    elsewhere: String,
    /// The sheet of all rows, or why there is none.
    assignments: Result<AssignmentsTable<'a, Worksheet>, String>,
}

impl<'a> Book<'a> {
    pub(crate) fn new(model: &'a Model, title: &str, plan: &Plan) -> io::Result<Self> {
        let mut book = empty_book().map_err(io::Error::other)?;
        let assignments = if plan.no_texts {
            Err("The rows are left out, as this workbook is to hold none of the texts.".to_owned())
        } else {
            let sheet = Worksheet::new(&mut book, ASSIGNMENTS_SHEET, LongText::Cut)?;
            Ok(AssignmentsTable::new(Box::new(sheet), model))
        };
        let elsewhere =
            plan.assignments.clone().unwrap_or_else(|| "the table of assignments".into());
        Ok(Self { model, title: title.to_owned(), book, elsewhere, assignments })
    }

    /// Says that there will be at least so many `rows`.
    pub(crate) fn expect(&mut self, rows: usize) {
        if rows > MOST_ASSIGNMENTS {
            self.leave_rows_out(&format!("more than {MOST_ASSIGNMENTS} of them"));
        }
    }

    pub(crate) fn add(
        &mut self,
        rows: &Rows<'_>,
        shape: &Shape,
        labels: &[Assignment],
    ) -> io::Result<()> {
        self.expect(rows.range().end);
        if shape.kept.len() + OUR_COLUMNS > MOST_COLUMNS {
            self.leave_rows_out("more columns than Excel holds");
        }
        self.assignments.iter_mut().try_for_each(|table| table.write(rows, shape, labels))
    }

    fn leave_rows_out(&mut self, excess: &str) {
        if self.assignments.is_ok() {
            self.assignments = Err(format!(
                "The rows are left out, as there are {excess}. They are in {}.",
                self.elsewhere
            ));
        }
    }

    pub(crate) fn finish(mut self, analysis: &Analysis<'_>, file: &File) -> io::Result<()> {
        let named = |table| with_names(table, self.model);
        let tables = [
            (TOPICS_SHEET, Some(analysis.topics())),
            (TRENDS_SHEET, analysis.trends().map(named)),
            (SEGMENTS_SHEET, analysis.segments().map(named)),
        ];
        let (mut sheets, mut notes) = (Vec::new(), Vec::new());
        for (name, table) in tables {
            let Some(mut table) = table else { continue };
            if table.rows.len() >= MOST_ROWS as usize {
                table.rows.truncate(MOST_ROWS as usize - 1);
                notes.push(format!("The sheet {name} is cut off where Excel's rows end."));
            }
            let mut sheet = Worksheet::new(&mut self.book, name, LongText::Cut)?;
            write_table(&mut sheet, &table)?;
            sheets.push(sheet);
        }
        match self.assignments {
            Ok(table) => sheets.push(*table.finish()?),
            Err(reason) => notes.push(reason),
        }
        let cut: usize = sheets.iter().map(|sheet| sheet.cut_cells).sum();
        if cut > 0 {
            notes.push(format!("Cells that were cut, as Excel holds only {MOST_CHARACTERS} characters in one: {cut}."));
        }

        summary::write(self.book.add_worksheet(), &self.title, analysis, notes)
            .map_err(io::Error::other)?;
        sheets.iter_mut().for_each(|sheet| sheet.move_into(&mut self.book));
        self.book.save_to_writer(file).map_err(io::Error::other)
    }
}

/// Adds the name of each row's topic, as nobody knows the ids by heart.
fn with_names<'a>(mut table: Table<'a>, model: &'a Model) -> Table<'a> {
    table.columns.push(("name", ColumnKind::Text));
    for row in &mut table.rows {
        let topic = row
            .iter()
            .find_map(|cell| if let Cell::Topic(id) = cell { model.topic(*id) } else { None });
        row.push(topic.map_or(Cell::Empty, |topic| Cell::Text(topic.name())));
    }
    table
}
