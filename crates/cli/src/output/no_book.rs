//! What stands for the report as a workbook, in a build without the feature `workbooks`.

use std::fs::File;
use std::io;

use tersely::report::{Analysis, Plan};
use tersely::{Assignment, Model};

use crate::input::{Rows, Shape};

/// There never is one.
pub(crate) struct Book<'a>(&'a std::convert::Infallible);

impl<'a> Book<'a> {
    pub(crate) fn new(_: &'a Model, _: &str, _: &Plan) -> io::Result<Self> {
        Err(io::Error::other("this build lacks the feature workbooks"))
    }

    pub(crate) fn expect(&mut self, _: usize) {
        match *self.0 {}
    }

    pub(crate) fn add(&mut self, _: &Rows<'_>, _: &Shape, _: &[Assignment]) -> io::Result<()> {
        match *self.0 {}
    }

    pub(crate) fn finish(self, _: &Analysis<'_>, _: &File) -> io::Result<()> {
        match *self.0 {}
    }
}
