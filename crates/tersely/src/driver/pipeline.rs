//! From bags of words to a labelled model: learn, label, describe. A fit and an update share it.

use docgraph::GraphSource;
use tersely_corpus::Vocabulary;

use super::fit::Fit;
use super::notices::{balance, too_few_for_groups, unplaced};
use super::start::Start;
use crate::base::{Error, Monitor, Notice, Stage, TopicId};
use crate::dataset::{Bags, Lexicon, Quotes};
use crate::embed::Meaning;
use crate::learn::{Engine, Learned, Lesson, first_fit, update};
use crate::model::{Assignment, Carried, Census, Model, Numbered};
use crate::model::{assign, examples, number_by_size, put_first};
use crate::settings::Config;
use crate::topics::{Origin, Profile, Slot, Taxonomy, describe};

/// Labelling and describing are the two steps of [`Stage::Label`].
const LABEL_STEPS: usize = 2;

/// All that a fit needs besides its bags.
pub(super) struct Pipeline<'a> {
    pub(super) start: Start<'a>,
    pub(super) lexicon: Lexicon,
    pub(super) meaning: Option<Meaning>,
    pub(super) source: Option<&'a dyn GraphSource>,
    pub(super) notices: Vec<Notice>,
    pub(super) monitor: Monitor<'a>,
}

/// The label of each row, and the id and origin of each topic.
type Labelled<'a> = (Vec<Assignment>, Vec<(TopicId, Origin<'a>)>);

impl Pipeline<'_> {
    pub(super) fn run(self, bags: &Bags<'static>, quotes: &Quotes) -> Result<Fit, Error> {
        let Self { start, lexicon, meaning, source, mut notices, mut monitor } = self;

        monitor.enter(Stage::Words);
        let distinct = bags.distinct()?;
        monitor.pause();

        let lesson = Lesson { lexicon: &lexicon, bags, distinct: &distinct, source };
        let Learned { method, mut engine, mut summary } = match start {
            Start::Settings(config) => first_fit(config, lesson, &mut notices, &mut monitor)?,
            Start::Model(base) => {
                let earlier = base.engine.as_mixture(base.method, "be updated")?;
                update(base.method, earlier, &base.update, lesson, &mut monitor)?
            }
        };
        let learned_topics = engine.topic_count();

        monitor.enter(Stage::Label);
        monitor.proceed(Stage::Label, 0, LABEL_STEPS)?;
        let (assignments, origins) = match start {
            Start::Settings(config) => label_first_fit(config, &mut engine, bags)?,
            Start::Model(base) => label_update(base, &engine, bags)?,
        };

        monitor.proceed(Stage::Label, 1, LABEL_STEPS)?;
        let ids: Vec<TopicId> = origins.iter().map(|&(id, _)| id).collect();
        let censuses = Census::of_topics(&ids, &assignments, bags);
        let slots = slots(origins, &censuses, bags, &lexicon.vocabulary);
        let profiles = Profile::all(engine.word_weights().view());
        let topics = describe(&slots, &profiles, &distinct, &lexicon)?;
        let index_of = |id| slots.partition_point(|slot| slot.id < id);
        let mut examples = examples(&profiles, &distinct, &assignments, index_of);
        let mut copies = vec![None; topics.len()];
        for (index, (slot, census)) in slots.iter().zip(&censuses).enumerate() {
            let leads = slot.copies.as_ref().is_some_and(|own| own.lead(topics[index].size()));
            if let Some((row, count)) = census.commonest.filter(|_| leads) {
                put_first(&mut examples[index], row, &bags.corpus);
                copies[index] = Some(count);
            }
        }

        notices.extend(unplaced(&assignments));
        let (chosen, carried, used_ids) = match start {
            Start::Settings(config) => {
                notices.extend(balance(&topics, learned_topics, config.topics.is_some()));
                (config.chosen.for_display(), Carried::default(), 0)
            }
            Start::Model(base) => {
                summary.opened = slots[base.topics().len()..].iter().map(|slot| slot.id).collect();
                (base.chosen.clone(), base.carried.clone(), base.taxonomy.next_id)
            }
        };
        let update = start.shared().clone();
        let mut taxonomy = Taxonomy::new(topics, used_ids);
        match start {
            Start::Settings(config) => {
                taxonomy.find_groups(&engine.likeness()?, config.groups)?;
                notices.extend(too_few_for_groups(config.groups, &taxonomy));
            }
            Start::Model(base) => taxonomy.continue_groups(&base.taxonomy, || engine.likeness())?,
        }
        taxonomy.name_new(&labelled(quotes, &assignments), &lexicon, &update.words.ignore);
        summary.durations = monitor.into_durations();

        let text_columns = match start {
            Start::Settings(_) => Vec::new(),
            Start::Model(base) => base.text_columns.clone(),
        };
        let model = Model {
            method,
            chosen,
            text_columns,
            update,
            lexicon,
            meaning,
            engine,
            taxonomy,
            carried,
        };
        Ok(Fit { model, assignments, examples, copies, notices, summary })
    }
}

/// The `quotes` that have a topic, each with it.
pub(super) fn labelled<'a>(
    quotes: &'a Quotes,
    assignments: &[Assignment],
) -> Vec<(&'a str, TopicId)> {
    let with_topic = |(row, text)| Some((text, assignments[row as usize].topic()?));
    quotes.texts().filter_map(with_topic).collect()
}

/// Topics are numbered by size, and a seeded one takes its seed's name.
fn label_first_fit<'a>(
    config: &'a Config,
    engine: &mut Engine,
    bags: &Bags<'_>,
) -> Result<Labelled<'a>, Error> {
    let Numbered { assignments, origins } = number_by_size(engine, bags)?;
    let seed_name = |origin: usize| config.seeds.get(origin).map(|seed| seed.name.as_str());
    let origins = origins.into_iter().map(|origin| Origin::found(seed_name(origin)));
    Ok((assignments, (0..).map(TopicId).zip(origins).collect()))
}

/// Earlier topics keep their ids, and those that were opened take unused ones.
fn label_update<'a>(
    base: &'a Model,
    engine: &Engine,
    bags: &Bags<'_>,
) -> Result<Labelled<'a>, Error> {
    let earlier = base.topics().iter().map(|topic| (topic.id(), Origin::Earlier(topic)));
    let opened = (base.taxonomy.next_id..).map(|id| (TopicId(id), Origin::New));
    let topics: Vec<_> = earlier.chain(opened).take(engine.topic_count()).collect();
    let assignments = assign(engine, bags, |index| topics[index].0)?;
    Ok((assignments, topics))
}

/// A slot for each topic, with the rows that it labels.
fn slots<'a>(
    topics: Vec<(TopicId, Origin<'a>)>,
    censuses: &[Census],
    bags: &Bags<'_>,
    vocabulary: &Vocabulary,
) -> Vec<Slot<'a>> {
    let slot = |((id, origin), census): (_, &Census)| Slot {
        id,
        size: census.size,
        distinct: Some(census.distinct),
        copies: census.copies(bags, vocabulary),
        origin,
    };
    topics.into_iter().zip(censuses).map(slot).collect()
}
