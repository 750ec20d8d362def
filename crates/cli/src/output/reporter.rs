//! A report, a few rows at a time.

use anyhow::Result;
use tersely::corpus::clean::Removal;
use tersely::report::{Plan, Report, Row, excerpt};
use tersely::{Assignment, Model};

use crate::input::{Day, Roles, Rows, number};

pub(crate) struct Reporter<'a> {
    report: Report<'a>,
    plan: Plan,
    undated: Gaps,
    unnumbered: Gaps,
}

/// The rows whose cell in some column cannot be read.
#[derive(Default)]
struct Gaps {
    count: usize,
    first: Option<usize>,
    /// The first such cell that is not blank.
    example: Option<String>,
}

/// `assignments` is the name of the file that has all rows.
pub(crate) fn plan(roles: &Roles, no_texts: bool, assignments: Option<String>) -> Plan {
    let mut plan = Plan::default();
    plan.has_dates = roles.date.is_some();
    plan.segments.clone_from(&roles.segments);
    plan.mean.clone_from(&roles.mean);
    plan.no_texts = no_texts;
    plan.assignments = assignments;
    plan
}

impl<'a> Reporter<'a> {
    pub(crate) fn new(model: &'a Model, title: &str, plan: Plan) -> Self {
        let report = Report::planned(model, title, plan.clone());
        Self { report, plan, undated: Gaps::default(), unnumbered: Gaps::default() }
    }

    pub(crate) fn add(&mut self, rows: &Rows<'_>, assignments: &[Assignment]) -> Result<()> {
        let columns: Vec<_> = self.plan.segments.iter().map(|name| rows.facet(name)).collect();
        let numbers = self.plan.mean.as_ref().and_then(|name| rows.facet(name));
        let mut values = Vec::new();
        for (at, (text, assignment)) in rows.texts.iter().zip(assignments).enumerate() {
            let row = rows.before + at + 1;
            let class = rows.classes.as_ref().map(|classes| &*classes[at]);
            values.clear();
            values.extend(columns.iter().map(|cells| cells.map_or("", |cells| &*cells[at])));

            let day = rows.dates.as_ref().map(|dates| &dates[at]);
            let date = day.and_then(Day::date);
            if self.plan.has_dates && date.is_none() {
                self.undated.add(row, if let Some(Day::Unread(cell)) = day { cell } else { "" });
            }
            let cell = numbers.map(|cells| cells[at].trim()).filter(|cell| !cell.is_empty());
            let number = cell.and_then(number);
            if let (Some(cell), None) = (cell, number) {
                self.unnumbered.add(row, cell);
            }
            self.report.add(
                Row::new(text, assignment).class(class).date(date).segments(&values).number(number),
            )?;
        }
        Ok(())
    }

    /// The report, which shows what cleaning took out, and `warnings`. Then it adds its own to them.
    pub(crate) fn finish(mut self, removals: &[Removal], warnings: &mut Vec<String>) -> Report<'a> {
        warnings.iter().for_each(|warning| self.report.note(warning));
        let gaps = [
            (self.undated, "rows without a date, which the topics over time leave out", "date"),
            (self.unnumbered, "cells that are no number, which the means leave out", "number"),
        ];
        for (Gaps { count, first, example }, what, wanted) in gaps {
            let Some(first) = first else { continue };
            let bare = format!("{what}: {count}, from row {first}");
            let full = example
                .map_or(bare.clone(), |cell| format!("{bare}; {cell:?} is no clear {wanted}"));
            // In a row whose cells have slipped, the example is a text.
            self.report.note(if self.plan.no_texts { &bare } else { &full });
            warnings.push(full);
        }
        warnings.extend(self.report.warnings());
        self.report.cleaning(removals);
        self.report
    }
}

impl Gaps {
    fn add(&mut self, row: usize, cell: &str) {
        self.count += 1;
        self.first.get_or_insert(row);
        if !cell.is_empty() {
            self.example.get_or_insert_with(|| excerpt(cell));
        }
    }
}
