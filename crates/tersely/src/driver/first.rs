//! The model of a first fit.

use std::collections::BTreeMap;

use super::describing::{Described, described};
use super::draft::{Draft, LABEL_STEPS};
use super::knowledge::Knowledge;
use super::notices::{balance, too_few_for_groups};
use crate::base::{Error, Monitor, Notice, Stage, TopicId};
use crate::embed::Meaning;
use crate::learn::{Learned, Lesson, first_fit};
use crate::model::{Carried, Model, Numbered, number_by_size, repinned};
use crate::settings::Config;
use crate::topics::{Origin, Profile, Taxonomy};

/// Topics are numbered by size, and a seeded or known one takes the name that it was given.
pub(super) fn draft(
    config: &Config,
    meaning: Option<Meaning>,
    lesson: Lesson<'_>,
    knowledge: &Knowledge,
    notices: &mut Vec<Notice>,
    monitor: &mut Monitor<'_>,
) -> Result<Draft, Error> {
    let Learned { method, engine, summary, disputed } =
        first_fit(config, lesson, &knowledge.new, notices, monitor)?;
    let learned_topics = engine.topic_count();

    monitor.enter(Stage::Label);
    monitor.proceed(Stage::Label, 0, LABEL_STEPS)?;
    let Numbered { engine, labels, origins } = number_by_size(engine, lesson.bags, &knowledge.all)?;

    monitor.proceed(Stage::Label, 1, LABEL_STEPS)?;
    let names: Vec<&str> = config
        .seeds
        .iter()
        .map(|seed| &seed.name)
        .chain(&knowledge.opened)
        .map(String::as_str)
        .collect();
    let named = origins.iter().map(|&origin| Origin::found(names.get(origin).copied()));
    let profiles = Profile::all(engine.word_weights().view());
    let Described { mut topics, examples, copies } =
        described((0..).map(TopicId).zip(named).collect(), &profiles, lesson, &labels.assignments)?;
    for (topic, &origin) in topics.iter_mut().zip(&origins) {
        topic.seeds = config.seeds.get(origin).map(|seed| seed.words.clone()).unwrap_or_default();
    }
    notices.extend(balance(&topics, learned_topics, config.topics.is_some()));

    let mut taxonomy = Taxonomy::new(topics, 0);
    taxonomy.find_groups(&engine.likeness()?, config.groups)?;
    notices.extend(too_few_for_groups(config.groups, &taxonomy));
    let model = Model {
        method,
        chosen: config.chosen.for_display(),
        text_columns: Vec::new(),
        update: config.update.clone(),
        lexicon: lesson.lexicon.clone(),
        meaning,
        engine,
        taxonomy,
        taught: BTreeMap::new(),
        routing: None,
        is_edited: false,
        carried: Carried::default(),
    };
    Ok(Draft {
        model,
        labels,
        before: None,
        known: repinned(&knowledge.all, &origins),
        disputed: repinned(&disputed, &origins),
        examples,
        copies,
        summary,
        off_topic: Some(config.off_topic),
    })
}
