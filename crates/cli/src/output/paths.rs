//! Where output may go.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::args::MODEL_FILE;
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
    let existing: Vec<PathBuf> =
        outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    for input in inputs {
        let resolved =
            if input == Path::new("-") { Path::new("/dev/stdin") } else { input }.canonicalize();
        let Ok(resolved) = resolved else { continue };
        if resolved.is_dir() && would_be_read(&resolved, outputs) {
            bail!(WrongCall(format!(
                "the output would lie among the files of {}, and be read with them next time; choose another place",
                input.display()
            )));
        }
        if existing.contains(&resolved) {
            bail!(WrongCall(format!(
                "the output would overwrite the input {}; choose another place",
                input.display()
            )));
        }
    }
    Ok(())
}

/// Whether a table among `outputs` lies in `folder`, but not in a fit's own folder there, which readers skip.
fn would_be_read(folder: &Path, outputs: &[PathBuf]) -> bool {
    let is_table =
        |path: &&PathBuf| path.extension().is_none_or(|kind| kind != "html" && kind != "tersely");
    outputs.iter().filter(is_table).any(|table| {
        let place = resolved_folder_of(table);
        let has_model =
            outputs.contains(&table.with_file_name(MODEL_FILE)) || place.join(MODEL_FILE).exists();
        place == folder || (place.starts_with(folder) && !has_model)
    })
}

/// The folder may not exist yet.
fn resolved_folder_of(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_default();
    let folder = file.parent().unwrap_or(&file);
    let resolved =
        |part: &Path| Some(part.canonicalize().ok()?.join(folder.strip_prefix(part).ok()?));
    folder.ancestors().find_map(resolved).unwrap_or_default()
}
