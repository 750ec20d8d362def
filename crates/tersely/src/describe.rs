//! Putting topics into words and examples.

use ndarray::{ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;
use tersely_numerics::largest;

use crate::corpus::{Documents, Subset, Vocabulary, WordId};
use crate::metrics::{Coherence, Cooccurrence};
use crate::{Assignment, Error, Topic, TopicId};

const WORDS: usize = 15;
const KEYWORDS: usize = 10;
const WORDS_IN_NAME: usize = 3;
const EXAMPLES: usize = 8;
/// The telling words that decide how typical a text is.
const PROFILE: usize = 50;
/// Below this share of a topic's first word, a weight is a trace left by other topics' texts.
const TRACE: f32 = 1e-3;

/// What sets one topic apart.
pub(crate) struct Profile {
    probable: Vec<(WordId, f32)>,
    /// Scored by `p(word | topic) · ln(p(word | topic) / p(word))`, best first.
    telling: Vec<(WordId, f32)>,
}

impl Profile {
    /// The profile of each row of a topics × words matrix.
    pub(crate) fn all(weights: ArrayView2<'_, f32>) -> Vec<Self> {
        let overall = shares(weights.sum_axis(Axis(0)).view());
        let profile = |topic| Self::new(&shares(weights.row(topic)), &overall);
        (0..weights.nrows()).into_par_iter().map(profile).collect()
    }

    fn new(own: &[f32], overall: &[f32]) -> Self {
        let mut probable = largest(own.iter().copied(), WORDS);
        let trace = probable.first().map_or(0.0, |first| first.1 * TRACE);
        probable.retain(|&(_, share)| share > trace);
        let score = |(&own, &overall): (&f32, &f32)| {
            if own > trace { own * (own / overall).ln() } else { 0.0 }
        };
        let mut telling = largest(own.iter().zip(overall).map(score), PROFILE);
        telling.retain(|&(_, score)| score > 1e-7);
        // A lone topic differs from nothing.
        if telling.is_empty() {
            telling.clone_from(&probable);
        }
        Self { probable, telling }
    }

    pub(crate) fn topic(
        &self,
        id: TopicId,
        size: u64,
        coherence: Option<f64>,
        vocabulary: &Vocabulary,
    ) -> Topic {
        let spell = |words: &[(WordId, f32)], count| -> Vec<String> {
            words
                .iter()
                .take(count)
                .filter_map(|&(word, _)| vocabulary.word(word))
                .map(str::to_owned)
                .collect()
        };
        let name = spell(&self.telling, WORDS_IN_NAME).join(" / ");
        Topic {
            id,
            name,
            is_named: false,
            size,
            coherence,
            words: spell(&self.probable, WORDS),
            keywords: spell(&self.telling, KEYWORDS),
            parent: None,
        }
    }

    /// How alike two topics are, from 0 to 1: the cosine of the roots of their telling words' scores.
    #[cfg(feature = "report")]
    pub(crate) fn likeness(&self, other: &Self) -> f32 {
        let total = |profile: &Self| profile.telling.iter().map(|(_, score)| score).sum::<f32>();
        let shared = |&(word, score): &(WordId, f32)| {
            other.telling.iter().find(|entry| entry.0 == word).map(|entry| (score * entry.1).sqrt())
        };
        self.telling.iter().filter_map(shared).sum::<f32>()
            / (total(self) * total(other)).sqrt().max(1e-9)
    }

    /// Like a cosine with the telling words, but a text of one keyword alone does not come first.
    pub(crate) fn typicality(&self, words: &[WordId]) -> f32 {
        let held = self.telling.iter().filter(|(word, _)| words.binary_search(word).is_ok());
        held.map(|(_, score)| score.sqrt()).sum::<f32>() / (words.len() as f32 + 2.0).sqrt()
    }
}

/// Topics numbered from 0, with their coherence in `documents`.
pub(crate) fn describe(
    profiles: &[Profile],
    sizes: &[u64],
    documents: &dyn Documents,
    vocabulary: &Vocabulary,
) -> Result<Vec<Topic>, Error> {
    let words =
        |profile: &Profile| profile.probable.iter().map(|&(word, _)| word).collect::<Vec<_>>();
    let coherence =
        Cooccurrence::of_documents(documents, &profiles.iter().map(words).collect::<Vec<_>>())?
            .score(Coherence::Npmi);
    let topic = |index: usize| {
        profiles[index].topic(TopicId(index as u32), sizes[index], coherence[index], vocabulary)
    };
    Ok((0..profiles.len()).map(topic).collect())
}

/// For each topic, the rows of its most typical `distinct` texts, most typical first.
pub(crate) fn examples(
    profiles: &[Profile],
    distinct: &Subset<'_>,
    assignments: &[Assignment],
    index_of: impl Fn(TopicId) -> usize,
) -> Vec<Vec<usize>> {
    /// More candidates than this would only cost time.
    const CANDIDATES: usize = 5000;
    let mut members = vec![Vec::new(); profiles.len()];
    for (id, &row) in distinct.ids().iter().enumerate() {
        if let Some(topic) = assignments[row as usize].topic() {
            members[index_of(topic)].push(id);
        }
    }
    let best = |(profile, members): (&Profile, &Vec<usize>)| {
        let step = members.len().div_ceil(CANDIDATES).max(1);
        let row = |id: usize| distinct.ids()[id] as usize;
        let score = |&id: &usize| {
            assignments[row(id)].confidence * profile.typicality(distinct.document(id as u32).words)
        };
        let best = largest(members.iter().step_by(step).map(score), EXAMPLES);
        best.into_iter().map(|(position, _)| row(members[position as usize * step])).collect()
    };
    profiles.par_iter().zip(&members).map(best).collect()
}

fn shares(weights: ArrayView1<'_, f32>) -> Vec<f32> {
    let mut shares = weights.to_vec();
    let total = shares.iter().copied().map(f64::from).sum::<f64>().max(1e-30) as f32;
    shares.iter_mut().for_each(|share| *share /= total);
    shares
}
