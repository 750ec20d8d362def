//! A caller's own encoder, such as a `SentenceTransformer`.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock};

use ndarray::Array2;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use tersely::{Embedder, Error};

use crate::work::Errand;

/// Its name, and a function from a list of texts to a matrix. For an empty list, that has the width of all others.
#[derive(FromPyObject)]
pub(crate) struct Encoder(String, Py<PyAny>);

pub(crate) struct Foreign {
    name: String,
    fingerprint: String,
    encode: Arc<Py<PyAny>>,
    errands: Sender<Errand>,
    width: OnceLock<usize>,
}

impl Foreign {
    pub(crate) fn new(Encoder(name, encode): Encoder, errands: Sender<Errand>) -> Self {
        Self {
            fingerprint: format!("python:{name}"),
            name,
            encode: Arc::new(encode),
            errands,
            width: OnceLock::new(),
        }
    }
}

impl Embedder for Foreign {
    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn embed(&self, texts: &[&str]) -> Result<Array2<f32>, Error> {
        if let (Some(&width), []) = (self.width.get(), texts) {
            return Ok(Array2::zeros((0, width)));
        }
        let texts: Vec<String> = texts.iter().map(|&text| text.to_owned()).collect();
        let (encode, (reply, answer)) = (self.encode.clone(), channel());
        let errand: Errand = Box::new(move |py| {
            let vectors: PyReadonlyArray2<'_, f32> = encode.bind(py).call1((texts,))?.extract()?;
            drop(reply.send(vectors.as_array().to_owned()));
            Ok(())
        });
        // If Python raises something, the waiting thread passes that on, and nobody answers.
        self.errands.send(errand).map_err(|_| Error::Cancelled)?;
        let vectors = answer.recv().map_err(|_| Error::Cancelled)?;
        self.width.get_or_init(|| vectors.ncols());
        Ok(vectors)
    }
}
