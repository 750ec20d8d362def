//! Ctrl-C stops the command at once, and leaves no half-written file.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The status of a process that SIGINT ended, by the shell's convention.
const INTERRUPTED: i32 = 130;

static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The files to remove on an interrupt, which waits for as long as this is held.
pub(crate) fn temporary_files() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn install() {
    // This fails only if an earlier call has installed it.
    let _ = ctrlc::set_handler(|| {
        let files = temporary_files();
        for path in files.iter() {
            // Those already committed or dropped are gone.
            let _ = std::fs::remove_file(path);
        }
        crate::output::terminal::note("error", "interrupted");
        std::process::exit(INTERRUPTED);
    });
}
