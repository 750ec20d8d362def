//! Choosing a start and a number of topics, without labels.

mod by_meaning;
mod coarse_starts;
mod fine_groups;
mod levels;
mod multi_start;
mod pairs;
mod random_starts;
mod seeds;
mod small_groups;
mod starts;
mod survey;

pub(crate) use by_meaning::are_topics_small;
pub(crate) use coarse_starts::LEAST_DOCUMENTS;
pub use levels::Level;
pub use multi_start::MultiStart;
pub(crate) use multi_start::require_seedable;
pub use small_groups::SmallGroups;
pub(crate) use starts::MOST_TOPICS;
pub(crate) use survey::Survey;
