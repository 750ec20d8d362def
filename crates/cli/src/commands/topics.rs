//! `tersely topics`.

use std::time::Duration;

use anyhow::{Context, Result};
use tersely::ndarray::{Array2, Axis};
use tersely::{Destination, GroupId, Model, TopicId};

use super::{apply, naming};
use crate::args::{EditCommand, ModelPlace, TopicsArgs};
use crate::failure::WrongCall;
use crate::folder::{Shelf, save_at};
use crate::output::model::{load, lock};
use crate::output::progress::Bar;
use crate::output::{json, listing, terminal};

pub(crate) fn run(args: &TopicsArgs) -> Result<()> {
    let place = &args.model;
    let Some(edit) = &args.edit else { return print(&load(&place.file)?, args) };
    let _lock = lock(&place.file)?;
    let mut model = load(&place.file)?;
    change(edit, &mut model, place)
        .with_context(|| format!("cannot change {}", place.file.display()))?;
    let saved = save_at(place, &model, Shelf::beside(place), &Bar::new())?;
    print(saved.model(), args)
}

fn print(model: &Model, args: &TopicsArgs) -> Result<()> {
    Ok(if args.json { terminal::line(json::model(model)) } else { listing::print_all(model) }?)
}

fn change(edit: &EditCommand, model: &mut Model, place: &ModelPlace) -> Result<()> {
    match edit {
        EditCommand::Rename { id, name } => model.rename(TopicId(*id), name)?,
        EditCommand::Merge { ids } => {
            model.merge(&ids.iter().copied().map(TopicId).collect::<Vec<_>>())?
        }
        EditCommand::Split { id, into } => split(model, TopicId(*id), (*into).into(), place)?,
        EditCommand::Move { id, group } => {
            let by_id = |id| Destination::Id(GroupId(id));
            let to = group.trim().parse().map_or_else(|_| Destination::Name(group.clone()), by_id);
            model.move_topic(TopicId(*id), &to)?;
        }
        EditCommand::Drop { id, undo: false } => model.drop_topic(TopicId(*id))?,
        EditCommand::Drop { id, undo: true } => model.undo_drop(TopicId(*id))?,
        EditCommand::Apply(source) => apply::apply(model, source)?,
        EditCommand::Name { command, timeout } => {
            naming::name(model, &place.file, command, Duration::from_secs((*timeout).into()))?;
        }
    }
    Ok(())
}

fn split(model: &mut Model, id: TopicId, parts: usize, place: &ModelPlace) -> Result<()> {
    model.topic(id).ok_or(tersely::Error::UnknownTopic { id })?;
    let lacking =
        |reason| WrongCall(format!("a split needs the rows of the topic, but {reason:#}"));
    let store = Shelf::beside(place).map_err(lacking)?.store;

    let mut texts = Vec::new();
    let mut vectors = Array2::zeros((0, store.about.width));
    store
        .read(|part| {
            let labels = model.predict_batch(&part.batch())?;
            let members: Vec<usize> =
                (0..labels.len()).filter(|&at| labels[at].topic() == Some(id)).collect();
            texts.extend(members.iter().map(|&at| part.rows.texts[at].to_string()));
            if let Some(all) = &part.vectors {
                vectors.append(Axis(0), all.select(Axis(0), &members).view())?;
            }
            Ok(())
        })
        .map_err(lacking)?;
    let rows = store.about.batch(&texts, Some(&vectors).filter(|vectors| vectors.ncols() > 0));
    let ids: Vec<String> = model.split(id, parts, &rows)?.iter().map(ToString::to_string).collect();
    terminal::note("note", format_args!("topic {id} is now the topics {}", ids.join(", ")));
    Ok(())
}
