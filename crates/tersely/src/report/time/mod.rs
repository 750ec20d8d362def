//! Topics over time: the periods that suit the dates, and the trends in those.

mod periods;
mod timeline;
mod unit;

pub(super) use periods::Period;
pub(super) use timeline::Timeline;
