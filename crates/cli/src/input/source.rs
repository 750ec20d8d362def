//! Files or a stream, as a table that can be read again.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use tersely::corpus::table::{Options, Table};

use crate::args::SourceArgs;
use crate::failure::WrongCall;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Readings {
    One,
    Several,
}

pub(crate) struct Source {
    pub(crate) name: String,
    /// The same without the folder, which is no business of a report's reader.
    pub(crate) title: String,
    options: Options,
    content: Content,
}

enum Content {
    /// Each with its state when it was opened. A folder has none, as results may be written into it.
    Files(Vec<(PathBuf, Option<State>)>),
    /// The first reading takes `stream`, and copies it to a file that vanishes when it is closed.
    Stream { stream: Option<Box<dyn Read + Send>>, copy: Option<File> },
}

type State = (u64, Option<SystemTime>);

impl Source {
    pub(crate) fn open(args: &SourceArgs, options: Options, readings: Readings) -> Result<Self> {
        let is_stdin = |path: &PathBuf| path == Path::new("-");
        let first = &args.files[0];
        let others = match args.files.len() - 1 {
            0 => String::new(),
            _ if args.files.iter().any(is_stdin) => {
                bail!(WrongCall("standard input cannot be one of several files".into()))
            }
            more => format!(" and {more} more"),
        };
        let path = if is_stdin(first) { Path::new("standard input") } else { first };
        let name = format!("{}{others}", path.display());
        let title = format!("{}{others}", path.file_name().unwrap_or(path.as_os_str()).display());

        let open = || {
            if !others.is_empty() || (!is_stdin(first) && (first.is_file() || first.is_dir())) {
                return Ok(Content::Files(
                    args.files.iter().map(|path| (path.clone(), state(path))).collect(),
                ));
            }
            let stream: Box<dyn Read + Send> =
                if is_stdin(first) { Box::new(io::stdin()) } else { Box::new(File::open(first)?) };
            let copy = (readings == Readings::Several).then(tempfile::tempfile).transpose()?;
            io::Result::Ok(Content::Stream { stream: Some(stream), copy })
        };
        let content = open().with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, title, options, content })
    }

    /// Starts a reading. The one before must have come to the end.
    pub(crate) fn table(&mut self) -> Result<Table<'static>> {
        let options = &self.options;
        let mut open = || match &mut self.content {
            Content::Files(files) => {
                options.open_all(&files.iter().map(|(path, _)| path).collect::<Vec<_>>())
            }
            Content::Stream { stream, copy } => {
                match (stream.take(), copy.as_ref().map(File::try_clone).transpose()?) {
                    (Some(stream), Some(copy)) => options.read(Tee { stream, copy }),
                    (Some(stream), None) => options.read(stream),
                    (None, Some(mut copy)) => {
                        copy.rewind()?;
                        options.read(copy)
                    }
                    (None, None) => Err(io::Error::other("a stream can be read only once").into()),
                }
            }
        };
        open().with_context(|| self.cannot_read())
    }

    pub(super) fn is_stream(&self) -> bool {
        matches!(self.content, Content::Stream { .. })
    }

    pub(crate) fn check_unchanged(&self) -> Result<()> {
        let Content::Files(files) = &self.content else { return Ok(()) };
        ensure!(files.iter().all(|(path, opened_as)| state(path) == *opened_as), self.changed());
        Ok(())
    }

    pub(super) fn changed(&self) -> String {
        format!("{} changed while it was being read; run again", self.name)
    }

    pub(crate) fn cannot_read(&self) -> String {
        format!("cannot read {}", self.name)
    }
}

fn state(path: &Path) -> Option<State> {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((metadata.len(), metadata.modified().ok()))
}

/// Copies as it is read, so that an endless stream meets a limit before it fills the disk.
struct Tee {
    stream: Box<dyn Read + Send>,
    copy: File,
}

impl Read for Tee {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(buffer)?;
        let uncopied = |error: io::Error| {
            io::Error::other(format!(
                "cannot copy it into {}: {error}",
                std::env::temp_dir().display()
            ))
        };
        self.copy.write_all(&buffer[..length]).map_err(uncopied)?;
        Ok(length)
    }
}
