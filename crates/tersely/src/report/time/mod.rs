//! Topics over time: which dates count, the periods that suit them, and the trends in those.

mod days;
mod periods;
mod timeline;
mod unit;

pub(super) use days::Days;
pub(super) use periods::Period;
pub(super) use timeline::Timeline;
