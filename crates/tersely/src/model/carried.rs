//! What a later version put in a model's file, and this one only passes on.

use std::borrow::Cow;

use serde_json::{Map, Value};

/// The keys and arrays of a file that this version does not know.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Carried {
    pub(crate) keys: Map<String, Value>,
    pub(crate) arrays: Vec<Array<'static>>,
}

/// One array of a model's file, still as bytes.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Array<'a> {
    pub(crate) name: String,
    /// The type of its numbers, such as `f32`.
    pub(crate) number_type: String,
    pub(crate) shape: Vec<usize>,
    pub(crate) bytes: Cow<'a, [u8]>,
}

impl Array<'_> {
    pub(crate) fn into_owned(self) -> Array<'static> {
        let Self { name, number_type, shape, bytes } = self;
        Array { name, number_type, shape, bytes: bytes.into_owned().into() }
    }
}
