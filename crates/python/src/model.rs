//! Fitting, and the fitted model. A model never changes: an edit gives another.

use std::path::PathBuf;

use ndarray::{Array2, Axis};
use numpy::{IntoPyArray, PyArray2};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use serde_json::{Map, Value, json};
use tersely::{Assignment, Batch, Column, Error, Topic, TopicId, Trainer};

use crate::failure::Result;
use crate::labels::Labels;
use crate::rows::Rows;
use crate::settings;
use crate::work::{Run, Watch};

#[pyclass(frozen, module = "tersely._native")]
pub(crate) struct Model(pub(crate) tersely::Model);

/// A step of cleaning, the rows that it changed, and its commonest pieces with their rows.
type Removal = (&'static str, u64, Vec<(String, u64)>);
/// The model, the labels, the warnings, each topic's most typical rows, and what was set aside.
type Fitted = (Model, Labels, Vec<String>, Vec<Vec<usize>>, Vec<Removal>);

#[pyfunction]
pub(crate) fn fit(py: Python<'_>, settings: &str, rows: &Rows, run: Run) -> PyResult<Fitted> {
    let tersely = settings::resolve(settings)?;
    Ok(fitted(run.run(py, |watch| learn(tersely.trainer(), rows, watch))?))
}

#[pymethods]
impl Model {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        Run::default().run(py, |_| Ok(Self(tersely::Model::from_bytes(bytes)?)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        Run::default().run(py, |_| Ok(Self(tersely::Model::load(path)?)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        py.detach(|| {
            let _lock = tersely::ModelLock::acquire(&path, || ())?;
            Ok(self.0.save(&path)?)
        })
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &py.detach(|| self.0.to_bytes()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Bound<'py, PyBytes>,)) {
        (py.get_type::<Self>(), (self.to_bytes(py),))
    }

    fn method(&self) -> String {
        self.0.method().to_string()
    }

    fn vocabulary(&self) -> Vec<&str> {
        self.0.vocabulary().iter().collect()
    }

    /// A JSON list, with an object for each topic.
    fn topics(&self) -> String {
        let model = &self.0;
        let described = |topic: &Topic| -> Map<String, Value> {
            let columns = Column::of_topics().iter();
            columns.map(|column| (column.name().into(), json!(column.cell(model, topic)))).collect()
        };
        model.topics().iter().map(described).collect::<Value>().to_string()
    }

    fn predict(&self, py: Python<'_>, rows: &Rows, run: Run) -> PyResult<Labels> {
        run.run(py, |watch| self.assign(rows, watch)).map(Labels)
    }

    fn column<'py>(
        &self,
        py: Python<'py>,
        labels: &Labels,
        name: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        labels.column(py, &self.0, name).ok_or_else(|| PyKeyError::new_err(name.to_owned()))
    }

    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        rows: &Rows,
        run: Run,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        matrix(py, rows, &run, |batch| self.0.probabilities(batch))
    }

    fn features<'py>(
        &self,
        py: Python<'py>,
        rows: &Rows,
        run: Run,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        matrix(py, rows, &run, |batch| self.0.features(batch))
    }

    fn update(&self, py: Python<'_>, rows: &Rows, run: Run) -> PyResult<Fitted> {
        Ok(fitted(run.run(py, |watch| learn(self.0.updater()?, rows, watch))?))
    }

    fn load_encoder(&self, py: Python<'_>, name: &str, run: Run) -> PyResult<()> {
        run.run(py, |watch| Ok(self.0.load_encoder(name, watch.on_download())?))
    }

    fn renamed(&self, py: Python<'_>, id: u32, name: &str) -> PyResult<Self> {
        self.edited(py, |model| model.rename(TopicId(id), name))
    }

    fn merged(&self, py: Python<'_>, ids: Vec<u32>) -> PyResult<Self> {
        self.edited(py, |model| model.merge(&ids.into_iter().map(TopicId).collect::<Vec<_>>()))
    }
}

impl Model {
    pub(crate) fn assign(&self, rows: &Rows, watch: &Watch) -> Result<Vec<Assignment>> {
        Ok(rows
            .chunks(watch, "label", |batch| self.0.predict_batch(batch))?
            .into_iter()
            .flatten()
            .collect())
    }

    fn edited(
        &self,
        py: Python<'_>,
        edit: impl FnOnce(&mut tersely::Model) -> std::result::Result<(), Error> + Send,
    ) -> PyResult<Self> {
        Run::default().run(py, |_| {
            let mut model = self.0.clone();
            edit(&mut model)?;
            Ok(Self(model))
        })
    }
}

fn learn<'a>(trainer: Trainer<'a>, rows: &Rows, watch: &'a Watch) -> Result<tersely::Fit> {
    let trainer = trainer.on_download(watch.on_download());
    let mut trainer = trainer.on_progress(|at| watch.tick(at.stage, at.done, at.total));
    rows.chunks(watch, "words", |batch| trainer.add(batch))?;
    Ok(trainer.fit()?)
}

fn fitted(fit: tersely::Fit) -> Fitted {
    let labels = Labels(fit.assignments().to_vec());
    let warnings = fit.notices().iter().map(ToString::to_string).collect();
    let topics = fit.model().topics().iter();
    let examples = topics.map(|topic| fit.examples(topic.id()).to_vec()).collect();
    let steps = fit.summary().cleaning.iter().cloned();
    let removals = steps.map(|step| (step.step.as_str(), step.rows, step.commonest)).collect();
    (Model(fit.into_model()), labels, warnings, examples, removals)
}

fn matrix<'py>(
    py: Python<'py>,
    rows: &Rows,
    run: &Run,
    of: impl Fn(&Batch<'_>) -> std::result::Result<Array2<f32>, Error> + Send,
) -> PyResult<Bound<'py, PyArray2<f32>>> {
    let matrix = run.run(py, |watch| {
        let parts = rows.chunks(watch, "label", of)?;
        Ok(ndarray::concatenate(
            Axis(0),
            &parts.iter().map(|part| part.view()).collect::<Vec<_>>(),
        )?)
    })?;
    Ok(matrix.into_pyarray(py))
}
