//! Teaching the model of a sample the words of the whole corpus.

use dmm_cvb::Recipe;
use tersely_corpus::document_frequencies;

use super::checks::{intake_of, untaught_mixture};
use crate::base::Error;
use crate::dataset::Batch;
use crate::learn::Engine;
use crate::model::Model;

/// The words of some rows as they are spelt there, each with the rows that hold it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WordForms {
    /// The forms of the model's words, such as `parcels` for `parcel`.
    pub known: Vec<(String, u32)>,
    /// Those that the model neither knows nor leaves out.
    pub unknown: Vec<(String, u32)>,
}

/// The words of `batch`, for [`add_words`] and [`respell`].
///
/// # Errors
/// As [`Model::predict_batch`].
pub fn word_forms(model: &Model, batch: &Batch<'_>) -> Result<WordForms, Error> {
    let counted = intake_of(model, batch)?.counted;
    let frequencies = document_frequencies(counted.corpus())?;
    let mut forms = WordForms::default();
    for (word, rows) in counted.vocabulary().iter().zip(frequencies) {
        if model.lexicon.id(word).is_some() {
            forms.known.push((word.to_owned(), rows));
        } else if model.lexicon.is_new(word) {
            forms.unknown.push((word.to_owned(), rows));
        }
    }
    Ok(forms)
}

/// The words of `batch` that the model neither knows nor leaves out, each with the rows that hold it.
///
/// # Errors
/// As [`Model::predict_batch`].
pub fn unknown_words(model: &Model, batch: &Batch<'_>) -> Result<Vec<(String, u32)>, Error> {
    Ok(word_forms(model, batch)?.unknown)
}

/// The model with each word in the commonest of its `forms`, as a fit of all the rows would show it. They come with
/// the rows that hold them in the whole corpus. No label changes, and the topics show the new forms once they are [finished](super::finish).
///
/// # Errors
/// If the model is sparse or needs an encoder.
pub fn respell(model: &Model, forms: &[(String, u64)]) -> Result<Model, Error> {
    untaught_mixture(model)?;
    let mut respelt = model.clone();
    respelt.lexicon.respell(forms.iter().map(|(form, rows)| (form.as_str(), *rows)))?;
    Ok(respelt)
}

/// The model with more words, which no topic uses yet, and a β that suits them. Of the forms of one stem, the first is shown.
///
/// # Errors
/// If the model is sparse or needs an encoder.
pub fn add_words(
    model: &Model,
    words: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Model, Error> {
    let mixture = untaught_mixture(model)?;
    let mut wider = model.clone();
    for word in words {
        wider.lexicon.add(word.as_ref())?;
    }
    let own = &mixture.model;
    let words = wider.vocabulary().len();
    let sizes = own.document_counts().to_vec();
    let beta = if model.update.tunes_beta {
        let tokens = f64::from(own.word_counts().sum());
        let texts = sizes.iter().sum::<f32>() as usize;
        Recipe::tuned_beta(sizes.len(), tokens, words, texts)
    } else {
        own.beta()
    };
    let mut next = dmm_cvb::Model::from_counts(own.prior(), beta, &sizes, words, own.entries())?;
    if let Some(centroids) = own.centroids() {
        next = next.with_centroids(centroids.clone())?;
    }
    Ok(Model { engine: Engine::Mixture(mixture.continued(next)?), ..wider })
}
