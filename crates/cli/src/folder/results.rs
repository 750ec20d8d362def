//! Writing the tables, the report and the model of a folder.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use tersely::{Fit, Topic};

use super::aside::{changed_table, edited_model};
use super::checks::{Check, Checks, Digest};
use super::commit::{Occasion, replace};
use super::own_columns::OwnColumns;
use super::store::About;
use super::{ASSIGNMENTS_FILE, CHECKS_FILE, FILES, TOPICS_FILE};
use crate::input::{Rows, Shape};
use crate::output::advice::Advice;
use crate::output::page::Page;
use crate::output::sheet::Csv;
use crate::output::staged::Staged;
use crate::output::tables::{AssignmentsTable, write_topics};

const TABLES: [&str; 2] = [ASSIGNMENTS_FILE, TOPICS_FILE];

/// Takes a run of rows, and the shape of them all.
pub(crate) type TakeRows<'a> = &'a mut dyn FnMut(&Rows<'_>, &Shape) -> Result<()>;

/// The files of a folder, written but not yet in their places.
pub(crate) struct Results<'a> {
    folder: &'a Path,
    occasion: Occasion,
    /// The model comes first.
    files: Vec<Staged>,
    /// For each table, whether a cell of the user's own is not in the new one.
    has_leftovers: [bool; 2],
    /// The texts of the rows that the fit cites, by their positions.
    pub(crate) texts: HashMap<usize, String>,
}

impl<'a> Results<'a> {
    /// `read` hands over the rows of `fit`. The page shows the `warnings`, and adds its own to them.
    pub(crate) fn write(
        folder: &'a Path,
        occasion: Occasion,
        fit: &Fit,
        about: &About,
        warnings: &mut Vec<String>,
        read: impl FnOnce(TakeRows<'_>) -> Result<()>,
    ) -> Result<Self> {
        let model = fit.model();
        let [report, assignments, topics, saved] =
            FILES.map(|name| Staged::create(&folder.join(name)));
        let (report, assignments, topics, saved) = (report?, assignments?, topics?, saved?);
        let earlier = if occasion == Occasion::Change {
            Checks::of_folder(folder)
        } else {
            Checks::default()
        };
        let [mut own_of_rows, mut own_of_topics] =
            TABLES.map(|name| OwnColumns::of(&folder.join(name), earlier.0.get(name)));

        let examples = model.topics().iter().flat_map(|topic| fit.examples(topic.id())).copied();
        let mut texts: HashMap<usize, String> =
            examples.chain(Advice::rows(fit)).map(|row| (row, String::new())).collect();
        let mut page = Page::new(model, &about.title);
        let sheet = own_of_rows.after(Csv::new(assignments.file(), about.raw_text));
        let mut table = AssignmentsTable::new(Box::new(sheet), model);
        read(&mut |rows, shape| {
            let labels = fit
                .assignments()
                .get(rows.range())
                .context("the input grew while it was being read")?;
            let (written, paged) = rayon::join(
                || assignments.write(|_| table.write(rows, shape, labels)),
                || page.add(rows, shape, labels),
            );
            for (row, text) in texts.iter_mut().filter(|(row, _)| rows.range().contains(row)) {
                text.push_str(&rows.texts[row - rows.before]);
            }
            written.and(paged)
        })?;
        assignments.write(|_| table.finish())?;

        let texts_of = |topic: &Topic| {
            fit.examples(topic.id()).iter().map(|row| texts[row].as_str()).collect()
        };
        topics.write(|file| {
            write_topics(own_of_topics.after(Csv::new(file, about.raw_text)), model, texts_of)
        })?;
        let has_leftovers = [&own_of_rows, &own_of_topics].map(OwnColumns::has_leftovers);
        let (paged, checks) = rayon::join(
            || report.write_all(page.finish(&fit.summary().cleaning, warnings)?.as_bytes()),
            || {
                saved.write_all(&model.to_bytes())?;
                [&assignments, &topics, &saved].into_iter().try_for_each(Staged::sync)?;
                write_checks(folder, [(&assignments, own_of_rows), (&topics, own_of_topics)])
            },
        );
        paged?;
        let files = vec![saved, report, assignments, topics, checks?];
        Ok(Self { folder, occasion, files, has_leftovers, texts })
    }

    /// Puts the files in their places, with new `rows` if there are any. What the user has changed goes aside first. The
    /// caller holds the lock of the model.
    pub(crate) fn commit(&mut self, rows: Option<Staged>) -> Result<()> {
        let is_fit = self.occasion == Occasion::Fit;
        let earlier = Checks::of_folder(self.folder);
        let mut aside = Vec::new();
        if is_fit {
            aside.extend(edited_model(self.folder)?);
        }
        for (name, has_leftovers) in TABLES.into_iter().zip(self.has_leftovers) {
            let has_own_columns = earlier.0.get(name).is_some_and(|check| check.has_own_columns);
            aside.extend(changed_table(
                self.folder,
                name,
                &earlier,
                has_leftovers || (is_fit && has_own_columns),
            )?);
        }
        replace(self.folder, self.files.drain(..).chain(rows).collect(), aside)
    }
}

fn write_checks(folder: &Path, tables: [(&Staged, OwnColumns); 2]) -> Result<Staged> {
    let mut checks = Checks::default();
    for (name, (table, own)) in TABLES.into_iter().zip(tables) {
        let digest = table.write(|_| Digest::of(table.temporary_path()))?;
        let check = Check { digest, has_own_columns: !own.is_empty(), columns: own.ours };
        checks.0.insert(name.to_owned(), check);
    }
    let file = Staged::create(&folder.join(CHECKS_FILE))?;
    file.write_all(&serde_json::to_vec(&checks)?)?;
    Ok(file)
}
