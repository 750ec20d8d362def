//! From Rust's errors to Python's ordinary exceptions.

use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use tersely::corpus::vectors;
use tersely::{Error, FormatError};

/// Any error, for `?` to turn into an exception.
pub(crate) struct Failure(PyErr);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl<E: std::error::Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let error: &(dyn std::error::Error + 'static) = &error;
        let causes = || std::iter::successors(Some(error), |error| error.source());
        let message = causes().map(ToString::to_string).collect::<Vec<_>>().join(": ");
        Self(match error.downcast_ref() {
            Some(
                Error::Memory { .. }
                | Error::TooManyRows { .. }
                | Error::Load { source: FormatError::Memory { .. }, .. },
            ) => PyMemoryError::new_err(message),
            Some(
                Error::Write { source, .. }
                | Error::Spool { source }
                | Error::Load { source: FormatError::Io(source), .. }
                | Error::Vectors { source: vectors::Error::Io(source), .. },
            ) => io::Error::new(source.kind(), message).into(),
            _ => PyValueError::new_err(message),
        })
    }
}

impl Failure {
    /// An exception of Python's own, which keeps its type.
    pub(crate) fn raised(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
