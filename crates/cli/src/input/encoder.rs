//! The pretrained model that `--encoder` names.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tersely::Batch;
use tersely::encoder::{Encoder, fetch};

use crate::output::progress::Bar;

pub(crate) struct Named {
    encoder: Encoder,
    name: String,
}

impl Named {
    pub(super) fn open(name: &str, keeps: bool, bar: &Bar) -> Result<Self> {
        let open = || {
            let show = |done: u64, total: Option<u64>| {
                bar.show("Downloading", done as usize, Some(total.unwrap_or(done) as usize));
                ControlFlow::Continue(())
            };
            let is_local = Path::new(name).is_dir();
            let folder = if is_local {
                Path::new(name).canonicalize()?
            } else {
                fetch(name, cache()?.join("models"), show)?
            };
            let encoder = Encoder::open(&folder)?;
            let encoder =
                if keeps { encoder.with_cache(cache()?.join("embeddings")) } else { encoder };
            // The model file keeps the name, and should give away no path.
            let name = folder
                .file_name()
                .filter(|_| is_local)
                .map_or(name.into(), |own| own.to_string_lossy().into_owned());
            anyhow::Ok(Self { encoder, name })
        };
        open().with_context(|| format!("cannot load the encoder {name}"))
    }

    pub(super) fn embed(
        &self,
        texts: &[Cow<'_, str>],
        bar: &Bar,
        take: impl FnOnce(&Batch<'_>) -> Result<()>,
    ) -> Result<()> {
        let vectors = self.encoder.encode_with_progress(texts, |done, total| {
            bar.show("Embedding", done, Some(total));
            ControlFlow::Continue(())
        })?;
        take(
            &Batch::texts(texts)
                .embeddings(vectors.view())
                .encoder(&self.name, self.encoder.fingerprint()),
        )
    }
}

fn cache() -> Result<PathBuf> {
    let variable =
        |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = variable("XDG_CACHE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(shared.context("there is no folder for its cache; set XDG_CACHE_HOME")?.join("tersely"))
}
