//! The progress bar, which shows only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tersely::{Progress, Stage};

pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn new() -> Self {
        Self(ProgressBar::no_length().with_finish(ProgressFinish::AndClear))
    }

    /// Shows `done` steps of `task`; without a total they are rows.
    pub(crate) fn show(&self, task: &'static str, done: usize, total: Option<usize>) {
        if self.0.message() != task {
            let template = match total {
                Some(_) => "{msg:18} [{bar:30}] {percent:>3}%, {eta} left",
                None => "{msg:18} {human_pos} rows",
            };
            if let Ok(style) = ProgressStyle::with_template(template) {
                self.0.set_style(style.progress_chars("=> "));
            }
            self.0.reset();
            self.0.set_message(task);
        }
        self.0.set_length(total.unwrap_or(done) as u64);
        self.0.set_position(done as u64);
    }

    pub(crate) fn follow(&self, progress: Progress) {
        let task = match progress.stage {
            Stage::Graph => "Finding neighbours",
            Stage::Levels => "Counting topics",
            Stage::Start => "Fitting a sample",
            Stage::Label => "Labelling",
            _ => "Finding topics",
        };
        self.show(task, progress.done, Some(progress.total));
    }
}
