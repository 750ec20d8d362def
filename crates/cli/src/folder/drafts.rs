//! The files of a folder, written but not yet in their places.

use std::path::Path;

use anyhow::Result;

use super::aside::{changed_table, edited_model};
use super::checks::{Check, Checks, Digest};
use super::commit::{Occasion, replace};
use super::own_columns::OwnColumns;
use super::{CHECKS_FILE, TABLES};
use crate::args::MODEL_FILE;
use crate::output::staged::Staged;

pub(super) struct Drafts<'a> {
    folder: &'a Path,
    occasion: Occasion,
    files: Vec<(&'static str, Staged)>,
    checks: Checks,
    /// The tables in which a cell of the user's own is not in the new one.
    with_leftovers: Vec<&'static str>,
}

impl<'a> Drafts<'a> {
    pub(super) fn new(folder: &'a Path, occasion: Occasion) -> Self {
        Self {
            folder,
            occasion,
            files: Vec::new(),
            checks: Checks::default(),
            with_leftovers: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, name: &'static str, file: Staged) {
        self.files.push((name, file));
    }

    /// Adds a file that a user may edit, and that was written with their `own` columns.
    pub(super) fn add_table(
        &mut self,
        name: &'static str,
        file: Staged,
        own: OwnColumns,
    ) -> Result<()> {
        file.sync()?;
        let digest = file.write(|_| Digest::of(file.temporary_path()))?;
        self.with_leftovers.extend(own.has_leftovers().then_some(name));
        let check = Check { digest, has_own_columns: !own.is_empty(), columns: own.ours };
        self.checks.0.insert(name.to_owned(), check);
        self.add(name, file);
        Ok(())
    }

    /// Puts the files in their places, with new `rows` if there are any. What the user has changed goes aside first. The
    /// caller holds the lock of the model.
    pub(super) fn commit(&mut self, rows: Option<Staged>) -> Result<()> {
        let is_fit = self.occasion == Occasion::Fit;
        let earlier = Checks::of_folder(self.folder);
        let mut aside = Vec::new();
        let mut outdated = Vec::new();
        if is_fit {
            aside.extend(edited_model(self.folder)?);
        }
        for name in TABLES {
            let check = earlier.0.get(name);
            let is_written = self.checks.0.contains_key(name);
            if check.is_none() && !is_written {
                // A file of that name is none of ours.
                continue;
            }
            let has_own_columns = check.is_some_and(|check| check.has_own_columns);
            let would_be_lost = self.with_leftovers.contains(&name) || (is_fit && has_own_columns);
            aside.extend(changed_table(self.folder, name, &earlier, would_be_lost)?);
            let path = self.folder.join(name);
            if !is_written && path.exists() {
                outdated.push(path);
            }
        }

        let checks = Staged::create(&self.folder.join(CHECKS_FILE))?;
        checks.write_all(&serde_json::to_vec(&self.checks)?)?;
        // The model goes first, and the tables last.
        self.files.sort_by_key(|&(name, _)| {
            let place_among_tables = TABLES.iter().position(|&table| table == name);
            (name != MODEL_FILE, place_among_tables)
        });
        let mut files: Vec<Staged> = self.files.drain(..).map(|(_, file)| file).collect();
        files.push(checks);
        files.extend(rows);
        replace(self.folder, files, aside, &outdated)
    }
}
