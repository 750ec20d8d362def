//! The model that goes on from another: by an update, a lesson or a recount.

use super::describing::{Described, described};
use super::draft::{Draft, LABEL_STEPS};
use super::knowledge::Knowledge;
use super::start::Task;
use crate::base::{Error, Monitor, Stage, TopicId};
use crate::dataset::Bags;
use crate::learn::{Learned, Lesson, Pins, Summary, teach, update};
use crate::model::{Assignment, Census, Model, assign};
use crate::settings::OFF_TOPIC;
use crate::topics::{Origin, Profile, Taxonomy, Topic};

/// At half weight, a third fewer old rows move, and the topics gain nearly as much.
const WEIGHT_OF_NEW_ROWS: f32 = 0.5;

/// Earlier topics keep their ids, and those that were opened take unused ones.
pub(super) fn draft(
    base: &Model,
    task: Task,
    lesson: Lesson<'_>,
    knowledge: &Knowledge,
    monitor: &mut Monitor<'_>,
) -> Result<Draft, Error> {
    let before = if task == Task::Recount { Vec::new() } else { base.label(lesson.bags)? };
    let Learned { method, engine, mut summary, disputed } =
        learn(base, task, lesson, knowledge, &before, monitor)?;

    monitor.enter(Stage::Label);
    monitor.proceed(Stage::Label, 0, LABEL_STEPS)?;
    let earlier = earlier_topics(base, task, lesson.bags, &before);
    let name_of = |opened: usize| knowledge.opened.get(opened).map(String::as_str);
    let opened = (base.taxonomy.next_id..)
        .zip(0..)
        .map(|(id, number)| (TopicId(id), Origin::found(name_of(number))));
    let origins = earlier.iter().map(|topic| (topic.id(), Origin::Earlier(topic))).chain(opened);
    let origins: Vec<_> = origins.take(engine.topic_count()).collect();
    let labels = assign(&engine, lesson.bags, &knowledge.all, |index| origins[index].0)?;

    monitor.proceed(Stage::Label, 1, LABEL_STEPS)?;
    let profiles = Profile::all(engine.word_weights().view());
    let Described { topics, examples, copies } =
        described(origins, &profiles, lesson, &labels.assignments)?;
    summary.opened = topics[earlier.len()..].iter().map(Topic::id).collect();
    let mut taxonomy = Taxonomy::new(topics, base.taxonomy.next_id);
    taxonomy.continue_groups(&base.taxonomy, || engine.likeness())?;

    // A lesson changes how well rows match, but a few hard rows must not set the bar for all.
    let has_most_rows = 2 * rows_of(&earlier) < rows_of(base.topics());
    let off_topic =
        (task == Task::Teach && has_most_rows).then(|| base.off_topic().unwrap_or(OFF_TOPIC));
    let is_edited = base.is_edited || task != Task::Recount;
    let model = Model {
        method,
        lexicon: lesson.lexicon.clone(),
        engine,
        taxonomy,
        is_edited,
        ..base.clone()
    };
    let known = knowledge.all.clone();
    Ok(Draft {
        model,
        labels,
        before: Some(before),
        known,
        disputed,
        examples,
        copies,
        summary,
        off_topic,
    })
}

/// `before` has the labels that `base` gives the rows.
fn learn(
    base: &Model,
    task: Task,
    lesson: Lesson<'_>,
    knowledge: &Knowledge,
    before: &[Assignment],
    monitor: &mut Monitor<'_>,
) -> Result<Learned, Error> {
    let method = base.method;
    match task {
        Task::Update => {
            // A model that cannot tell what fits goes on as the version that fitted it would.
            let (weight, least_match) =
                base.least_match().map_or((1.0, 0.0), |least| (WEIGHT_OF_NEW_ROWS, least));
            let fits = |row: u32| before[row as usize].match_score().unwrap_or(0.0) >= least_match;
            let mixture = base.engine.as_mixture(method, "be updated")?;
            update(method, mixture, &base.update, lesson, weight, fits, monitor)
        }
        Task::Teach => {
            let pins = Pins { new: &knowledge.new, earlier: &knowledge.earlier };
            teach(
                method,
                base.engine.as_mixture(method, "be taught")?,
                &base.update,
                lesson,
                pins,
                monitor,
            )
        }
        Task::Recount => {
            let summary = Summary { converged: true, ..Summary::new(lesson.distinct.ids().len()) };
            Ok(Learned { method, engine: base.engine.clone(), summary, disputed: Vec::new() })
        }
    }
}

/// The topics of `base`, with only the rows that are not about to be counted again.
fn earlier_topics(base: &Model, task: Task, bags: &Bags<'_>, before: &[Assignment]) -> Vec<Topic> {
    let topics = base.topics();
    match task {
        Task::Update => topics.to_vec(),
        Task::Recount => topics.iter().map(|topic| topic.less(u64::MAX, u64::MAX)).collect(),
        Task::Teach => {
            let ids: Vec<TopicId> = topics.iter().map(Topic::id).collect();
            let censuses = Census::of_topics(&ids, before, bags);
            topics
                .iter()
                .zip(censuses)
                .map(|(topic, census)| topic.less(census.size, census.distinct))
                .collect()
        }
    }
}

fn rows_of(topics: &[Topic]) -> u128 {
    topics.iter().map(|topic| u128::from(topic.size())).sum()
}
