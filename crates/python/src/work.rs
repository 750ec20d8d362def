//! Running Rust without the interpreter lock, while Python still hears Ctrl-C.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, Once, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::failure::Result;

const MEGABYTE: u64 = 1_000_000;
const POLL: Duration = Duration::from_millis(100);

/// The number of threads, of which 0 is one for each core, and a function to call with progress.
#[derive(Default, FromPyObject)]
pub(crate) struct Run(usize, Option<Py<PyAny>>);

/// What the work and the waiting thread tell each other.
#[derive(Default)]
pub(crate) struct Watch {
    progress: Mutex<Option<(String, usize, usize)>>,
    is_cancelled: AtomicBool,
}

impl Watch {
    pub(crate) fn tick(&self, stage: impl ToString, done: usize, total: usize) -> ControlFlow<()> {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((stage.to_string(), done, total));
        if self.is_cancelled.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Follows the download of an encoder, and first says which it is and how large, also where no progress is shown.
    pub(crate) fn on_download(
        &self,
    ) -> impl FnMut(&str, u64, Option<u64>) -> ControlFlow<()> + Send {
        let announcement = Once::new();
        move |name, done, total| {
            announcement.call_once(|| drop(Python::attach(|py| announce(py, name, total))));
            self.tick("download", done as usize, total.unwrap_or(done) as usize)
        }
    }

    pub(crate) fn proceed(&self, stage: &str, done: usize, total: usize) -> Result<()> {
        Ok(self.tick(stage, done, total).continue_value().ok_or(tersely::Error::Cancelled)?)
    }
}

fn announce(py: Python<'_>, encoder: &str, bytes: Option<u64>) -> PyResult<()> {
    let size =
        bytes.map_or("size unknown".into(), |bytes| format!("{} MB", bytes.div_ceil(MEGABYTE)));
    let line = format!("Downloading the encoder {encoder} ({size})\n");
    py.import("sys")?.getattr("stderr")?.call_method1("write", (line,)).map(drop)
}

impl Run {
    pub(crate) fn threads(threads: usize) -> Self {
        Self(threads, None)
    }

    /// Signals reach only the main thread, so that one waits and the work runs on others. The pool is
    /// made anew each time, as a lasting one would hang in a forked process.
    pub(crate) fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Watch) -> Result<T> + Send,
    ) -> PyResult<T> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.0)
            .build()
            .map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let watch = &Watch::default();
        py.detach(|| {
            pool.in_place_scope(|scope| {
                let (sender, receiver) = channel();
                scope.spawn(move |_| drop(sender.send(work(watch))));
                loop {
                    match receiver.recv_timeout(POLL) {
                        Ok(result) => return Ok(result?),
                        Err(RecvTimeoutError::Disconnected) => {
                            return Err(PyRuntimeError::new_err("the work panicked"));
                        }
                        Err(RecvTimeoutError::Timeout) => Python::attach(|py| self.poll(py, watch))
                            .inspect_err(|_| watch.is_cancelled.store(true, Ordering::Relaxed))?,
                    }
                }
            })
        })
    }

    fn poll(&self, py: Python<'_>, watch: &Watch) -> PyResult<()> {
        py.check_signals()?;
        let progress = watch.progress.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.1
            .as_ref()
            .zip(progress)
            .map_or(Ok(()), |(callback, progress)| callback.call1(py, progress).map(drop))
    }
}
