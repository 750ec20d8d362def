//! NumPy's files.

use std::io::Cursor;

use ndarray::{Array2, Axis, concatenate};
use proptest::prelude::*;
use tersely_corpus::npy::{Error, Reader};

fn open(
    kind: &str,
    by_column: bool,
    shape: &str,
    values: &[u8],
) -> Result<Reader<Cursor<Vec<u8>>>, Error> {
    let order = if by_column { "True" } else { "False" };
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    Reader::new(Cursor::new(
        [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), values].concat(),
    ))
}

proptest! {
    #[test]
    fn every_layout_gives_the_same_rows(rows in 0..9usize, width in 1..5usize, first in 0..12usize, by_column: bool, wide: bool) {
        let matrix = Array2::from_shape_fn((rows, width), |(row, column)| row as f32 - column as f32 / 4.0);
        let stored = if by_column { matrix.t() } else { matrix.view() };
        let encode = |&value: &f32| if wide { f64::from(value).to_be_bytes().to_vec() } else { value.to_le_bytes().to_vec() };
        let bytes: Vec<u8> = stored.iter().flat_map(encode).collect();
        let mut reader = open(if wide { ">f8" } else { "<f4" }, by_column, &format!("({rows}, {width})"), &bytes).unwrap();
        let (start, rest) = (reader.read(first).unwrap(), reader.read(usize::MAX).unwrap());
        prop_assert_eq!(concatenate(Axis(0), &[start.view(), rest.view()]).unwrap(), matrix);
    }
}

#[test]
fn half_precision_is_read() {
    assert_eq!(open("<f2", false, "(1, 1)", &[0, 0xc1]).unwrap().read(1).unwrap()[[0, 0]], -2.5);
}

#[test]
fn broken_files_name_their_fault() {
    assert!(matches!(Reader::new(Cursor::new(b"PK\x03\x04")), Err(Error::UnknownFormat)));
    assert!(matches!(open("|O", false, "(1, 1)", &[0; 8]), Err(Error::Type { .. })));
    assert!(matches!(open("<f4", false, "(2,)", &[0; 8]), Err(Error::Shape { .. })));
    assert!(matches!(
        open("<f4", false, "(4000000000, 384)", &[0; 8]),
        Err(Error::LengthMismatch { found: 8, .. })
    ));
    let values = [1.0, f32::NAN].map(f32::to_le_bytes);
    let read = open("<f4", false, "(2, 1)", values.as_flattened()).unwrap().read(2);
    assert!(matches!(read, Err(Error::NonFinite { row: 2 })));
}
