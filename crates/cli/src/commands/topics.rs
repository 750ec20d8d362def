//! `tersely topics`.

use anyhow::{Context, Result};
use tersely::TopicId;

use crate::args::{EditCommand, TopicsArgs};
use crate::output::model::{load, lock, save};
use crate::output::{json, summary, terminal};

pub(crate) fn run(args: &TopicsArgs) -> Result<()> {
    let _lock = args.edit.as_ref().map(|_| lock(&args.model)).transpose()?;
    let mut model = load(&args.model)?;
    if let Some(edit) = &args.edit {
        let edited = match edit {
            EditCommand::Rename { id, name } => model.rename(TopicId(*id), name),
            EditCommand::Merge { ids } => {
                model.merge(&ids.iter().copied().map(TopicId).collect::<Vec<_>>())
            }
        };
        edited.with_context(|| format!("cannot change {}", args.model.display()))?;
        save(&model, &args.model)?;
    }
    Ok(if args.json { terminal::line(json::model(&model)) } else { summary::print_topics(&model) }?)
}
