//! The numbers in a `model.safetensors`.

use std::ops::Range;

use half::{bf16, f16};
use ndarray::ArrayView2;
use safetensors::SafeTensors;
use safetensors::tensor::{Dtype, Metadata};
use tersely_numerics::Rows;

use crate::error::Cause;

/// A whole file. A tensor becomes floats only when it is asked for.
pub(crate) struct Weights {
    bytes: Vec<u8>,
    metadata: Metadata,
    /// Where the tensors begin.
    start: usize,
    /// What all names begin with, if the model was saved inside a larger one.
    prefix: String,
}

/// A vector for each token, in the file's own type. It is often most of a model.
pub(crate) struct Table {
    bytes: Vec<u8>,
    number_type: Dtype,
    rows: usize,
    pub(crate) width: usize,
}

impl Weights {
    pub(crate) fn new(bytes: Vec<u8>) -> Result<Self, Cause> {
        let (header_bytes, metadata) = SafeTensors::read_metadata(&bytes)?;
        Ok(Self { bytes, metadata, start: size_of::<u64>() + header_bytes, prefix: String::new() })
    }

    /// Looks for tensors beside the one whose name ends in `landmark`.
    pub(crate) fn beside(self, landmark: &str) -> Self {
        let names = self.metadata.offset_keys();
        let prefix = names.iter().find_map(|name| name.strip_suffix(landmark)).unwrap_or_default();
        Self { prefix: prefix.to_owned(), ..self }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.find(name).is_ok()
    }

    /// All the numbers of a tensor, whatever its shape.
    pub(crate) fn numbers(&self, name: &str) -> Result<Vec<f32>, Cause> {
        let (number_type, _, bytes) = self.find(name)?;
        floats(number_type, &self.bytes[bytes])
    }

    pub(crate) fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>, Cause> {
        self.require_shape(name, &[length])?;
        self.numbers(name)
    }

    pub(crate) fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Rows, Cause> {
        self.require_shape(name, &[rows, columns])?;
        let numbers = self.numbers(name)?;
        Ok(Rows::from_view(ArrayView2::from_shape((rows, columns), &numbers)?))
    }

    /// Keeps one matrix, without a copy, and frees the rest.
    pub(crate) fn into_table(mut self, name: &str) -> Result<Table, Cause> {
        let (number_type, &[rows @ (1..), width @ (1..)], place) = self.find(name)? else {
            return Err(format!("{name} is not a matrix").into());
        };
        self.bytes.truncate(place.end);
        self.bytes.drain(..place.start);
        self.bytes.shrink_to_fit();
        let table = Table { bytes: self.bytes, number_type, rows, width };
        // A type that cannot be read should show now, not at the first text.
        table.row(0)?;
        Ok(table)
    }

    pub(crate) fn require_shape(&self, name: &str, expected: &[usize]) -> Result<(), Cause> {
        let (_, shape, _) = self.find(name)?;
        if shape != expected {
            return Err(format!("{name} has the shape {shape:?}, and not {expected:?}").into());
        }
        Ok(())
    }

    /// A tensor's type, its shape, and the place of its bytes.
    fn find(&self, name: &str) -> Result<(Dtype, &[usize], Range<usize>), Cause> {
        let tensor = self.metadata.info(&format!("{}{name}", self.prefix));
        let tensor = tensor.ok_or_else(|| format!("it has no tensor {name}"))?;
        let (start, end) = tensor.data_offsets;
        Ok((tensor.dtype, &tensor.shape, self.start + start..self.start + end))
    }
}

impl Table {
    pub(crate) fn row(&self, index: usize) -> Result<Vec<f32>, Cause> {
        let row = self.bytes.chunks_exact((self.bytes.len() / self.rows).max(1)).nth(index);
        let row = row.ok_or_else(|| format!("the weights have no vector for the token {index}"))?;
        floats(self.number_type, row)
    }
}

fn floats(number_type: Dtype, bytes: &[u8]) -> Result<Vec<f32>, Cause> {
    fn each<const N: usize>(bytes: &[u8], read: impl Fn([u8; N]) -> f32) -> Vec<f32> {
        bytes.as_chunks().0.iter().copied().map(read).collect()
    }
    Ok(match number_type {
        Dtype::F64 => each(bytes, |number| f64::from_le_bytes(number) as f32),
        Dtype::F32 => each(bytes, f32::from_le_bytes),
        Dtype::F16 => each(bytes, |number| f16::from_le_bytes(number).into()),
        Dtype::BF16 => each(bytes, |number| bf16::from_le_bytes(number).into()),
        Dtype::I64 => each(bytes, |number| i64::from_le_bytes(number) as f32),
        Dtype::I32 => each(bytes, |number| i32::from_le_bytes(number) as f32),
        Dtype::I8 => each(bytes, |number| i8::from_le_bytes(number).into()),
        other => return Err(format!("numbers of the type {other:?} are not supported").into()),
    })
}
