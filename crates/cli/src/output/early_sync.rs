//! Letting the disk work while a long file is still being written.

use std::fs::File;
use std::io;
use std::panic::resume_unwind;
use std::thread::{Builder, JoinHandle};

/// Sends the written part of a file to the disk in the background, so that its commit hardly waits.
#[derive(Default)]
pub(crate) struct EarlySync {
    under_way: Option<JoinHandle<io::Result<()>>>,
}

impl EarlySync {
    /// Does nothing while the last one is under way, so a slow disk holds nothing up.
    pub(crate) fn start(&mut self, file: &File) -> io::Result<()> {
        let is_busy = self.under_way.as_ref().is_some_and(|thread| !thread.is_finished());
        if is_busy {
            return Ok(());
        }
        self.finish()?;
        // It only waits, and so must not take a thread from the pool.
        let spawn = |file: File| Builder::new().spawn(move || file.sync_data());
        // With no handle or thread to spare, the commit does it all.
        self.under_way = file.try_clone().and_then(spawn).ok();
        Ok(())
    }

    /// Must come before the commit: the system reports a failed write only once, and that may be here.
    pub(crate) fn finish(&mut self) -> io::Result<()> {
        let Some(thread) = self.under_way.take() else { return Ok(()) };
        thread.join().unwrap_or_else(|panic| resume_unwind(panic))
    }
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use super::*;

    /// Linux cannot sync a pipe.
    fn failing_file() -> File {
        let (_, writer) = io::pipe().unwrap();
        std::os::fd::OwnedFd::from(writer).into()
    }

    #[test]
    fn a_failure_in_the_background_is_reported_at_the_end() {
        let mut sync = EarlySync::default();
        sync.start(&failing_file()).unwrap();
        assert_eq!(sync.finish().unwrap_err().kind(), io::ErrorKind::InvalidInput);
    }

    #[test]
    fn a_later_sync_does_not_hide_a_failure() {
        let mut sync = EarlySync::default();
        sync.start(&failing_file()).unwrap();
        while !sync.under_way.as_ref().unwrap().is_finished() {
            std::thread::yield_now();
        }
        assert_eq!(sync.start(&failing_file()).unwrap_err().kind(), io::ErrorKind::InvalidInput);
    }
}
