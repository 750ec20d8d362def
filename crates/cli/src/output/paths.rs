//! Where output may go.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::failure::WrongCall;

/// Refuses to write over a file that the command reads, or to write one twice.
pub(crate) fn protect_inputs<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: &[PathBuf],
) -> Result<()> {
    if let [first, second] = outputs
        && std::path::absolute(first)? == std::path::absolute(second)?
    {
        bail!(WrongCall(format!(
            "two outputs would both be {}; choose another place",
            first.display()
        )));
    }
    let outputs: Vec<PathBuf> =
        outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    for input in inputs {
        let resolved =
            if input == Path::new("-") { Path::new("/dev/stdin") } else { input }.canonicalize();
        if resolved.is_ok_and(|resolved| outputs.contains(&resolved)) {
            bail!(WrongCall(format!(
                "the output would overwrite the input {}; choose another place",
                input.display()
            )));
        }
    }
    Ok(())
}
