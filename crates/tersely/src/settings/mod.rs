//! Settings as a user gives them, and as the pipeline needs them.

mod choices;
mod cleaning;
mod config;
mod declare;
mod group;
mod group_count;
mod lists;
mod setting;
mod table;
mod update;
mod validate;
mod value;
mod words;

pub use choices::{Encode, GraphKind, Preset, Prior, Search, StopWords, WordCost};
pub use cleaning::Cleaning;
pub(crate) use config::{Config, OFF_TOPIC, WmdConfig, checked_off_topic};
pub(crate) use declare::SeedTopic;
pub use group_count::Groups;
pub use setting::Setting;
pub use table::Builder;
pub(crate) use update::{GraphConfig, UpdateConfig, WordLimits};
pub use value::SettingKind;
pub(crate) use words::{Stemming, WordConfig, stemmer};
