//! Format 1, which is only read: its parts are rearranged into those of format 2.

use serde::Deserialize;
use tersely_corpus::Vocabulary;
use tersely_corpus::text::StopList;

use super::arrays::{Arrays, Number};
use super::counts;
use super::engine::{Layout, SparseLayout};
use super::header::{Header, StoredTopic, Topics};
use super::meaning::Embedding;
use super::mixture::MixtureLayout;
use super::text::Text;
use crate::base::{FormatError, Method};
use crate::embed::EmbeddingKind;
use crate::model::Model;
use crate::settings::Builder;
use crate::topics::Topic;

/// The text rules of every model in this format.
const RULES: u32 = 1;

#[derive(Deserialize)]
struct OldHeader {
    method: Method,
    settings: Builder,
    topics: Vec<Topic>,
    next_id: u32,
    engine: OldLayout,
    embeddings: Option<EmbeddingKind>,
    language: Option<String>,
    stemmer: Option<String>,
    stop_words: StopList,
    keep: Vec<String>,
    has_tokens: bool,
    words: Vocabulary,
    stems: Vocabulary,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldLayout {
    /// `owners` has the topic of each component.
    Mixture { owners: Vec<usize>, alpha: Option<f64>, beta: f64, kappa: Option<f64> },
    /// `order` has the component of each topic.
    Sparse { order: Vec<usize>, settings: bstc::Bstc, scales: Vec<f64> },
}

pub(super) fn read(json: &[u8], bytes: &[u8]) -> Result<Model, FormatError> {
    let old: OldHeader = serde_json::from_slice(json).map_err(FormatError::invalid)?;
    let arrays = name_arrays(&old, bytes)?;
    let topics = with_components(old.topics, &old.engine)?;
    let engine = match old.engine {
        // A merge of this format adds up the probabilities of its parts, as a pool does.
        OldLayout::Mixture { owners, alpha, beta, kappa } => Layout::Mixture(MixtureLayout {
            pools: owners,
            alpha,
            beta,
            kappa,
            splits: Vec::new(),
            correction: None,
        }),
        OldLayout::Sparse { settings, scales, .. } => {
            Layout::Sparse(SparseLayout { settings, scales })
        }
    };
    let text = Text {
        rules: RULES,
        has_tokens: old.has_tokens,
        language: old.language,
        stop_words: old.stop_words,
        keep: old.keep,
        stemmer: old.stemmer,
        stems: old.stems,
        ..Text::default()
    };
    // This format does not say, so a given name or a merge must tell.
    let is_edited =
        topics.iter().any(|stored| stored.topic.is_named || stored.components.len() > 1);
    let header = Header {
        needs: Vec::new(),
        method: old.method,
        text,
        words: old.words,
        engine,
        embedder: old.embeddings.map(Embedding::of_first_format),
        taxonomy: Topics { next_id: old.next_id, topics, ..Topics::default() },
        update: old.settings.update_config().map_err(FormatError::invalid)?,
        chosen: old.settings.for_display(),
        text_columns: Vec::new(),
        taught_texts: 0,
        routing: None,
        is_edited,
        arrays: Vec::new(),
    };
    header.into_model(arrays)
}

fn with_components(
    topics: Vec<Topic>,
    layout: &OldLayout,
) -> Result<Vec<StoredTopic>, FormatError> {
    let bare = |topic| StoredTopic { topic, components: Vec::new() };
    let mut topics: Vec<StoredTopic> = topics.into_iter().map(bare).collect();
    let topics_and_components: Vec<(usize, usize)> = match layout {
        OldLayout::Mixture { owners, .. } => owners.iter().copied().zip(0..).collect(),
        OldLayout::Sparse { order, .. } => order.iter().copied().enumerate().collect(),
    };
    for (topic, component) in topics_and_components {
        let Some(topic) = topics.get_mut(topic) else {
            return Err(FormatError::invalid("the topics do not match the counts"));
        };
        topic.components.push(component);
    }
    Ok(topics)
}

/// The arrays of this format follow each other in a fixed order, with no names and no gaps.
fn name_arrays<'a>(header: &OldHeader, mut rest: &'a [u8]) -> Result<Arrays<'a>, FormatError> {
    let rest = &mut rest;
    let words = header.words.len();
    let mut arrays = Arrays::default();
    let lengths = arrays.cut(counts::LENGTHS, u16::NAME, &[words], rest)?;
    let entries = u16::read_all(lengths).into_iter().map(usize::from).sum();
    arrays.cut(counts::COMPONENTS, u16::NAME, &[entries], rest)?;
    match &header.engine {
        OldLayout::Mixture { owners, .. } => {
            arrays.cut(counts::VALUES, f32::NAME, &[entries], rest)?;
            arrays.cut(counts::SIZES, f32::NAME, &[owners.len()], rest)?;
            if let Some(kind) = &header.embeddings {
                arrays.cut(counts::MEAN, f32::NAME, &[kind.width], rest)?;
                arrays.cut(counts::SUMS, f32::NAME, &[owners.len(), kind.width], rest)?;
            }
        }
        OldLayout::Sparse { .. } => {
            arrays.cut(counts::VALUES, f64::NAME, &[entries], rest)?;
            arrays.cut(counts::IDF, f64::NAME, &[words], rest)?;
        }
    }
    FormatError::require(rest.is_empty(), "bytes are left over")?;
    Ok(arrays)
}
