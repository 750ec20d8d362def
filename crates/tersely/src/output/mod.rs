//! Results as tables.

mod cell;
mod column;
mod table;

#[cfg(feature = "report")]
pub(crate) use cell::decimals_for;
pub use cell::{Cell, ColumnKind};
pub use column::Column;
