//! The report of `tersely predict`.

use anyhow::{Context, Result, bail};
use tersely::corpus::clean::Removal;
use tersely::report::Finding;
use tersely::{Assignment, Model};

use crate::args::PredictArgs;
use crate::input::{Chunk, Roles, Rows, Shape, has_number, no_numbers};
use crate::output::book::Book;
use crate::output::reporter::{Reporter, plan};
use crate::output::sheet::extension_of;
use crate::output::staged::Staged;

/// A page or a workbook about new rows.
pub(super) struct NewReport<'a> {
    file: Staged,
    reporter: Reporter<'a>,
    book: Option<Book<'a>>,
    /// The column of the mean, until a number is seen in it.
    lacking_numbers: Option<&'a str>,
}

impl<'a> NewReport<'a> {
    /// There is none unless it was asked for.
    pub(super) fn start(
        args: &'a PredictArgs,
        model: &'a Model,
        title: &str,
    ) -> Result<Option<Self>> {
        let Some(path) = &args.report else { return Ok(None) };
        let out = args.out.as_ref().and_then(|path| path.file_name()).filter(|&name| name != "-");
        let roles = Roles::default().overridden_by(&args.input);
        let mut plan = plan(&roles, args.no_texts, out.map(|name| name.display().to_string()));
        plan.compare = true;

        let file = Staged::create(path)?;
        let is_book = extension_of(path) == "xlsx";
        let book = is_book.then(|| file.write(|_| Book::new(model, title, &plan))).transpose()?;
        let reporter = Reporter::new(model, title, plan);
        Ok(Some(Self { file, reporter, book, lacking_numbers: args.input.mean.as_deref() }))
    }

    pub(super) fn add(
        &mut self,
        chunk: &Chunk<'_>,
        rows: &Rows<'_>,
        shape: &Shape,
        labels: &[Assignment],
    ) -> Result<()> {
        self.lacking_numbers.take_if(|column| chunk.rows.is_empty() || has_number(chunk, column));
        if let Some(book) = &mut self.book {
            book.add(rows, shape, labels).with_context(|| self.file.cannot_write())?;
        }
        self.reporter.add(rows, labels)
    }

    /// Its file, which is yet to be committed, and what it found.
    pub(super) fn finish(
        self,
        removals: &[Removal],
        warnings: &mut Vec<String>,
    ) -> Result<(Staged, Vec<Finding>)> {
        if let Some(column) = self.lacking_numbers {
            bail!(no_numbers(column));
        }
        let report = self.reporter.finish(removals, warnings);
        let analysis = report.analyze()?;
        match self.book {
            Some(book) => self.file.write(|file| book.finish(&analysis, file))?,
            None => self.file.write_all(analysis.to_html().as_bytes())?,
        }
        Ok((self.file, analysis.findings()))
    }
}
