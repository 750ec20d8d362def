//! Counting the windows that hold two words, for only the pairs that share a topic.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::WordId;

/// The texts that a thread takes at a time.
const BLOCK: usize = 256;
/// Roughly the steps of a scan that one binary search costs.
const SEARCH_COST: usize = 8;

/// The wanted pairs, as a sparse triangle whose diagonal stands for single words.
#[derive(Debug, Clone)]
pub(crate) struct Pairs {
    slots: HashMap<WordId, u32>,
    /// Where each slot's row starts in `partners`.
    offsets: Vec<usize>,
    /// Ascending within a row, and ending with the row's own slot.
    partners: Vec<u32>,
}

impl Pairs {
    pub(crate) fn new(topics: &[Vec<WordId>]) -> Self {
        let mut homes = HashMap::<WordId, Vec<&[WordId]>>::default();
        for topic in topics {
            topic.iter().for_each(|&word| homes.entry(word).or_default().push(topic));
        }
        // Words of many topics tend to be frequent, so they get the first and shortest rows.
        let mut homes: Vec<_> = homes.into_iter().collect();
        homes.sort_unstable_by_key(|(word, topics)| (Reverse(topics.len()), *word));
        let slots: HashMap<_, _> = homes.iter().map(|home| home.0).zip(0..=u32::MAX).collect();

        let (mut offsets, mut partners) = (vec![0], Vec::new());
        for (word, topics) in &homes {
            let (own, all) = (slots[word], topics.iter().copied().flatten());
            let mut row: Vec<_> = all.map(|word| slots[word]).filter(|&slot| slot <= own).collect();
            row.sort_unstable();
            row.dedup();
            partners.extend(row);
            offsets.push(partners.len());
        }
        Self { slots, offsets, partners }
    }

    /// Where [`count`](Self::count) puts this pair, if it shares a topic.
    pub(crate) fn position(&self, a: WordId, b: WordId) -> Option<usize> {
        let (&a, &b) = (self.slots.get(&a)?, self.slots.get(&b)?);
        let (start, row) = self.row(a.max(b));
        Some(start + row.binary_search(&a.min(b)).ok()?)
    }

    /// The number of windows, and how many of them hold each pair.
    pub(crate) fn count<'a>(
        &self,
        text_count: usize,
        text: impl Fn(usize) -> &'a [WordId] + Sync,
        window: usize,
    ) -> (u64, Vec<u64>) {
        // One tally a thread bounds the memory; sums of integers do not depend on the split.
        let threads = rayon::current_num_threads().min(text_count.div_ceil(BLOCK));
        let share = |thread: usize| {
            let mut tally = Tally::new(self);
            for start in (thread * BLOCK..text_count).step_by(threads * BLOCK) {
                (start..text_count).take(BLOCK).for_each(|id| tally.add(text(id), window));
            }
            (tally.windows, tally.counts)
        };
        let merge = |(windows, mut counts): (u64, Vec<u64>), (more, others): (u64, Vec<u64>)| {
            counts.iter_mut().zip(others).for_each(|(count, other)| *count += other);
            (windows + more, counts)
        };
        (0..threads).into_par_iter().map(share).reduce_with(merge).unwrap_or_default()
    }

    fn row(&self, slot: u32) -> (usize, &[u32]) {
        let start = self.offsets[slot as usize];
        (start, &self.partners[start..self.offsets[slot as usize + 1]])
    }
}

/// One thread's counts, and its scratch space for the text at hand.
struct Tally<'a> {
    pairs: &'a Pairs,
    windows: u64,
    counts: Vec<u64>,
    /// The slots that occur in the text.
    present: Vec<u32>,
    /// Each slot's place in `present`.
    places: Vec<Option<u32>>,
    /// For each place, the ascending, disjoint runs of windows that hold its word.
    runs: Vec<Vec<Range<usize>>>,
}

impl<'a> Tally<'a> {
    fn new(pairs: &'a Pairs) -> Self {
        let (counts, places) = (vec![0; pairs.partners.len()], vec![None; pairs.slots.len()]);
        Self { pairs, windows: 0, counts, present: Vec::new(), places, runs: Vec::new() }
    }

    fn add(&mut self, text: &[WordId], window: usize) {
        let windows = text.len().saturating_sub(window) + 1;
        self.windows += windows as u64;
        for (end, word) in (1usize..).zip(text) {
            if let Some(&slot) = self.pairs.slots.get(word) {
                self.mark(slot, end.saturating_sub(window)..end.min(windows));
            }
        }
        self.count_present();
        for (slot, runs) in self.present.drain(..).zip(&mut self.runs) {
            self.places[slot as usize] = None;
            runs.clear();
        }
    }

    fn mark(&mut self, slot: u32, run: Range<usize>) {
        let place = *self.places[slot as usize].get_or_insert_with(|| {
            self.present.push(slot);
            (self.present.len() - 1) as u32
        }) as usize;
        if place == self.runs.len() {
            self.runs.push(Vec::new());
        }
        match self.runs[place].last_mut() {
            Some(last) if last.end >= run.start => last.end = run.end,
            _ => self.runs[place].push(run),
        }
    }

    fn count_present(&mut self) {
        for (&slot, runs) in self.present.iter().zip(&self.runs) {
            let (start, row) = self.pairs.row(slot);
            if row.len() <= SEARCH_COST * self.present.len() {
                for (count, &partner) in self.counts[start..].iter_mut().zip(row) {
                    if let Some(place) = self.places[partner as usize] {
                        *count += overlap(runs, &self.runs[place as usize]);
                    }
                }
            } else {
                for (partner, others) in self.present.iter().zip(&self.runs) {
                    if let Ok(column) = row.binary_search(partner) {
                        self.counts[start + column] += overlap(runs, others);
                    }
                }
            }
        }
    }
}

/// The number of windows in both lists of runs.
fn overlap(mut left: &[Range<usize>], mut right: &[Range<usize>]) -> u64 {
    let mut shared = 0;
    while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right) {
        shared += a.end.min(b.end).saturating_sub(a.start.max(b.start)) as u64;
        if a.end <= b.end {
            left = after_a;
        } else {
            right = after_b;
        }
    }
    shared
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn counts_equal_a_walk_over_every_window(
            texts in vec(prop_oneof![vec(0..30u32, 0..3), vec(0..30u32, 0..60)], 1..8),
            topics in vec(vec(0..32u32, 0..30), 0..4),
            window in 1..20usize,
        ) {
            let pairs = Pairs::new(&topics);
            let (total, counts) = pairs.count(texts.len(), |id| &texts[id], window);
            let mut windows: Vec<&[WordId]> = Vec::new();
            for text in &texts {
                if text.len() < window {
                    windows.push(text);
                }
                windows.extend(text.windows(window));
            }
            prop_assert_eq!(total, windows.len() as u64);
            for topic in &topics {
                for (a, b) in topic.iter().flat_map(|a| topic.iter().map(move |b| (a, b))) {
                    let both = windows.iter().filter(|w| w.contains(a) && w.contains(b)).count();
                    prop_assert_eq!(counts[pairs.position(*a, *b).unwrap()], both as u64);
                }
            }
        }
    }
}
