//! Running two starts side by side.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Error;
use crate::trainer::Tick;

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
    let first_has_failed = AtomicBool::new(false);
    let stop_with_first = || {
        if first_has_failed.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    // The scope waits for the second job, which overwrites this.
    let mut second_result = Err(Error::Cancelled);
    let first_result = rayon::in_place_scope(|scope| {
        scope.spawn(|_| second_result = second(&mut &stop_with_first));
        let result = first(tick);
        first_has_failed.store(result.is_err(), Ordering::Relaxed);
        result
    });
    Ok((first_result?, second_result?))
}
