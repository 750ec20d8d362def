//! The steps that Spark's tasks run. Parts and counts travel as bytes.

use std::collections::HashMap;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use tersely::partitioned::{self, Counts, Part};

use crate::model::Model;
use crate::rows::Rows;
use crate::work::Run;

/// Words, each with the rows that hold it.
type Forms = Vec<(String, u32)>;

/// The known forms, and the unknown ones.
#[pyfunction]
pub(crate) fn word_forms(
    py: Python<'_>,
    model: Model,
    rows: Rows,
    threads: usize,
) -> PyResult<(Forms, Forms)> {
    Run::threads(threads).run(py, move |_| {
        let forms = rows.whole(|batch| partitioned::word_forms(&model.0, batch))?;
        Ok((forms.known, forms.unknown))
    })
}

#[pyfunction]
pub(crate) fn respell(py: Python<'_>, model: Model, forms: Vec<(String, u64)>) -> PyResult<Model> {
    Run::default().run(py, move |_| Ok(partitioned::respell(&model.0, &forms)?.into()))
}

#[pyfunction]
pub(crate) fn add_words(py: Python<'_>, model: Model, words: Vec<String>) -> PyResult<Model> {
    Run::default().run(py, move |_| Ok(partitioned::add_words(&model.0, words)?.into()))
}

#[pyfunction]
pub(crate) fn make_part(
    py: Python<'_>,
    model: Model,
    rows: Rows,
    threads: usize,
) -> PyResult<Vec<u8>> {
    Run::threads(threads).run(py, move |_| {
        Ok(postcard::to_allocvec(&rows.whole(|batch| Part::new(&model.0, batch))?)?)
    })
}

#[pyfunction]
pub(crate) fn count_part(
    py: Python<'_>,
    model: Model,
    part: PyBackedBytes,
    threads: usize,
) -> PyResult<Vec<u8>> {
    Run::threads(threads).run(py, move |_| {
        Ok(postcard::to_allocvec(&postcard::from_bytes::<Part>(&part)?.count(&model.0)?)?)
    })
}

#[pyfunction]
pub(crate) fn add_counts(
    py: Python<'_>,
    first: PyBackedBytes,
    others: Vec<PyBackedBytes>,
) -> PyResult<Vec<u8>> {
    Run::threads(1).run(py, move |_| {
        let mut sum: Counts = postcard::from_bytes(&first)?;
        for other in &others {
            sum = sum.plus(&postcard::from_bytes(other)?)?;
        }
        Ok(postcard::to_allocvec(&sum)?)
    })
}

#[pyfunction]
pub(crate) fn advance(py: Python<'_>, model: Model, counts: PyBackedBytes) -> PyResult<Model> {
    Run::default().run(py, move |_| {
        Ok(partitioned::advance(&model.0, &postcard::from_bytes(&counts)?)?.into())
    })
}

#[pyfunction]
pub(crate) fn finish(
    py: Python<'_>,
    model: Model,
    sizes: HashMap<i64, u64>,
    sample: Rows,
) -> PyResult<Model> {
    let size = move |id: tersely::TopicId| sizes.get(&id.0.into()).copied().unwrap_or(0);
    Run::default().run(py, move |_| {
        sample.whole(|batch| partitioned::finish(&model.0, size, batch).map(Model::from))
    })
}
