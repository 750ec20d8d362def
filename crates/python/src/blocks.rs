//! The building blocks: neighbour graphs, transport and scores.

use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tersely::corpus::CorpusBuilder;
use tersely::docgraph::{DenseCosine, Gnns, Knn, Neighbors, WordCosine};
use tersely::metrics::{CV_WINDOW, Coherence, Contingency, Cooccurrence, Mean, WordLists};
use tersely::ot_sinkhorn::{Sinkhorn, Workspace};

use crate::failure::Failure;
use crate::rows::{Csr, corpus};
use crate::work::Run;

/// An approximate search among vectors starts at random, so it takes more passes than one that starts at shared words.
const PASSES_FOR_VECTORS: usize = 3;
const PASSES_FOR_WORDS: usize = 1;

#[derive(FromPyObject)]
pub(crate) enum Points<'py> {
    Dense(PyReadonlyArray2<'py, f32>),
    Counts(Csr<'py>, usize),
}

/// The distances, their neighbours, and where each point's begin.
type Edges<'py> =
    (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<usize>>);
/// The cost, the plan, the iterations, and whether they converged.
type Transport<'py> = (f64, Bound<'py, PyArray2<f64>>, usize, bool);

#[pyfunction]
pub(crate) fn knn_graph<'py>(
    py: Python<'py>,
    points: Points<'py>,
    neighbors: usize,
    is_exact: bool,
    run: Run,
) -> PyResult<Edges<'py>> {
    let graph = match points {
        Points::Dense(vectors) => {
            let vectors = vectors.as_array().to_owned();
            run.run(py, move |watch| {
                let knn =
                    Knn::new(neighbors).on_progress(|at| watch.tick("graph", at.done, at.total));
                let cosine = DenseCosine::new(vectors.view())?;
                Ok(if is_exact {
                    knn.dense_cosine(&cosine)
                } else {
                    knn.approximate(&cosine, Gnns::default(), PASSES_FOR_VECTORS)
                }?)
            })
        }
        Points::Counts(matrix, columns) => {
            let corpus = corpus(&matrix, columns)?;
            run.run(py, move |watch| {
                let knn =
                    Knn::new(neighbors).on_progress(|at| watch.tick("graph", at.done, at.total));
                let cosine = WordCosine::new(&corpus)?;
                Ok(if is_exact {
                    knn.word_cosine(&cosine)
                } else {
                    knn.approximate(&cosine, Gnns::default(), PASSES_FOR_WORDS)
                }?)
            })
        }
    }?;
    let mut distances = Vec::new();
    let mut ids = Vec::new();
    let mut offsets = vec![0];
    for node in 0..graph.node_count() as u32 {
        distances.extend_from_slice(graph.distances(node));
        ids.extend_from_slice(graph.neighbors(node));
        offsets.push(ids.len());
    }
    Ok((distances.into_pyarray(py), ids.into_pyarray(py), offsets.into_pyarray(py)))
}

#[pyfunction]
pub(crate) fn sinkhorn<'py>(
    py: Python<'py>,
    a: PyReadonlyArray1<'_, f64>,
    b: PyReadonlyArray1<'_, f64>,
    cost: PyReadonlyArray2<'_, f64>,
    regularization: f64,
    tolerance: f64,
    max_iterations: usize,
) -> PyResult<Transport<'py>> {
    let sinkhorn = Sinkhorn::builder(regularization)
        .tolerance(tolerance)
        .max_iterations(max_iterations)
        .build()
        .map_err(Failure::from)?;
    let (a, b, cost) =
        (a.as_array().to_owned(), b.as_array().to_owned(), cost.as_array().to_owned());
    let (cost, plan, report) = Run::default().run(py, move |_| {
        let mut workspace = Workspace::new();
        let found = sinkhorn.solve(a.view(), b.view(), cost.view(), &mut workspace)?;
        Ok((found.cost(), found.plan(), found.report()))
    })?;
    Ok((cost, plan.into_pyarray(py), report.iterations, report.converged))
}

/// ACC, NMI, ARI and purity.
#[pyfunction]
pub(crate) fn scores(
    py: Python<'_>,
    classes: Vec<u32>,
    topics: Vec<Option<u32>>,
) -> PyResult<(f64, f64, f64, f64)> {
    Run::threads(1).run(py, |_| {
        let table = Contingency::new(classes, topics)?;
        Ok((table.accuracy()?, table.nmi(Mean::Geometric), table.ari(), table.purity()))
    })
}

/// The score of each topic, and the words that the texts lack.
#[pyfunction]
pub(crate) fn coherence(
    py: Python<'_>,
    topics: Vec<Vec<String>>,
    texts: Vec<Vec<String>>,
    measure: &str,
) -> PyResult<(Vec<Option<f64>>, Vec<String>)> {
    let measure = match measure {
        "pmi" => Coherence::Pmi,
        "npmi" => Coherence::Npmi,
        "umass" => Coherence::UMass,
        "c_v" => Coherence::Cv,
        _ => {
            return Err(PyValueError::new_err(format!(
                "measure is {measure:?}, but must be one of pmi, npmi, umass, c_v"
            )));
        }
    };
    Run::default().run(py, move |_| {
        let mut builder = CorpusBuilder::new();
        texts.iter().try_for_each(|text| builder.add_tokens(text))?;
        let lists = WordLists::new(topics, builder.vocabulary());
        let counts = if measure == Coherence::Cv {
            let ids = |text: &Vec<String>| {
                text.iter().filter_map(|word| builder.vocabulary().id(word)).collect::<Vec<_>>()
            };
            Cooccurrence::of_windows(
                &texts.iter().map(ids).collect::<Vec<_>>(),
                CV_WINDOW,
                lists.ids(),
            )
        } else {
            Cooccurrence::of_documents(builder.corpus(), lists.ids())
        };
        Ok((counts?.score(measure), lists.missing().to_vec()))
    })
}
