//! `tersely topics`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use tersely::{Model, TopicId};

use super::naming;
use crate::args::{EditCommand, TopicsArgs};
use crate::output::folder::note_stale_results;
use crate::output::model::{load, lock, save};
use crate::output::{json, listing, terminal};

pub(crate) fn run(args: &TopicsArgs) -> Result<()> {
    let _lock = args.edit.as_ref().map(|_| lock(&args.model)).transpose()?;
    let mut model = load(&args.model)?;
    if let Some(edit) = &args.edit {
        let edited = apply(edit, &mut model, &args.model);
        edited.with_context(|| format!("cannot change {}", args.model.display()))?;
        save(&model, &args.model)?;
        note_stale_results(&args.model);
    }
    Ok(if args.json { terminal::line(json::model(&model)) } else { listing::print_all(&model) }?)
}

fn apply(edit: &EditCommand, model: &mut Model, path: &Path) -> Result<()> {
    match edit {
        EditCommand::Rename { id, name } => Ok(model.rename(TopicId(*id), name)?),
        EditCommand::Merge { ids } => {
            Ok(model.merge(&ids.iter().copied().map(TopicId).collect::<Vec<_>>())?)
        }
        EditCommand::Name { command, timeout } => {
            naming::name(model, path, command, Duration::from_secs((*timeout).into()))
        }
    }
}
