//! `tersely._native`: conversions between Python and the facade. `_native.pyi` has the signatures.

mod blocks;
mod edits;
mod embedder;
mod failure;
mod labels;
mod learning;
mod model;
mod partitioned;
mod report;
mod rows;
mod settings;
mod work;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::blocks::{coherence, knn_graph, scores, sinkhorn};
    #[pymodule_export]
    use crate::edits::{apply, drop_topic, merge, move_topic, name_with, rename, set_off_topic};
    #[pymodule_export]
    use crate::labels::{Labels, label_columns};
    #[pymodule_export]
    use crate::learning::{fit, recount, split, teach, update};
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::partitioned::{
        add_counts, add_words, advance, count_part, finish, make_part, respell, word_forms,
    };
    #[pymodule_export]
    use crate::report::{report, report_counts, save_report};
    #[pymodule_export]
    use crate::rows::Rows;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python<'_>, args: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| tersely_cli::run(args))
    }
}
