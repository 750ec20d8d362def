//! Writing a file that other runs may be reading.

use std::io::{self, Write};
use std::path::Path;

use crate::Error;

/// Gives `path` all of `bytes` or leaves it as it was, and makes its folder.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write(path, bytes).map_err(|source| Error::Write { path: path.to_owned(), source })
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    // Unlike a usual temporary file, this one gets the permissions of any new file, as a cache may be shared.
    let mut file =
        tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
