//! The rows that show each topic best.

use rayon::prelude::*;
use tersely_corpus::{DocId, Documents, Subset};
use tersely_numerics::largest;

use super::assignment::Assignment;
use crate::base::TopicId;
use crate::topics::Profile;

const EXAMPLES: usize = 8;
/// More candidates than this would only cost time.
const CANDIDATES: usize = 5000;

/// For each topic, the rows of its most typical `distinct` texts, most typical first.
pub(crate) fn examples(
    profiles: &[Profile],
    distinct: &Subset<'_>,
    assignments: &[Assignment],
    index_of: impl Fn(TopicId) -> usize,
) -> Vec<Vec<usize>> {
    let row_of = |text: DocId| distinct.ids()[text as usize] as usize;
    let mut members = vec![Vec::new(); profiles.len()];
    for text in 0..distinct.document_count() as DocId {
        if let Some(topic) = assignments[row_of(text)].topic() {
            members[index_of(topic)].push(text);
        }
    }

    let most_typical = |(profile, members): (&Profile, &Vec<DocId>)| {
        let step = members.len().div_ceil(CANDIDATES).max(1);
        let candidates: Vec<DocId> = members.iter().copied().step_by(step).collect();
        let score = |&text: &DocId| {
            assignments[row_of(text)].confidence * profile.typicality(distinct.document(text).words)
        };
        let best = largest(candidates.iter().map(score), EXAMPLES);
        best.into_iter().map(|(position, _)| row_of(candidates[position as usize])).collect()
    };
    profiles.par_iter().zip(&members).map(most_typical).collect()
}

/// Makes `row` the first of a topic's `examples`, in place of any with the same words.
pub(crate) fn put_first(examples: &mut Vec<usize>, row: DocId, corpus: &dyn Documents) {
    examples.retain(|&other| corpus.document(other as DocId) != corpus.document(row));
    examples.insert(0, row as usize);
    examples.truncate(EXAMPLES);
}
