//! What a fit goes on from.

use crate::model::Model;
use crate::settings::{Config, UpdateConfig};

/// Settings for a first fit, or a model to go on with.
#[derive(Clone, Copy)]
pub(super) enum Start<'a> {
    Settings(&'a Config),
    Model(&'a Model, Task),
}

/// What a model is to do with some rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    Update,
    Teach,
    Recount,
}

impl<'a> Start<'a> {
    /// The settings that a fit and its updates share.
    pub(super) fn shared(self) -> &'a UpdateConfig {
        match self {
            Self::Settings(config) => &config.update,
            Self::Model(model, _) => &model.update,
        }
    }

    /// `None` for a first fit.
    pub(super) fn task(self) -> Option<Task> {
        match self {
            Self::Settings(_) => None,
            Self::Model(_, task) => Some(task),
        }
    }
}
