//! Texts that share a word, and all lack the one that marks their topic.

use foldhash::HashMap;

use super::small_themes::{HOLDERS, LEAST_HOST_RATIO, Theme, cost_of_choosing};
use crate::{Corpus, DocId, Documents, Error, WordId};

/// In a larger corpus, many rare words have such texts by chance.
const MOST_TEXTS: usize = 20_000;
/// This share of a word's texts must lack their topic's mark, and the chance of that must be below `e` to minus this.
const LEAST_LACKING: f64 = 0.85;
const LEAST_SURPRISE: f64 = 9.0;
/// No mark counts as surer than this.
const MOST_MARKED: f64 = 0.9;

/// A text that lacks the commonest word of its topic.
#[derive(Clone, Copy)]
struct Unmarked {
    /// Minus the logarithm of the chance of that.
    surprise: f64,
    topic_size: usize,
}

/// The themes that show by what they lack. A side of a topic has the topic's commonest word as often as the rest does,
/// while another subject does not, however many ordinary words the two share.
pub(super) fn strangers(
    documents: &dyn Documents,
    members: &[Vec<DocId>],
) -> Result<Vec<Theme>, Error> {
    if documents.document_count() > MOST_TEXTS {
        return Ok(Vec::new());
    }
    let unmarked = unmarked(documents, members);
    let postings = Corpus::transpose(documents)?;
    let mut themes = Vec::new();
    for word in 0..postings.document_count() as WordId {
        let holders = postings.document(word).words;
        if !HOLDERS.contains(&holders.len()) {
            continue;
        }
        let mut theme = Theme { gain: 0.0, texts: Vec::new() };
        for &text in holders {
            let is_in_large = |own: &Unmarked| own.topic_size >= LEAST_HOST_RATIO * holders.len();
            if let Some(own) = unmarked[text as usize].filter(is_in_large) {
                theme.gain += own.surprise;
                theme.texts.push(text);
            }
        }
        // Any of the texts could have been the exceptions.
        theme.gain -= cost_of_choosing(theme.texts.len(), holders.len());
        let lacking = theme.texts.len() as f64 / holders.len() as f64;
        if lacking >= LEAST_LACKING && theme.gain >= LEAST_SURPRISE {
            themes.push(theme);
        }
    }
    Ok(themes)
}

fn unmarked(documents: &dyn Documents, members: &[Vec<DocId>]) -> Vec<Option<Unmarked>> {
    let mut unmarked = vec![None; documents.document_count()];
    for texts in members {
        let mut counts = HashMap::<WordId, usize>::default();
        for &word in texts.iter().flat_map(|&text| documents.document(text).words) {
            *counts.entry(word).or_default() += 1;
        }
        let Some((mark, count)) = counts.into_iter().max_by_key(|&(word, count)| (count, word))
        else {
            continue;
        };
        let marked = (count as f64 / texts.len() as f64).min(MOST_MARKED);
        let own = Unmarked { surprise: -(1.0 - marked).ln(), topic_size: texts.len() };
        for &text in texts.iter().filter(|&&text| !documents.document(text).words.contains(&mark)) {
            unmarked[text as usize] = Some(own);
        }
    }
    unmarked
}
