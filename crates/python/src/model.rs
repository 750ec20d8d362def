//! The fitted model. It never changes: an edit gives another.

use std::path::PathBuf;
use std::sync::Arc;

use ndarray::{Array2, Axis};
use numpy::{IntoPyArray, PyArray2};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use serde_json::{Map, Value, json};
use tersely::{Assignment, Batch, Column, Error, Flag, Topic, TopicId};

use crate::failure::Result;
use crate::labels::Labels;
use crate::rows::Rows;
use crate::work::{Run, Watch};

#[pyclass(frozen, from_py_object, module = "tersely._native")]
#[derive(Clone)]
pub(crate) struct Model(pub(crate) Arc<tersely::Model>);

impl From<tersely::Model> for Model {
    fn from(model: tersely::Model) -> Self {
        Self(Arc::new(model))
    }
}

#[pymethods]
impl Model {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        let bytes = bytes.to_vec();
        Run::default().run(py, move |_| Ok(tersely::Model::from_bytes(&bytes)?.into()))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        Run::default().run(py, |_| Ok(tersely::Model::load(path)?.into()))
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

    fn heir(&self, id: u32) -> Option<u32> {
        self.0.taxonomy().heir(TopicId(id)).map(|heir| heir.0)
    }

    /// For the topic, the match and the confidence of each row. A missing match is NaN.
    fn flags(&self, rows: Vec<(u32, f32, f32)>) -> Vec<Option<&'static str>> {
        let flag = |(topic, matching, confidence): (u32, f32, f32)| {
            let matching = (!matching.is_nan()).then_some(matching);
            self.0.flag(TopicId(topic), matching, confidence).map(Flag::as_str)
        };
        rows.into_iter().map(flag).collect()
    }

    fn topic_words(&self, py: Python<'_>, count: usize) -> Vec<Vec<(&str, f32)>> {
        py.detach(|| self.0.topic_words(count))
    }

    fn tree(&self, py: Python<'_>) -> PyResult<Vec<(u32, u32)>> {
        let model = self.0.clone();
        let steps = Run::default().run(py, move |_| Ok(model.topic_tree()?))?;
        Ok(steps.into_iter().map(|(kept, joined)| (kept.0, joined.0)).collect())
    }

    fn cut(&self, py: Python<'_>, groups: usize) -> PyResult<Vec<Vec<u32>>> {
        let model = self.0.clone();
        let groups = Run::default().run(py, move |_| Ok(model.cut(groups)?))?;
        Ok(groups.iter().map(|ids| ids.iter().map(|id| id.0).collect()).collect())
    }

    fn predict(&self, py: Python<'_>, rows: Rows, run: Run) -> PyResult<Labels> {
        let model = self.clone();
        run.run(py, move |watch| model.assign(rows, watch)).map(Labels)
    }

    fn column<'py>(
        &self,
        py: Python<'py>,
        labels: &Labels,
        name: &str,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let column = Column::of_assignments().iter().find(|column| column.name() == name);
        let column = column.ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
        Ok(column.applies_to(&self.0).then(|| labels.column(py, &self.0, column)))
    }

    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        rows: Rows,
        run: Run,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        self.matrix(py, rows, run, tersely::Model::probabilities)
    }

    fn features<'py>(
        &self,
        py: Python<'py>,
        rows: Rows,
        run: Run,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        self.matrix(py, rows, run, tersely::Model::features)
    }

    fn load_encoder(&self, py: Python<'_>, name: String, run: Run) -> PyResult<()> {
        let model = self.0.clone();
        run.run(py, move |watch| Ok(model.load_encoder(&name, watch.on_download())?))
    }
}

impl Model {
    pub(crate) fn assign(&self, rows: Rows, watch: &Watch) -> Result<Vec<Assignment>> {
        let rows = rows.encoded_by(&self.0, watch)?;
        let chunks = rows.chunks(watch, "label", |batch| self.0.predict_batch(batch))?;
        Ok(chunks.into_iter().flatten().collect())
    }

    fn matrix<'py>(
        &self,
        py: Python<'py>,
        rows: Rows,
        run: Run,
        of: fn(&tersely::Model, &Batch<'_>) -> std::result::Result<Array2<f32>, Error>,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let model = self.0.clone();
        let matrix = run.run(py, move |watch| {
            let parts = rows
                .encoded_by(&model, watch)?
                .chunks(watch, "label", |batch| of(&model, batch))?;
            let parts: Vec<_> = parts.iter().map(|part| part.view()).collect();
            Ok(ndarray::concatenate(Axis(0), &parts)?)
        })?;
        Ok(matrix.into_pyarray(py))
    }
}
