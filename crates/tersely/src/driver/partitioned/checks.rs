//! What the steps require of a model, of its rows and of the numbers that travel.

use dmm_cvb::Centroids;
use ndarray::ArrayView2;

use crate::base::Error;
use crate::dataset::{Batch, Intake};
use crate::learn::Mixture;
use crate::model::Model;

/// The words and texts of `batch`, if it is of the kind that the model reads.
pub(super) fn intake_of(model: &Model, batch: &Batch<'_>) -> Result<Intake, Error> {
    let mut intake = model.intake(u64::MAX);
    intake.require(model.plan_for(batch, batch.own_embedder())?.0);
    intake.add(batch)?;
    Ok(intake)
}

/// The mixture of a model that may take passes.
pub(super) fn untaught_mixture(model: &Model) -> Result<&Mixture, Error> {
    if model.taught_texts() > 0 {
        let action = "take passes in parts once it has been taught";
        return Err(Error::Unsupported { method: model.method, action });
    }
    unsplit_mixture(model)
}

pub(super) fn unsplit_mixture(model: &Model) -> Result<&Mixture, Error> {
    model.require_no_encoder()?;
    let mixture = model.engine.as_mixture(model.method, "be fitted in parts")?;
    if !mixture.splits.is_empty() {
        let action = "be fitted in parts once it has been split";
        return Err(Error::Unsupported { method: model.method, action });
    }
    Ok(mixture)
}

/// `values` as so many `rows`, each as wide as the `centroids`.
pub(super) fn matrix<'a>(
    values: &'a [f32],
    rows: usize,
    centroids: &Centroids,
) -> Result<ArrayView2<'a, f32>, Error> {
    let shape = (rows, centroids.mean().len());
    ArrayView2::from_shape(shape, values).map_err(|_| Error::Parameter {
        name: "the numbers in the vectors",
        value: values.len() as f64,
        allowed: "what the model's embeddings make",
    })
}
