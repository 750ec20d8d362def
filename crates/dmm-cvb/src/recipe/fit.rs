//! What a recipe gives back.

use super::params::Mode;
use crate::{Correction, DocId, Level, Model, Report};

/// The model that a [`Recipe`](crate::Recipe) fitted, with the choices that it made.
#[derive(Debug, Clone, PartialEq)]
pub struct RecipeFit {
    pub(super) model: Model,
    pub(super) report: Report,
    pub(super) mode: Mode,
    pub(super) levels: Vec<Level>,
    pub(super) correction: Option<Correction>,
    pub(super) disputed: Vec<(DocId, usize)>,
}

impl RecipeFit {
    /// The model. [`Model::predict`] labels the documents, copies included, or
    /// [`Model::predict_embedded`] if the fit had embeddings.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model, freeing the rest.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// With pinned rows, what [improves and calibrates](crate::Taught::correction) the model's posteriors.
    pub fn correction(&self) -> Option<&Correction> {
        self.correction.as_ref()
    }

    /// The pinned rows that [seem to belong elsewhere](crate::Taught::disputed), each with that topic.
    pub fn disputed(&self) -> &[(DocId, usize)] {
        &self.disputed
    }

    /// How the last of its fits ended. With pins that fit has a fixed length, and counts as converged.
    pub fn report(&self) -> Report {
        self.report
    }

    /// How it went through the documents.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The numbers of topics that it considered, if that was left open. It took the [best](Level::best).
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }
}
