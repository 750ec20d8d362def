//! Each document's keywords, and the weights that they give its words.

use crate::matrix::Matrix;
use crate::{Bag, Bstc, Variant};

/// The rounds of keyword growth for a new document.
pub(crate) const ENCODING_ROUNDS: usize = 3;

/// Turns bags into the data `x` of a variant. A keyword set is a flag for each word of the bag.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Weighting<'a> {
    pub(crate) settings: &'a Bstc,
    pub(crate) idf: &'a [f64],
}

impl Weighting<'_> {
    /// The T words of highest TF-IDF.
    pub(crate) fn first_keywords(&self, bag: Bag<'_>) -> Vec<bool> {
        let mut keywords = vec![self.settings.variant == Variant::Stc; bag.words.len()];
        let scores = bag.iter().map(|(word, count)| f64::from(count) * self.idf[word as usize]);
        add_best(&mut keywords, scores, self.settings.keywords);
        keywords
    }

    /// Adds the T / 2 words that `code` rebuilds best, and gives how many were new.
    pub(crate) fn grow(
        &self,
        bag: Bag<'_>,
        keywords: &mut [bool],
        code: &[f64],
        by_word: &Matrix,
    ) -> usize {
        if self.settings.keyword_weight == 1.0 || !keywords.contains(&false) {
            return 0;
        }
        let rarity = |word: usize| {
            if self.settings.variant == Variant::Normal { 1.0 } else { self.idf[word] }
        };
        let mut scores = Vec::with_capacity(bag.words.len());
        let rarities = bag.words.iter().map(|&word| (word as usize, rarity(word as usize)));
        by_word.for_each_row(rarities, |row, rarity| scores.push(row.dot(code) * rarity));
        add_best(keywords, scores.into_iter(), self.settings.keywords / 2)
    }

    /// Each word with its value of `x`.
    pub(crate) fn data(&self, bag: Bag<'_>, keywords: &[bool]) -> Vec<(usize, f64)> {
        let weight = |is_keyword| if is_keyword { 1.0 } else { self.settings.keyword_weight };
        let weights = keywords.iter().copied().map(weight);
        match self.settings.variant {
            Variant::Normal => self.unit_tf_idf(bag, weights),
            _ => bag
                .iter()
                .zip(weights)
                .map(|((word, count), weight)| (word as usize, weight * f64::from(count)))
                .collect(),
        }
    }

    pub(crate) fn unit_tf_idf(
        &self,
        bag: Bag<'_>,
        weights: impl Iterator<Item = f64>,
    ) -> Vec<(usize, f64)> {
        let entry = |((word, count), weight): ((u32, u32), f64)| {
            (word as usize, weight * (1.0 + f64::from(count).ln()) * self.idf[word as usize])
        };
        let mut entries: Vec<(usize, f64)> = bag.iter().zip(weights).map(entry).collect();
        let length = entries.iter().map(|(_, value)| value * value).sum::<f64>().sqrt();
        entries.iter_mut().for_each(|(_, value)| *value /= length);
        entries
    }
}

/// Flags the `count` best positive scores; ties go to the earlier. Gives how many were new.
fn add_best(keywords: &mut [bool], scores: impl Iterator<Item = f64>, count: usize) -> usize {
    let mut ranked: Vec<(usize, f64)> =
        scores.enumerate().filter(|&(_, score)| score > 0.0).collect();
    if count < ranked.len() {
        ranked.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    }
    let mut added = 0;
    for &(position, _) in ranked.iter().take(count) {
        added += usize::from(!keywords[position]);
        keywords[position] = true;
    }
    added
}

#[cfg(test)]
#[test]
fn a_word_joins_by_how_well_it_is_rebuilt_times_its_rarity() {
    let settings = Bstc::builder(Variant::Poisson, 1).keywords(2).build().unwrap();
    let weighting = Weighting { settings: &settings, idf: &[1.0, 2.0, 10.0] };
    let by_word = Matrix::from_fn(3, 1, |word, row| row[0] = [3.0, 2.0, 0.1][word]);
    let mut keywords = [false; 3];
    weighting.grow(Bag { words: &[0, 1, 2], counts: &[1; 3] }, &mut keywords, &[1.0], &by_word);
    assert_eq!(keywords, [false, true, false]);
}
