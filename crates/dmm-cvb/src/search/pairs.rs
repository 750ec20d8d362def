//! Running two starts side by side.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use super::starts::Tick;
use crate::Error;

/// Runs two jobs, in turn or at once. At once, only the first reports its steps.
pub(super) fn both<T: Send>(
    at_once: bool,
    tick: Tick<'_>,
    first: impl FnOnce(Tick<'_>) -> Result<T, Error>,
    second: impl FnOnce(Tick<'_>) -> Result<T, Error> + Send,
) -> Result<(T, T), Error> {
    if !at_once {
        return Ok((first(tick)?, second(tick)?));
    }
    let (has_failed, mut other) = (AtomicBool::new(false), Err(Error::Cancelled));
    let follow = || {
        if has_failed.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let own = rayon::in_place_scope(|scope| {
        scope.spawn(|_| other = second(&mut &follow));
        first(tick).inspect_err(|_| has_failed.store(true, Ordering::Relaxed))
    });
    Ok((own?, other?))
}
