//! Fitting, and the fitted model. A model never changes: an edit gives another.

use std::path::PathBuf;

use ndarray::{Array2, Axis};
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use tersely::{Assignment, Batch, Error, Status, TopicId, Trainer};

use crate::failure::Result;
use crate::rows::Rows;
use crate::settings;
use crate::work::{Run, Watch};

#[pyclass(frozen, module = "tersely._native")]
pub(crate) struct Model(pub(crate) tersely::Model);

/// Each row's topic or −1, its confidence or NaN, and the position of its status in ok, empty, unknown.
type Labels<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<u8>>);
/// The model, the labels, the warnings, and each topic's most typical rows.
type Fitted<'py> = (Model, Labels<'py>, Vec<String>, Vec<Vec<usize>>);
type Described<'a> = (u32, &'a str, u64, &'a [String], &'a [String], Option<f64>);

#[pyfunction]
pub(crate) fn fit<'py>(
    py: Python<'py>,
    settings: &str,
    rows: &Rows,
    run: Run,
) -> PyResult<Fitted<'py>> {
    let tersely = settings::resolve(settings)?;
    Ok(fitted(py, run.run(py, |watch| learn(tersely.trainer(), rows, watch))?))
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

    fn topics(&self) -> Vec<Described<'_>> {
        self.0
            .topics()
            .iter()
            .map(|topic| {
                (
                    topic.id().0,
                    topic.name(),
                    topic.size(),
                    topic.words(),
                    topic.keywords(),
                    topic.coherence(),
                )
            })
            .collect()
    }

    fn predict<'py>(&self, py: Python<'py>, rows: &Rows, run: Run) -> PyResult<Labels<'py>> {
        Ok(labels(py, &run.run(py, |watch| self.assign(rows, watch))?))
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

    fn update<'py>(&self, py: Python<'py>, rows: &Rows, run: Run) -> PyResult<Fitted<'py>> {
        Ok(fitted(py, run.run(py, |watch| learn(self.0.updater()?, rows, watch))?))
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
    let mut trainer = trainer.on_progress(|at| watch.tick(at.stage, at.done, at.total));
    rows.chunks(watch, "words", |batch| trainer.add(batch))?;
    Ok(trainer.fit()?)
}

fn fitted(py: Python<'_>, fit: tersely::Fit) -> Fitted<'_> {
    let (labels, warnings) =
        (labels(py, fit.assignments()), fit.notices().iter().map(ToString::to_string).collect());
    let examples =
        fit.model().topics().iter().map(|topic| fit.examples(topic.id()).to_vec()).collect();
    (Model(fit.into_model()), labels, warnings, examples)
}

fn labels<'py>(py: Python<'py>, rows: &[Assignment]) -> Labels<'py> {
    let status = |row: &Assignment| {
        u8::from(row.status() != Status::Ok) + u8::from(row.status() == Status::Unknown)
    };
    (
        PyArray1::from_iter(py, rows.iter().map(|row| row.topic().map_or(-1, |id| id.0.into()))),
        PyArray1::from_iter(py, rows.iter().map(|row| row.confidence().unwrap_or(f32::NAN))),
        PyArray1::from_iter(py, rows.iter().map(status)),
    )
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
