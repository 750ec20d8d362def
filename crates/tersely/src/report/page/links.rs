//! Which topics are really alike.

use crate::report::analysis::Analysis;

const MOST_LINKS: usize = 4;
/// Less than this comes from one word in common, or from several minor ones.
const LEAST_LIKENESS: f32 = 0.3;
/// A reader must be able to see why.
const LEAST_SHARED_KEYWORDS: usize = 2;

impl Analysis<'_> {
    /// The places of the `charted` topics that are like `topic`, the most alike first.
    pub(super) fn links(&self, topic: usize, charted: &[usize]) -> Vec<usize> {
        let keywords = self.topic(topic).keywords();
        let mut links = Vec::new();
        for (place, &other) in charted.iter().enumerate().filter(|&(_, &other)| other != topic) {
            let shared = self.topic(other).keywords().iter().filter(|word| keywords.contains(word));
            if shared.count() >= LEAST_SHARED_KEYWORDS {
                links.push((place, self.profiles[topic].likeness(&self.profiles[other])));
            }
        }
        links.retain(|&(_, likeness)| likeness >= LEAST_LIKENESS);
        links.sort_by(|(_, first), (_, second)| second.total_cmp(first));
        links.into_iter().take(MOST_LINKS).map(|(place, _)| place).collect()
    }
}
