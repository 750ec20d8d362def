//! The progress bar, which shows only on a terminal.

use std::ops::ControlFlow;
use std::sync::Once;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tersely::{Progress, Stage};

use super::terminal;

const MEGABYTE: u64 = 1_000_000;

pub(crate) struct Bar {
    bar: ProgressBar,
    /// A download that breaks off begins again, but is announced once.
    announcement: Once,
}

impl Bar {
    pub(crate) fn new() -> Self {
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        Self { bar, announcement: Once::new() }
    }

    /// Shows `done` steps of `task`; without a total they are rows.
    pub(crate) fn show(&self, task: &'static str, done: usize, total: Option<usize>) {
        if self.bar.message() != task {
            let template = match total {
                Some(_) => "{msg:18} [{bar:30}] {percent:>3}%, {eta} left",
                None => "{msg:18} {human_pos} rows",
            };
            if let Ok(style) = ProgressStyle::with_template(template) {
                self.bar.set_style(style.progress_chars("=> "));
            }
            self.bar.reset();
            self.bar.set_message(task);
        }
        self.bar.set_length(total.unwrap_or(done) as u64);
        self.bar.set_position(done as u64);
    }

    /// Follows the download of an encoder, and first says which it is and how large, also to a log.
    pub(crate) fn download(&self, name: &str, done: u64, total: Option<u64>) -> ControlFlow<()> {
        self.announcement.call_once(|| {
            let size = total
                .map_or("size unknown".into(), |bytes| format!("{} MB", bytes.div_ceil(MEGABYTE)));
            self.bar.suspend(|| {
                terminal::note("note", format_args!("downloading the encoder {name} ({size})"))
            });
        });
        self.show("Downloading", done as usize, Some(total.unwrap_or(done) as usize));
        ControlFlow::Continue(())
    }

    /// Hides it while `work` prints.
    pub(crate) fn suspend<T>(&self, work: impl FnOnce() -> T) -> T {
        self.bar.suspend(work)
    }

    pub(crate) fn follow(&self, progress: Progress) {
        let task = match progress.stage {
            Stage::Graph => "Finding neighbours",
            Stage::Levels => "Counting topics",
            Stage::Start => "Fitting a sample",
            Stage::Encode => "Encoding",
            Stage::Label => "Labelling",
            _ => "Finding topics",
        };
        self.show(task, progress.done, Some(progress.total));
    }
}
