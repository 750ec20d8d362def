//! The model file. `docs/model-format.md` specifies it.

mod arrays;
mod counts;
mod engine;
mod frame;
mod header;
mod io;
mod lock;
mod meaning;
mod mixture;
mod staged;
mod teaching;
mod text;
mod unknown_keys;
mod v1;
mod v2;

pub use lock::ModelLock;
pub use staged::StagedFile;
