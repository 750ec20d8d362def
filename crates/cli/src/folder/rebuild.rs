//! Saving a changed model, and bringing the other files of its folder into agreement with it.

use std::path::Path;

use anyhow::{Result, anyhow};
use tersely::{Fit, Model};

use super::commit::Occasion;
use super::results::Results;
use super::store::{Store, StoreWriter};
use super::{REPORT_FILE, TABLES, files};
use crate::args::{MODEL_FILE, ModelPlace};
use crate::input::Shape;
use crate::output::model::save;
use crate::output::progress::Bar;
use crate::output::staged::Staged;
use crate::output::terminal;

/// The rows that a folder is to show.
pub(crate) struct Shelf {
    pub(crate) store: Store,
    /// Their file, unless that is in its place already.
    pub(crate) staged: Option<Staged>,
}

impl Shelf {
    /// The rows beside a model, or why there are none.
    pub(crate) fn beside(place: &ModelPlace) -> Result<Self> {
        let folder = place
            .folder
            .as_ref()
            .ok_or_else(|| anyhow!("only the model's file was given, and not its folder"))?;
        Ok(Self { store: Store::of_folder(folder)?, staged: None })
    }

    pub(crate) fn of_written(writer: StoreWriter) -> Result<Self> {
        let staged = writer.finish()?.extending_earlier();
        Ok(Self { store: Store::open(staged.temporary_path())?, staged: Some(staged) })
    }

    /// The same rows for the folder `to`, which gets a copy unless they are its own.
    pub(crate) fn moved(self, from: &ModelPlace, to: &ModelPlace) -> Result<Self> {
        let is_same = from.file.canonicalize().ok() == to.file.canonicalize().ok();
        let Some(folder) = to.folder.as_ref().filter(|_| !is_same) else { return Ok(self) };
        let writer = StoreWriter::create(folder, &self.store.about)?;
        writer.add_all(&self.store)?;
        Self::of_written(writer)
    }
}

/// A model as it was saved.
pub(crate) enum Saved {
    Alone(Model),
    /// With the sizes that its folder shows, and the files there.
    WithFolder(Model, Vec<&'static str>),
}

impl Saved {
    pub(crate) fn model(&self) -> &Model {
        match self {
            Self::Alone(model) | Self::WithFolder(model, _) => model,
        }
    }

    pub(crate) fn is_alone(&self) -> bool {
        matches!(self, Self::Alone(_))
    }

    pub(crate) fn print(&self, place: &ModelPlace) -> std::io::Result<()> {
        match (self, &place.folder) {
            (Self::WithFolder(_, files), Some(folder)) => {
                terminal::line(format_args!("Wrote {} in {}", files.join(", "), folder.display()))
            }
            _ => terminal::line(format_args!("Wrote {}", place.file.display())),
        }
    }
}

/// Saves `model`. In a folder, all files are written anew from the rows on the `shelf`, or none is. Where there are no rows
/// that suit it, only the model is saved, and the files that are stale then are named. The caller holds its lock.
pub(crate) fn save_at(
    place: &ModelPlace,
    model: &Model,
    shelf: Result<Shelf>,
    bar: &Bar,
) -> Result<Saved> {
    let reason = match &place.folder {
        None => anyhow!("name the folder, and not the model's file, to have them written anew"),
        Some(folder) => match shelf {
            Err(reason) => reason,
            Ok(shelf) => match recount(model, &shelf.store, bar) {
                Ok((fit, shape)) => return rebuild(folder, fit, &shape, shelf, bar),
                Err(reason) => reason,
            },
        },
    };
    save(model, &place.file)?;
    note_stale_files(&place.file, &reason);
    Ok(Saved::Alone(model.clone()))
}

fn recount(model: &Model, store: &Store, bar: &Bar) -> Result<(Fit, Shape)> {
    let (mut recounter, mut shape) = (model.recounter(), Shape::default());
    store.read(|part| {
        shape.add(&part.rows);
        bar.show("Labelling", part.rows.range().end, None);
        Ok(recounter.add(&part.batch())?)
    })?;
    Ok((recounter.fit()?, shape))
}

fn rebuild(folder: &Path, fit: Fit, shape: &Shape, shelf: Shelf, bar: &Bar) -> Result<Saved> {
    let Shelf { store, staged } = shelf;
    let mut warnings = store.about.remarks.clone();
    warnings.extend(fit.notices().iter().map(ToString::to_string));
    let mut results =
        Results::write(folder, Occasion::Change, &fit, &store.about, &mut warnings, |take| {
            store.read(|part| {
                bar.show("Writing", part.rows.range().end, Some(fit.assignments().len()));
                take(&part.rows, shape)
            })
        })?;
    bar.suspend(|| results.commit(staged))?;
    Ok(Saved::WithFolder(fit.into_model(), files(&store.about.roles, store.about.has_workbook)))
}

/// Names the files of a fit that lie beside its `model`, which has just been changed without them.
fn note_stale_files(model: &Path, reason: &anyhow::Error) {
    let is_stale = |name: &&str| model.ends_with(MODEL_FILE) && model.with_file_name(name).exists();
    let stale: Vec<&str> = [REPORT_FILE].into_iter().chain(TABLES).filter(is_stale).collect();
    if !stale.is_empty() {
        terminal::note(
            "note",
            format_args!("{} still show the topics as they were: {reason:#}", stale.join(", ")),
        );
    }
}
