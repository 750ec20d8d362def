//! Writing the tables, the report and the model of a folder.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use tersely::report::{Analysis, Finding};
use tersely::{Fit, Topic};

use super::checks::Checks;
use super::commit::Occasion;
use super::drafts::Drafts;
use super::own_columns::OwnColumns;
use super::store::About;
use super::{
    ASSIGNMENTS_FILE, REPORT_FILE, SEGMENTS_FILE, TOPICS_FILE, TRENDS_FILE, WORKBOOK_FILE,
};
use crate::args::MODEL_FILE;
use crate::input::{Rows, Shape};
use crate::output::advice::Advice;
use crate::output::book::Book;
use crate::output::reporter::{Reporter, plan};
use crate::output::sheet::{Csv, write_table};
use crate::output::staged::Staged;
use crate::output::tables::{AssignmentsTable, write_topics};

/// Takes a run of rows, and the shape of them all.
pub(crate) type TakeRows<'a> = &'a mut dyn FnMut(&Rows<'_>, &Shape) -> Result<()>;

pub(crate) struct Results<'a> {
    folder: &'a Path,
    raw_text: bool,
    drafts: Drafts<'a>,
    /// The texts of the rows that the fit cites, by their positions.
    pub(crate) texts: HashMap<usize, String>,
    pub(crate) findings: Vec<Finding>,
}

impl<'a> Results<'a> {
    /// `read` hands over the rows of `fit`. The report shows the `warnings`, and adds its own to them.
    pub(crate) fn write(
        folder: &'a Path,
        occasion: Occasion,
        fit: &Fit,
        about: &About,
        warnings: &mut Vec<String>,
        read: impl FnOnce(TakeRows<'_>) -> Result<()>,
    ) -> Result<Self> {
        let model = fit.model();
        let earlier = if occasion == Occasion::Change {
            Checks::of_folder(folder)
        } else {
            Checks::default()
        };
        let own_columns = |name: &str| OwnColumns::of(&folder.join(name), earlier.0.get(name));
        let mut own_of_rows = own_columns(ASSIGNMENTS_FILE);
        let own_of_topics = own_columns(TOPICS_FILE);
        let mut results = Self::new(folder, occasion, fit, about);

        let plan = plan(&about.roles, about.hides_texts, Some(ASSIGNMENTS_FILE.into()));
        let cannot_write_book = || format!("cannot write {}", folder.join(WORKBOOK_FILE).display());
        let mut book = None;
        if about.has_workbook {
            let mut new_book =
                Book::new(model, &about.title, &plan).with_context(cannot_write_book)?;
            new_book.expect(fit.assignments().len());
            book = Some(new_book);
        }
        let mut reporter = Reporter::new(model, &about.title, plan);

        let assignments = results.start(ASSIGNMENTS_FILE)?;
        let sheet = own_of_rows.after(Csv::new(assignments.file(), about.raw_text));
        let mut table = AssignmentsTable::new(Box::new(sheet), model);
        read(&mut |rows, shape| {
            let labels = fit
                .assignments()
                .get(rows.range())
                .context("the input grew while it was being read")?;
            let (written, reported) = rayon::join(
                || assignments.write(|_| table.write(rows, shape, labels)),
                || reporter.add(rows, labels),
            );
            if let Some(book) = &mut book {
                book.add(rows, shape, labels).with_context(cannot_write_book)?;
            }
            results.remember_cited(rows);
            written.and(reported)
        })?;
        assignments.write(|_| table.finish().map(drop))?;

        let report = reporter.finish(&fit.summary().cleaning, warnings);
        let page = results.start(REPORT_FILE)?;
        let saved = results.start(MODEL_FILE)?;
        let (analysis, added) = rayon::join(
            || {
                let analysis = report.analyze()?;
                page.write_all(analysis.to_html().as_bytes()).map(|()| analysis)
            },
            || {
                saved.write_all(&model.to_bytes())?;
                saved.sync()?;
                results.drafts.add_table(ASSIGNMENTS_FILE, assignments, own_of_rows)
            },
        );
        let analysis = added.and(analysis)?;
        results.drafts.add(REPORT_FILE, page);
        results.drafts.add(MODEL_FILE, saved);
        results.write_topics(fit, &analysis, own_of_topics)?;
        results.write_extras(&analysis, book)?;
        results.findings = analysis.findings();
        Ok(results)
    }

    /// Puts the files in their places, with new `rows` if there are any. The caller holds the lock of the model.
    pub(crate) fn commit(&mut self, rows: Option<Staged>) -> Result<()> {
        self.drafts.commit(rows)
    }

    fn new(folder: &'a Path, occasion: Occasion, fit: &Fit, about: &About) -> Self {
        let examples =
            fit.model().topics().iter().flat_map(|topic| fit.examples(topic.id())).copied();
        Self {
            folder,
            raw_text: about.raw_text,
            drafts: Drafts::new(folder, occasion),
            texts: examples.chain(Advice::rows(fit)).map(|row| (row, String::new())).collect(),
            findings: Vec::new(),
        }
    }

    fn start(&self, name: &str) -> Result<Staged> {
        Staged::create(&self.folder.join(name))
    }

    fn remember_cited(&mut self, rows: &Rows<'_>) {
        for (row, text) in self.texts.iter_mut().filter(|(row, _)| rows.range().contains(row)) {
            text.push_str(&rows.texts[row - rows.before]);
        }
    }

    fn write_topics(
        &mut self,
        fit: &Fit,
        analysis: &Analysis<'_>,
        mut own: OwnColumns,
    ) -> Result<()> {
        let texts_of = |topic: &Topic| {
            fit.examples(topic.id()).iter().map(|row| self.texts[row].as_str()).collect()
        };
        let topics = self.start(TOPICS_FILE)?;
        topics.write(|file| {
            write_topics(
                own.after(Csv::new(file, self.raw_text)),
                fit.model(),
                &analysis.measures(),
                texts_of,
            )
        })?;
        self.drafts.add_table(TOPICS_FILE, topics, own)
    }

    /// The files that only some folders have.
    fn write_extras(&mut self, analysis: &Analysis<'_>, book: Option<Book<'_>>) -> Result<()> {
        for (name, table) in
            [(TRENDS_FILE, analysis.trends()), (SEGMENTS_FILE, analysis.segments())]
        {
            let Some(table) = table else { continue };
            let draft = self.start(name)?;
            draft.write(|file| write_table(&mut Csv::new(file, self.raw_text), &table))?;
            self.drafts.add_table(name, draft, OwnColumns::default())?;
        }
        let Some(book) = book else { return Ok(()) };
        let draft = self.start(WORKBOOK_FILE)?;
        draft.write(|file| book.finish(analysis, file))?;
        self.drafts.add_table(WORKBOOK_FILE, draft, OwnColumns::default())
    }
}
