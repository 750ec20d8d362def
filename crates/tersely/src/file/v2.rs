//! Format 2, which leaves room for later features.

use serde::Deserialize;
use serde_json::Value;

use super::arrays::Arrays;
use super::engine::arrays_of;
use super::header::{Header, later_feature};
use super::meaning::push_vectors;
use super::teaching::push_taught;
use super::unknown_keys;
use crate::base::FormatError;
use crate::model::Model;

/// The header as JSON, and the arrays that it lists.
pub(super) fn write(model: &Model) -> (Vec<u8>, Arrays<'static>) {
    let mut arrays = arrays_of(&model.engine);
    if let Some(stored) = model.meaning.as_ref().and_then(|meaning| meaning.stored.as_ref()) {
        push_vectors(&mut arrays, stored);
    }
    push_taught(&mut arrays, &model.taught);
    arrays.0.extend(model.carried.arrays.iter().cloned());
    let mut header = to_json(&Header::of(model, &arrays));
    unknown_keys::restore(&mut header, &model.carried.keys);
    // The order of keys would otherwise depend on the features that `serde_json` was built with.
    header.sort_all_objects();
    (header.to_string().into_bytes(), arrays)
}

pub(super) fn read(json: &[u8], bytes: &[u8]) -> Result<Model, FormatError> {
    let given: Value = serde_json::from_slice(json).map_err(FormatError::invalid)?;
    if let Some(feature) = later_feature(&given) {
        return Err(FormatError::LaterFeature { feature });
    }
    let header = Header::deserialize(&given).map_err(FormatError::invalid)?;
    FormatError::require(given.is_object(), "the header is not an object")?;
    let unknown_keys = unknown_keys::find(&given, &to_json(&header));
    let arrays = Arrays::unpack(&header.arrays, bytes)?;

    let mut model = header.into_model(arrays)?;
    model.carried.keys = unknown_keys;
    Ok(model)
}

fn to_json(header: &Header) -> Value {
    serde_json::to_value(header).unwrap_or_else(|_| unreachable!("all its keys are strings"))
}
