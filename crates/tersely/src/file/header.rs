//! The JSON part of the model file.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{FormatError, arrays, invalid};
use crate::batch::EmbeddingKind;
use crate::corpus::Vocabulary;
use crate::corpus::text::{Stemmer, StopList};
use crate::engine::Engine;
use crate::lexicon::Lexicon;
use crate::{Builder, Method, Model, Topic};

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    method: Method,
    settings: Cow<'a, Builder>,
    topics: Cow<'a, [Topic]>,
    next_id: u32,
    engine: Layout,
    embeddings: Option<EmbeddingKind>,
    language: Option<String>,
    stemmer: Option<String>,
    stop_words: Cow<'a, StopList>,
    keep: Cow<'a, [String]>,
    has_tokens: bool,
    words: Cow<'a, Vocabulary>,
    stems: Cow<'a, Vocabulary>,
}

/// What the arrays mean.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Layout {
    Mixture { owners: Vec<usize>, alpha: Option<f64>, beta: f64, kappa: Option<f64> },
    Sparse { order: Vec<usize>, settings: bstc::Bstc, scales: Vec<f64> },
}

pub(super) fn write(model: &Model) -> Vec<u8> {
    let lexicon = &model.lexicon;
    let engine = match &model.engine {
        Engine::Mixture { model, owners } => Layout::Mixture {
            owners: owners.clone(),
            alpha: if let dmm_cvb::TopicPrior::Learned(alpha) = model.prior() {
                Some(alpha)
            } else {
                None
            },
            beta: model.beta(),
            kappa: model.centroids().map(dmm_cvb::Centroids::kappa),
        },
        Engine::Sparse { model, order } => Layout::Sparse {
            order: order.clone(),
            settings: model.settings(),
            scales: model.scales().to_vec(),
        },
    };
    let header = Header {
        method: model.method,
        settings: Cow::Borrowed(&model.settings),
        topics: Cow::Borrowed(&model.topics),
        next_id: model.next_id,
        engine,
        embeddings: model.embeddings.clone(),
        language: lexicon.language.clone(),
        stemmer: lexicon.stemmer.map(|stemmer| stemmer.language().into()),
        stop_words: Cow::Borrowed(&lexicon.stop_list),
        keep: Cow::Borrowed(&lexicon.keep),
        has_tokens: lexicon.has_tokens,
        words: Cow::Borrowed(&lexicon.vocabulary),
        stems: Cow::Borrowed(&lexicon.stems),
    };
    serde_json::to_vec(&header).unwrap_or_else(|_| unreachable!("all keys and paths are strings"))
}

pub(super) fn read(json: &[u8], arrays: &[u8]) -> Result<Model, FormatError> {
    let header: Header<'_> = serde_json::from_slice(json).map_err(invalid)?;
    header.settings.validate().map_err(invalid)?;
    let stemmer = header
        .stemmer
        .map(|language| {
            Stemmer::for_language(&language).ok_or_else(|| invalid("the stemmer is unknown"))
        })
        .transpose()?;
    let (topics, words) = (&header.topics, header.words.len());
    let engine = arrays::read(
        header.engine,
        words,
        header.embeddings.as_ref().map(|kind| kind.width),
        arrays,
    )?;
    let checks = [
        (
            words > 0 && header.stems.len() == stemmer.map_or(0, |_| words),
            "the words and their stems do not match",
        ),
        (topics.len() == engine.topic_count(), "the topics do not match the counts"),
        (topics.is_sorted_by(|a, b| a.id < b.id), "the topics are out of order"),
        (
            topics.last().is_some_and(|last| last.id.0 < header.next_id)
                && header.next_id < 1 << 31,
            "the ids are out of range",
        ),
        (
            header.method.is_sparse() == matches!(engine, Engine::Sparse { .. }),
            "the method does not match the counts",
        ),
    ];
    checks
        .into_iter()
        .try_for_each(|(holds, problem)| holds.then_some(()).ok_or_else(|| invalid(problem)))?;
    let lexicon = Lexicon {
        vocabulary: header.words.into_owned(),
        stop_list: header.stop_words.into_owned(),
        keep: header.keep.into_owned(),
        has_tokens: header.has_tokens,
        language: header.language,
        stemmer,
        stems: header.stems.into_owned(),
    };
    Ok(Model {
        method: header.method,
        settings: header.settings.into_owned(),
        lexicon,
        embeddings: header.embeddings,
        engine,
        topics: header.topics.into_owned(),
        next_id: header.next_id,
    })
}
