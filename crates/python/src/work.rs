//! Running Rust without the interpreter lock, while Python still hears Ctrl-C.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use tersely::Embedder;

use crate::embedder::{Encoder, Foreign};
use crate::failure::Result;

const MEGABYTE: u64 = 1_000_000;
const POLL: Duration = Duration::from_millis(100);

/// The number of threads, of which 0 is one for each core; a function to call with progress; and the caller's own encoder.
#[derive(Default, FromPyObject)]
pub(crate) struct Run(usize, Option<Py<PyAny>>, Option<Encoder>);

/// What the work asks of Python. The waiting thread does it, as only there can Ctrl-C interrupt it.
pub(crate) type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// What the work and the waiting thread tell each other.
#[derive(Default)]
struct Shared {
    progress: Mutex<Option<(String, usize, usize)>>,
    is_cancelled: AtomicBool,
}

/// The work's side of a run.
pub(crate) struct Watch {
    shared: Arc<Shared>,
    errands: Sender<Errand>,
    embedder: Option<Foreign>,
}

impl Watch {
    pub(crate) fn tick(&self, stage: impl ToString, done: usize, total: usize) -> ControlFlow<()> {
        *self.shared.progress.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((stage.to_string(), done, total));
        if self.shared.is_cancelled.load(Ordering::Relaxed) {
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
            announcement.call_once(|| drop(self.errands.send(announcing(name, total))));
            self.tick("download", done as usize, total.unwrap_or(done) as usize)
        }
    }

    pub(crate) fn proceed(&self, stage: &str, done: usize, total: usize) -> Result<()> {
        Ok(self.tick(stage, done, total).continue_value().ok_or(tersely::Error::Cancelled)?)
    }

    pub(crate) fn embedder(&self) -> Option<&dyn Embedder> {
        self.embedder.as_ref().map(|embedder| embedder as &dyn Embedder)
    }
}

fn announcing(encoder: &str, bytes: Option<u64>) -> Errand {
    let size =
        bytes.map_or("size unknown".into(), |bytes| format!("{} MB", bytes.div_ceil(MEGABYTE)));
    let line = format!("Downloading the encoder {encoder} ({size})\n");
    Box::new(move |py| {
        // A program with no standard error is no reason to stop.
        drop(py.import("sys")?.getattr("stderr")?.call_method1("write", (line,)));
        Ok(())
    })
}

impl Run {
    pub(crate) fn threads(threads: usize) -> Self {
        Self(threads, None, None)
    }

    /// Signals reach only the main thread, so that one waits and the work runs on others. On Ctrl-C it does not wait for them: the
    /// work owns all that it uses, and ends at its next tick. The pool is made anew each time, as a lasting one would hang in a
    /// forked process.
    pub(crate) fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Watch) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let Self(threads, on_progress, encoder) = self;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let (shared, (sender, errands)) = (Arc::<Shared>::default(), channel());
        let embedder = encoder.map(|encoder| Foreign::new(encoder, sender.clone()));
        let watch = Watch { shared: shared.clone(), errands: sender, embedder };
        let worker = std::thread::Builder::new().spawn(move || pool.install(|| work(&watch)))?;

        py.detach(move || {
            wait(&errands, &shared, on_progress.as_ref())
                .inspect_err(|_| shared.is_cancelled.store(true, Ordering::Relaxed))?;
            Ok(worker.join().map_err(|_| PyRuntimeError::new_err("the work panicked"))??)
        })
    }
}

/// Runs errands, and shows the progress, until the work has ended or Python raises something.
fn wait(
    errands: &Receiver<Errand>,
    shared: &Shared,
    on_progress: Option<&Py<PyAny>>,
) -> PyResult<()> {
    loop {
        let errand = match errands.recv_timeout(POLL) {
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            received => received.ok(),
        };
        Python::attach(|py| {
            py.check_signals()?;
            let progress = shared.progress.lock().unwrap_or_else(PoisonError::into_inner).take();
            if let Some((callback, progress)) = on_progress.zip(progress) {
                callback.call1(py, progress)?;
            }
            errand.map_or(Ok(()), |errand| errand(py))
        })?;
    }
}
