//! The binary part of a model's file: named arrays of little-endian numbers.

use serde::{Deserialize, Serialize};

use crate::base::FormatError;
use crate::model::Array;

/// Each array starts at a multiple of this many bytes.
pub(super) const ALIGNMENT: usize = 8;

/// A type that an array can hold.
pub(super) trait Number: Copy {
    /// Its name in the header.
    const NAME: &'static str;

    fn write(self, out: &mut Vec<u8>);

    fn read_all(bytes: &[u8]) -> Vec<Self>;
}

macro_rules! numbers {
    ($($type:ty),+) => {$(
        impl Number for $type {
            const NAME: &'static str = stringify!($type);

            fn write(self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }

            fn read_all(bytes: &[u8]) -> Vec<Self> {
                let (numbers, _) = bytes.as_chunks();
                numbers.iter().copied().map(Self::from_le_bytes).collect()
            }
        }
    )+};
}
numbers!(u8, i8, u16, u32, u64, f32, f64);

/// What the header says about one array.
#[derive(Serialize, Deserialize)]
pub(super) struct Place {
    name: String,
    #[serde(rename = "type")]
    number_type: String,
    shape: Vec<usize>,
    /// In bytes, from the end of the header.
    offset: usize,
}

/// The arrays of one file, in order.
#[derive(Default)]
pub(super) struct Arrays<'a>(pub(super) Vec<Array<'a>>);

impl<'a> Arrays<'a> {
    /// Finds the arrays in `bytes`, and copies nothing.
    pub(super) fn unpack(places: &[Place], bytes: &'a [u8]) -> Result<Self, FormatError> {
        let mut arrays = Self::default();
        let mut end: usize = 0;
        for place in places {
            // Arrays that overlapped could stand for far more memory than the file takes.
            let is_next = place.offset == end.next_multiple_of(ALIGNMENT);
            FormatError::require(is_next, "an array is out of place")?;
            let mut rest = bytes.get(place.offset..).ok_or_else(too_long)?;
            arrays.cut(&place.name, &place.number_type, &place.shape, &mut rest)?;
            end = bytes.len() - rest.len();
        }
        FormatError::require(end == bytes.len(), "bytes are left over")?;
        Ok(arrays)
    }

    /// Takes an array off the front of `rest`, and gives its bytes.
    pub(super) fn cut(
        &mut self,
        name: &str,
        number_type: &str,
        shape: &[usize],
        rest: &mut &'a [u8],
    ) -> Result<&'a [u8], FormatError> {
        let mut length = bytes_per_number(number_type)?;
        for &side in shape {
            length = length.checked_mul(side).ok_or_else(too_long)?;
        }
        let bytes = rest.split_off(..length).ok_or_else(too_long)?;
        self.0.push(Array {
            name: name.to_owned(),
            number_type: number_type.to_owned(),
            shape: shape.to_vec(),
            bytes: bytes.into(),
        });
        Ok(bytes)
    }

    /// Removes an array, which must have this type and shape.
    pub(super) fn take<T: Number>(
        &mut self,
        name: &str,
        shape: &[usize],
    ) -> Result<Vec<T>, FormatError> {
        let Some(position) = self.0.iter().position(|array| array.name == name) else {
            return Err(FormatError::invalid(format!("the array {name} is missing")));
        };
        let array = self.0.remove(position);
        if array.number_type != T::NAME || array.shape != shape {
            return Err(FormatError::invalid(format!("the array {name} does not fit the model")));
        }
        Ok(T::read_all(&array.bytes))
    }

    /// Adds an array to be written.
    pub(super) fn push<T: Number>(
        &mut self,
        name: &str,
        shape: &[usize],
        numbers: impl IntoIterator<Item = T>,
    ) {
        let mut bytes = Vec::with_capacity(size_of::<T>() * shape.iter().product::<usize>());
        for number in numbers {
            number.write(&mut bytes);
        }
        self.0.push(Array {
            name: name.to_owned(),
            number_type: T::NAME.to_owned(),
            shape: shape.to_vec(),
            bytes: bytes.into(),
        });
    }

    /// Where [`write`](Self::write) puts each array.
    pub(super) fn places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        let mut offset = 0;
        for array in &self.0 {
            places.push(Place {
                name: array.name.clone(),
                number_type: array.number_type.clone(),
                shape: array.shape.clone(),
                offset,
            });
            offset += array.bytes.len().next_multiple_of(ALIGNMENT);
        }
        places
    }

    /// Appends the arrays to `out`, whose length is a multiple of the alignment.
    pub(super) fn write(self, out: &mut Vec<u8>) {
        for array in self.0 {
            out.resize(out.len().next_multiple_of(ALIGNMENT), 0);
            out.extend_from_slice(&array.bytes);
        }
    }
}

fn bytes_per_number(number_type: &str) -> Result<usize, FormatError> {
    match number_type {
        "u8" | "i8" => Ok(1),
        "u16" | "i16" | "f16" => Ok(2),
        "u32" | "i32" | "f32" => Ok(4),
        "u64" | "i64" | "f64" => Ok(8),
        _ => Err(FormatError::invalid("an array has an unknown type")),
    }
}

fn too_long() -> FormatError {
    FormatError::invalid("an array is longer than the file")
}
