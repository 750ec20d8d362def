//! Any bytes under a right checksum: a model that opens must also work.
#![no_main]

use tersely::{Batch, Model};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let body = &data[..data.len().saturating_sub(4)];
    let Ok(mut model) = Model::from_bytes(&[body, &crc32fast::hash(body).to_le_bytes()].concat())
    else {
        return;
    };
    assert!(Model::from_bytes(&model.to_bytes()).is_ok());
    let (texts, vectors) = (["paper jam", "login"], ndarray::Array2::eye(2));
    for batch in [Batch::texts(&texts), Batch::texts(&texts).embeddings(vectors.view())] {
        let rows = model.predict_batch(&batch).unwrap_or_default();
        assert!(rows.iter().filter_map(|row| row.confidence()).all(f32::is_finite));
    }
    let ids: Vec<_> = model.topics().iter().map(|topic| topic.id()).collect();
    let _ = model.merge(&ids);
    if let Ok(update) = model.update(&["paper jam", "login failed", "parcel late"]) {
        assert!(Model::from_bytes(&update.model().to_bytes()).is_ok());
    }
});
