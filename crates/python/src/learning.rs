//! The calls that take rows, and give a model with what it made of them.

use pyo3::prelude::*;
use tersely::report::excerpt_of_message;
use tersely::{Fit, Known, Topic, TopicId, Trainer};

use crate::failure::Result;
use crate::labels::Labels;
use crate::model::Model;
use crate::rows::Rows;
use crate::settings;
use crate::work::{Run, Watch};

/// Python gets it as a dictionary. Rows go by their positions.
#[derive(IntoPyObject)]
pub(crate) struct Fitted {
    model: Model,
    labels: Labels,
    warnings: Vec<String>,
    /// For each topic, its most typical rows with their texts.
    examples: Vec<Vec<(usize, String)>>,
    /// Each step of cleaning, the rows that it changed, and its commonest pieces with their rows.
    cleaning: Vec<(&'static str, u64, Pieces)>,
    moved: usize,
    disputed: Vec<(usize, u32)>,
    worth_labelling: Vec<usize>,
}

type Pieces = Vec<(String, u64)>;

impl Fitted {
    fn new(fit: Fit, rows: &Rows) -> Self {
        let (model, summary) = (fit.model(), fit.summary());
        let cited = |&row: &usize| (row, excerpt_of_message(model, &rows.text(row)));
        let examples = |topic: &Topic| fit.examples(topic.id()).iter().map(cited).collect();
        let steps = summary.cleaning.iter().cloned();
        Self {
            labels: Labels(fit.assignments().to_vec()),
            warnings: fit.notices().iter().map(ToString::to_string).collect(),
            examples: model.topics().iter().map(examples).collect(),
            cleaning: steps.map(|step| (step.step.as_str(), step.rows, step.commonest)).collect(),
            moved: summary.moved,
            disputed: summary.disputed.iter().map(|&(row, topic)| (row, topic.0)).collect(),
            worth_labelling: summary.worth_labelling.clone(),
            model: fit.into_model().into(),
        }
    }
}

/// `known` has a name for each row, which may be blank.
#[pyfunction]
pub(crate) fn fit(
    py: Python<'_>,
    settings: &str,
    rows: Rows,
    known: Option<Vec<String>>,
    run: Run,
) -> PyResult<Fitted> {
    let tersely = settings::resolve(settings)?;
    let rows = rows.with_known(known.map(|names| names.into_iter().map(Known::Name).collect()));
    run.run(py, move |watch| {
        let trainer = watch.embedder().into_iter().fold(tersely.trainer(), Trainer::embedder);
        learn(trainer, &rows, watch)
    })
}

#[pyfunction]
pub(crate) fn update(py: Python<'_>, model: Model, rows: Rows, run: Run) -> PyResult<Fitted> {
    run.run(py, move |watch| learn(model.0.updater()?, &rows.encoded_by(&model.0, watch)?, watch))
}

/// `known` has a name or an id for each row, which may be blank.
#[pyfunction]
pub(crate) fn teach(
    py: Python<'_>,
    model: Model,
    rows: Rows,
    known: Vec<String>,
    run: Run,
) -> PyResult<Fitted> {
    let taxonomy = model.0.taxonomy();
    let is_name = |cell: &str| taxonomy.topics().iter().any(|topic| topic.name() == cell);
    let read = |cell: String| match cell.trim().parse().map(TopicId) {
        Ok(id) if !is_name(cell.trim()) => Known::Topic(taxonomy.heir(id).unwrap_or(id)),
        _ => Known::Name(cell),
    };
    let rows = rows.with_known(Some(known.into_iter().map(read).collect()));
    run.run(py, move |watch| learn(model.0.teacher()?, &rows.encoded_by(&model.0, watch)?, watch))
}

/// The model with the sizes and the examples of just these rows.
#[pyfunction]
pub(crate) fn recount(py: Python<'_>, model: Model, rows: Rows, run: Run) -> PyResult<Fitted> {
    run.run(py, move |watch| learn(model.0.recounter(), &rows.encoded_by(&model.0, watch)?, watch))
}

#[pyfunction]
pub(crate) fn split(
    py: Python<'_>,
    model: Model,
    id: u32,
    parts: usize,
    rows: Rows,
    run: Run,
) -> PyResult<Fitted> {
    run.run(py, move |watch| {
        let mut model = (*model.0).clone();
        let rows = rows.encoded_by(&model, watch)?;
        rows.whole(|batch| model.split(TopicId(id), parts, batch))?;
        // These may be only the topic's own rows, so the others keep their sizes.
        let recounted = learn(model.recounter(), &rows, watch)?;
        Ok(Fitted { model: model.into(), ..recounted })
    })
}

fn learn<'a>(trainer: Trainer<'a>, rows: &Rows, watch: &'a Watch) -> Result<Fitted> {
    let trainer = trainer.on_download(watch.on_download());
    let mut trainer = trainer.on_progress(|at| watch.tick(at.stage, at.done, at.total));
    rows.chunks(watch, "words", |batch| trainer.add(batch))?;
    Ok(Fitted::new(trainer.fit()?, rows))
}
