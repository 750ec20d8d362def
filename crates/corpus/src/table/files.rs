//! Which files of folders and archives make a table, and in which order.

use std::fs::File;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

#[cfg(feature = "workbooks")]
use super::archive::Archive;
use super::{Error, Format, Remark};

/// Numbers in names are ordered as if they had this many digits.
const NUMBER_WIDTH: usize = 20;
/// A folder with this file holds the results of a fit, not rows to read.
const MODEL_FILE: &str = "model.tersely";
/// What exports hold about their tables.
const DESCRIPTIONS: [&str; 4] =
    ["datapackage.json", "manifest.json", "metadata.json", "schema.json"];
/// Spark's name for the folder of rows with no value.
const NO_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";

#[derive(Default)]
pub(super) struct Files {
    pub(super) members: Vec<Member>,
    /// The names of those of other kinds.
    skipped: Vec<String>,
    #[cfg(feature = "workbooks")]
    archives: Vec<Archive>,
}

pub(super) struct Member {
    /// As given, or from its folder or archive on.
    pub(super) name: String,
    place: Place,
    /// Whether it was found in a folder or an archive.
    is_inner: bool,
}

enum Place {
    Disk(PathBuf),
    #[cfg(feature = "workbooks")]
    Archive {
        archive: usize,
        entry: usize,
    },
}

impl Files {
    pub(super) fn of_paths(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let mut files = Self::default();
        for path in paths.iter().map(AsRef::as_ref) {
            let named =
                |error| Error::InFile { name: path.display().to_string(), source: Box::new(error) };
            files.add_path(path).map_err(named)?;
        }
        Ok(files)
    }

    /// Those in `file`, if it is an archive and no workbook.
    pub(super) fn of_archive(file: &File) -> Result<Option<Self>, Error> {
        let mut files = Self::default();
        Ok(files.add_archive(file)?.then_some(files))
    }

    pub(super) fn open(&mut self, member: usize) -> Result<File, Error> {
        match self.members[member].place {
            Place::Disk(ref path) => Ok(File::open(path)?),
            #[cfg(feature = "workbooks")]
            Place::Archive { archive, entry } => self.archives[archive].unpack(entry),
        }
    }

    pub(super) fn remark(&self) -> Option<Remark> {
        Some(Remark::OtherFiles {
            count: self.skipped.len(),
            first: self.skipped.iter().min()?.clone(),
        })
    }

    fn add_path(&mut self, path: &Path) -> Result<(), Error> {
        if path.is_dir() {
            let mut found = Vec::new();
            list_folder(path, "", &mut found, &mut self.skipped)?;
            return self.add_inner(found);
        }
        if path.exists() && !path.is_file() {
            return Err(std::io::Error::other("a pipe cannot be one of several files").into());
        }
        if !self.add_archive(&File::open(path)?)? {
            let (name, place) = (path.display().to_string(), Place::Disk(path.to_owned()));
            self.members.push(Member { name, place, is_inner: false });
        }
        Ok(())
    }

    /// Adds the files of an archive. It does nothing and gives false for any other `file`.
    #[cfg(feature = "workbooks")]
    fn add_archive(&mut self, file: &File) -> Result<bool, Error> {
        let (head, _) = crate::input::peek(file, super::format::ZIP_MAGIC.len())?;
        if head != super::format::ZIP_MAGIC {
            return Ok(false);
        }
        let mut archive = Archive::open(file)?;
        if archive.is_workbook() {
            return Ok(false);
        }
        let place = |entry| Place::Archive { archive: self.archives.len(), entry };
        let names = archive.names()?.into_iter().enumerate();
        let files =
            names.filter(|(_, name)| !name.ends_with('/') && !name.split('/').any(is_hidden));
        self.add_inner(files.map(|(entry, name)| (name, place(entry))).collect())?;
        self.archives.push(archive);
        Ok(true)
    }

    #[cfg(not(feature = "workbooks"))]
    fn add_archive(&mut self, _: &File) -> Result<bool, Error> {
        Ok(false)
    }

    /// Adds the tables among the files `found`. Plain text counts only where there is nothing else, as
    /// it is more often a note.
    fn add_inner(&mut self, mut found: Vec<(String, Place)>) -> Result<(), Error> {
        found.sort_by_cached_key(|(name, _)| (with_padded_numbers(name), name.clone()));
        let is_table = |name: &str| {
            Format::is_promised_by(Path::new(name))
                && !DESCRIPTIONS.iter().any(|own| name.ends_with(own))
        };
        let has_tables = found.iter().any(|(name, _)| is_table(name));
        let before = self.members.len();
        for (name, place) in found {
            if is_table(&name) || (!has_tables && is_plain_text(&name)) {
                self.members.push(Member { name, place, is_inner: true });
            } else {
                self.skipped.push(name);
            }
        }
        if self.members.len() == before { Err(Error::NoFiles) } else { Ok(()) }
    }
}

impl Member {
    /// The key and value of each folder around it that is called `key=value`.
    pub(super) fn partitions(&self) -> Vec<(String, String)> {
        let folders =
            self.name.rsplit_once('/').filter(|_| self.is_inner).map_or("", |(folders, _)| folders);
        let pairs = folders.split('/').filter_map(|folder| folder.split_once('='));
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().replace(NO_VALUE, "");
        pairs.map(|(key, value)| (decoded(key), decoded(value))).collect()
    }
}

/// Links to folders are `skipped`, as they can lead in a circle.
fn list_folder(
    folder: &Path,
    prefix: &str,
    found: &mut Vec<(String, Place)>,
    skipped: &mut Vec<String>,
) -> Result<(), Error> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let own_name = entry.file_name().to_string_lossy().into_owned();
        let name = format!("{prefix}{own_name}");
        if is_hidden(&own_name) {
            continue;
        } else if entry.file_type()?.is_dir() && !entry.path().join(MODEL_FILE).exists() {
            list_folder(&entry.path(), &format!("{name}/"), found, skipped)?;
        } else if entry.path().is_file() {
            found.push((name, Place::Disk(entry.path())));
        } else if entry.path().is_symlink() {
            skipped.push(name);
        }
    }
    Ok(())
}

/// What programs leave beside their files: `.DS_Store`, `_SUCCESS`, `__MACOSX`, `~$open.xlsx`.
fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '_', '~']) && !matches!(name, "." | "..")
}

fn is_plain_text(name: &str) -> bool {
    let extension = Path::new(name.trim_end_matches(".gz")).extension();
    extension.is_none_or(|extension| extension.eq_ignore_ascii_case("txt"))
}

/// So that `part-2` comes before `part-10`.
fn with_padded_numbers(name: &str) -> Vec<u8> {
    let mut padded = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            padded.resize(padded.len() + NUMBER_WIDTH.saturating_sub(run.len()), b'0');
        }
        padded.extend(run);
    }
    padded
}
