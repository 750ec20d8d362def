//! Results as tables.

mod cell;
mod column;
mod table;

pub use cell::{Cell, ColumnKind};
pub use column::Column;
