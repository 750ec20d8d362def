//! `tersely fit --keep-names`.

use std::path::Path;

use anyhow::Result;
use tersely::{Assignment, Batch, Error, Model};

use super::learning::Learned;
use crate::input::Input;
use crate::output::model::load;

/// The model whose names are to be kept. A first run has none.
pub(super) fn earlier_model(path: &Path) -> Result<Option<Model>> {
    path.exists().then(|| load(path)).transpose()
}

/// Carries the names of `earlier` over to the new fit, and warns of those that it could not.
pub(super) fn keep_names(
    earlier: Option<&Model>,
    learned: &mut Learned,
    input: &mut Input<'_>,
) -> Result<()> {
    let Some(earlier) = earlier else {
        learned
            .warnings
            .push("--keep-names has no effect, as the folder holds no earlier model".into());
        return Ok(());
    };
    let (mut labels, mut failure) = (Vec::new(), None);
    input.read(|chunk| {
        match label(earlier, learned, chunk.before, &chunk.texts) {
            Ok(more) => labels.extend(more),
            Err(error) => failure = Some(error),
        }
        Ok(())
    })?;

    let mut reason = "no new topic or group has mostly the same rows".to_owned();
    if let Some(error) = failure {
        labels.clear();
        reason = format!("the earlier model cannot label these rows ({error})");
    }
    let lost = learned.fit.keep_names(earlier, &labels);
    if !lost.is_empty() {
        let names: Vec<String> = lost.iter().map(|name| format!("{name:?}")).collect();
        learned
            .warnings
            .push(format!("--keep-names could not carry over {}, as {reason}", names.join(", ")));
    }
    Ok(())
}

/// What `earlier` makes of some rows: with the embeddings of the new fit, if those are of its own kind.
fn label(
    earlier: &Model,
    learned: &Learned,
    before: usize,
    texts: &[impl AsRef<str>],
) -> Result<Vec<Assignment>, Error> {
    let Some(vectors) = learned.vectors_of(before..before + texts.len()) else {
        return earlier.predict(texts);
    };
    let model = learned.fit.model();
    let mut batch = Batch::texts(texts).embeddings(vectors.reborrow());
    if let Some((name, fingerprint)) = model.encoder().zip(model.encoder_fingerprint()) {
        batch = batch.encoder(name, fingerprint);
    }
    match earlier.predict_batch(&batch) {
        Err(Error::WrongEmbeddings { .. }) => earlier.predict(texts),
        outcome => outcome,
    }
}
