//! What a fit goes on from.

use crate::model::Model;
use crate::settings::{Config, UpdateConfig};

/// Settings for a first fit, or a model to update.
#[derive(Clone, Copy)]
pub(super) enum Start<'a> {
    Settings(&'a Config),
    Model(&'a Model),
}

impl<'a> Start<'a> {
    /// The settings that a fit and its updates share.
    pub(super) fn shared(self) -> &'a UpdateConfig {
        match self {
            Self::Settings(config) => &config.update,
            Self::Model(model) => &model.update,
        }
    }
}
