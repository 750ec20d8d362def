//! A file or a stream, as a table that can be read again.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use tersely::corpus::table::{Options, Table};

use crate::args::SourceArgs;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Readings {
    One,
    Several,
}

pub(crate) struct Source {
    pub(crate) name: String,
    options: Options,
    content: Content,
}

enum Content {
    File {
        path: PathBuf,
        opened_as: State,
    },
    /// The first reading takes `stream`, and copies it to a file that vanishes when it is closed.
    Stream {
        stream: Option<Box<dyn Read + Send>>,
        copy: Option<File>,
    },
}

type State = (u64, Option<SystemTime>);

impl Source {
    pub(crate) fn open<'a>(
        args: &SourceArgs,
        expected: impl IntoIterator<Item = &'a String>,
        readings: Readings,
    ) -> Result<Self> {
        let (path, is_stdin) = (&args.file, args.file == Path::new("-"));
        let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
        let open = || {
            if !is_stdin && path.is_file() {
                return Ok(Content::File { path: path.clone(), opened_as: state(path)? });
            }
            let stream: Box<dyn Read + Send> =
                if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
            let copy = (readings == Readings::Several).then(tempfile::tempfile).transpose()?;
            io::Result::Ok(Content::Stream { stream: Some(stream), copy })
        };
        let content = open().with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, options: args.options().expected_columns(expected), content })
    }

    /// Starts a reading. The one before must have come to the end.
    pub(crate) fn table(&mut self) -> Result<Table<'static>> {
        let options = &self.options;
        let mut open = || match &mut self.content {
            Content::File { path, .. } => options.open(path),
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

    pub(crate) fn check_unchanged(&self) -> Result<()> {
        if let Content::File { path, opened_as } = &self.content {
            ensure!(
                state(path).is_ok_and(|now| now == *opened_as),
                "{} changed while it was being read; run again",
                self.name
            );
        }
        Ok(())
    }

    pub(crate) fn cannot_read(&self) -> String {
        format!("cannot read {}", self.name)
    }
}

fn state(path: &Path) -> io::Result<State> {
    fs::metadata(path).map(|metadata| (metadata.len(), metadata.modified().ok()))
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
