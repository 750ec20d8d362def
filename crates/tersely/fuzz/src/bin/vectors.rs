//! Word vectors in any of their formats.
#![no_main]

use tersely::corpus::Vocabulary;
use tersely::corpus::vectors::WordVectors;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut vocabulary = Vocabulary::new();
    assert!(["a", "jam", "7"].iter().all(|word| vocabulary.insert(word).is_ok()));
    if let Ok(vectors) = WordVectors::from_reader(data, &vocabulary) {
        assert!(vectors.matrix().iter().all(|value| value.is_finite()));
    }
});
