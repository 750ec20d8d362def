//! Takes the place of `pretrained.rs` in a build without the feature `encoder`.

use super::embedder::Embedder;
use super::kind::{EmbeddingKind, EncoderId};
use crate::base::{Error, OnDownload};

type Opened = Box<dyn Embedder + Send>;

pub(crate) fn open_for_fit(_: &str, _: &mut OnDownload<'_>) -> Result<Opened, Error> {
    let context = "a build without the feature encoder".into();
    Err(Error::Inapplicable { name: "encoder", context })
}

pub(super) fn find_for_model(_: &EmbeddingKind, _: &EncoderId) -> Result<Option<Opened>, Error> {
    Ok(None)
}

pub(super) fn open_for_model(
    _: &EmbeddingKind,
    _: &EncoderId,
    name: &str,
    on_download: &mut OnDownload<'_>,
) -> Result<Opened, Error> {
    open_for_fit(name, on_download)
}
