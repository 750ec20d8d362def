//! `tersely update`.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, anyhow};
use tersely::{Model, TopicId};

use super::encoder::prepare_encoder;
use super::learning::{Learned, learn};
use crate::args::UpdateArgs;
use crate::folder::{About, Shelf, Store, StoreWriter, save_at};
use crate::input::{Dates, Input, Readings, Rows, Wishes};
use crate::output::copies::Copies;
use crate::output::model::{load_with, lock};
use crate::output::paths::protect_inputs;
use crate::output::progress::Bar;
use crate::output::{json, summary, terminal};

pub(crate) fn run(args: &UpdateArgs) -> Result<()> {
    let began = Instant::now();
    let out = args.out.as_ref().unwrap_or(&args.model);
    protect_inputs(args.input.files(), std::slice::from_ref(&out.file))?;
    let _lock = lock(&out.file)?;
    let model = load_with(&args.model.file, args.off_topic)?;
    let bar = Bar::new();
    // A model outside a folder has no earlier rows. The reason is told once it is saved.
    let earlier = EarlierRows::beside(args, &model);

    // What the folder knows of its rows matters only if the new ones are to join them.
    let about = match &earlier {
        Ok(earlier) if out.folder.is_some() => Some(&earlier.store.about),
        _ => None,
    };
    let usual = about.map(|about| about.roles.clone()).unwrap_or_default();
    let wishes = Wishes { remembered: model.text_columns(), usual, ..Wishes::default() };
    let readings = if about.is_some() { Readings::Several } else { Readings::One };
    let mut input = Input::open(&args.input, wishes, readings)?;
    let unused_encoder = prepare_encoder(&model, &args.input, &bar)?;
    let dates = Dates::new(&args.input, about.and_then(|about| about.date_order));
    let learned = learn(model.updater()?, &mut input, dates, &bar, || Ok(()))?;

    let mut moved = None;
    let shelf = match earlier {
        Ok(earlier) => {
            moved = Some((earlier.moved_by(learned.fit.model())?, earlier.topics.len()));
            match &out.folder {
                Some(folder) => Ok(appended(folder, &earlier.store, &learned, &mut input)?),
                None => Err(anyhow!("there is no folder")),
            }
        }
        Err(reason) => Err(reason),
    };
    let saved = save_at(out, learned.fit.model(), shelf, &bar)?;
    drop(bar);

    let Learned { fit, scores, mut warnings, .. } = learned;
    // They are accepted so that one set of flags serves every command.
    if saved.is_alone() {
        let id_flag = args.input.id.is_some().then_some("--id");
        for flag in id_flag.into_iter().chain(args.input.flags_of_report()) {
            warnings.push(format!("{flag} has no effect, as update writes only the model"));
        }
    }
    warnings.extend(unused_encoder);
    input.tell(&warnings);
    if args.json {
        let copies = Copies::all(&fit, |_| None);
        let mut json = json::fit(
            &fit,
            saved.model(),
            &copies,
            scores,
            &warnings,
            &[("total", began.elapsed())],
        );
        json["moved"] = moved.map(|(moved, _)| moved).into();
        return Ok(terminal::line(json)?);
    }
    summary::print_update(&model, &fit, saved.model(), moved, scores)?;
    Ok(saved.print(out)?)
}

/// The rows in the model's folder, and their topics before the update.
struct EarlierRows {
    store: Store,
    topics: Vec<Option<TopicId>>,
}

impl EarlierRows {
    fn beside(args: &UpdateArgs, model: &Model) -> Result<Self> {
        let shelf = Shelf::beside(&args.model)?;
        let topics = topics_of(model, &shelf.store)?;
        Ok(Self { store: shelf.store, topics })
    }

    /// How many get another topic from the `updated` model.
    fn moved_by(&self, updated: &Model) -> Result<usize> {
        let after = topics_of(updated, &self.store)?;
        Ok(self.topics.iter().zip(&after).filter(|(before, after)| before != after).count())
    }
}

/// The topic that `model` gives each row of a folder.
fn topics_of(model: &Model, store: &Store) -> Result<Vec<Option<TopicId>>> {
    let mut topics = Vec::new();
    store.read(|part| {
        topics.extend(model.predict_batch(&part.batch())?.iter().map(|row| row.topic()));
        Ok(())
    })?;
    Ok(topics)
}

/// The rows of `store` and then those of the input, for `folder`.
fn appended(
    folder: &Path,
    store: &Store,
    learned: &Learned,
    input: &mut Input<'_>,
) -> Result<Shelf> {
    let mut about =
        About { roles: store.about.roles.overridden_by(input.args), ..store.about.clone() };
    let title = input.title();
    let with_title = |remark: &String| {
        if remark.starts_with(title) { remark.clone() } else { format!("{title}: {remark}") }
    };
    about.remarks.extend(learned.remarks.iter().map(with_title));
    let writer = StoreWriter::create(folder, &about)?;
    writer.add_all(store)?;
    input.read(|chunk| {
        let rows = Rows::of(chunk, &learned.dates, about.keeps_columns);
        writer.add(&rows, learned.vectors_of(rows.range()))
    })?;
    Shelf::of_written(writer)
}
