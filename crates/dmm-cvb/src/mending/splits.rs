//! The part of a topic that has least in common with the rest.

use super::parting::Parting;
use crate::{DocId, Documents, Error, WordId};

/// Under the β of a small corpus, hardly any part would gain by leaving.
const BETA: f64 = 0.02;
/// A part's gain is lessened by this, or else single odd texts would always win.
const COST_OF_TOPIC: f64 = 6.0;

/// Some texts of a topic.
pub(super) struct Split {
    pub(super) texts: Vec<DocId>,
    /// What the likelihood gains for each of them if they leave.
    pub(super) gain: f64,
}

/// The best of the parts that each consist of the `members` with one word. A single text has none.
pub(super) fn best_split(
    documents: &dyn Documents,
    members: &[DocId],
) -> Result<Option<Split>, Error> {
    if members.len() < 2 {
        return Ok(None);
    }
    let parting = Parting::new(documents, members, BETA)?;

    // Texts with the same words differ in their counts or embeddings, so any one of them will do.
    let (mut best, mut best_gain): (&[DocId], f64) = (&[0], f64::MIN);
    for word in 0..parting.holders.document_count() as WordId {
        let part = parting.holders.document(word).words;
        if 2 * part.len() > members.len() {
            continue;
        }
        let gain = (parting.gain(part) - COST_OF_TOPIC) / part.len() as f64;
        if gain > best_gain {
            (best, best_gain) = (part, gain);
        }
    }
    let texts = best.iter().map(|&text| members[text as usize]).collect();
    Ok(Some(Split { texts, gain: best_gain }))
}
