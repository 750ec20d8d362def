//! The encoder of a saved model.

use anyhow::{Result, bail};
use tersely::{Encode, Model};

use crate::args::InputArgs;
use crate::failure::WrongCall;
use crate::output::progress::Bar;

/// An encoder is slow, so its rows go in small chunks, which keep the progress moving.
pub(super) const ENCODED_ROWS: usize = 2048;

/// Loads the encoder that `model` needs, before anything is read. Gives a warning if one was named in vain.
pub(super) fn prepare_encoder(
    model: &Model,
    args: &InputArgs,
    bar: &Bar,
) -> Result<Option<String>> {
    match (&args.encoder, model.encoder().zip(model.encode())) {
        (Some(_), Some((_, Encode::Sample))) => {
            return Ok(Some("--encoder has no effect, as the model has its own vectors".into()));
        }
        (Some(name), _) => {
            model.load_encoder(name, |name, done, total| bar.download(name, done, total))?
        }
        (None, Some((name, Encode::All))) if args.embeddings.is_none() => {
            require_on_this_machine(model, name)?
        }
        (None, _) => {}
    }
    Ok(None)
}

fn require_on_this_machine(model: &Model, name: &str) -> Result<()> {
    // The name comes from a file, and is shown as a command only if it is fit for a shell.
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/-_.".contains(c);
    let remedy = if name.contains('/') && name.chars().all(is_plain) {
        format!("pass --encoder {name} to download it")
    } else {
        "pass --encoder with its folder".to_owned()
    };
    if model.lacks_encoder()? {
        bail!(WrongCall(format!(
            "the model needs the encoder {name}, which is not on this machine; {remedy}"
        )));
    }
    Ok(())
}
