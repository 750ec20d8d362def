//! NumPy's matrices.
#![no_main]

use tersely::corpus::npy::Reader;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(mut reader) = Reader::new(std::io::Cursor::new(data)) else { return };
    for count in [1, usize::MAX] {
        assert!(reader.read(count).iter().flatten().all(|value| value.is_finite()));
    }
});
