//! How well topics agree with known classes.

use std::cmp::Reverse;
use std::hash::Hash;

use foldhash::HashMap;

use crate::Error;

/// The most cells in the dense matrix that ACC's matching needs.
const MAX_MATCHING_CELLS: usize = 1 << 27;

/// How NMI averages the two entropies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mean {
    /// `√(H(classes) · H(topics))`, as in the LapDMM paper.
    #[default]
    Geometric,
    /// `(H(classes) + H(topics)) / 2`, the default of scikit-learn.
    Arithmetic,
}

/// The number of rows in each pair of class and topic, from which the clustering scores follow.
#[derive(Debug, Clone)]
pub struct Contingency {
    /// Non-zero cells, by topic and then largest first.
    cells: Vec<Cell>,
    class_sizes: Vec<u64>,
    topic_sizes: Vec<u64>,
    /// The group of the rows without a topic.
    unplaced: Option<usize>,
    rows: u64,
}

#[derive(Debug, Clone, Copy)]
struct Cell {
    topic: usize,
    class: usize,
    count: u64,
}

impl Contingency {
    /// Counts the rows. `None` marks a row without a topic.
    ///
    /// # Errors
    /// If there are no rows, or the two sides differ in length.
    pub fn new<C: Hash + Eq, T: Hash + Eq>(
        classes: impl IntoIterator<Item = C>,
        topics: impl IntoIterator<Item = Option<T>>,
    ) -> Result<Self, Error> {
        let (mut classes, mut topics) = (classes.into_iter(), topics.into_iter());
        let (mut class_groups, mut topic_groups) = (Groups::default(), Groups::default());
        let mut counts = HashMap::<_, u64>::default();
        let mut rows = 0;
        loop {
            match (classes.next(), topics.next()) {
                (Some(class), Some(topic)) => {
                    let cell = (topic_groups.add(topic), class_groups.add(class));
                    *counts.entry(cell).or_default() += 1;
                    rows += 1;
                }
                (None, None) if rows == 0 => return Err(Error::NoRows),
                (None, None) => break,
                (class, topic) => {
                    return Err(Error::LengthMismatch {
                        classes: rows + class.map_or(0, |_| 1 + classes.count()),
                        rows: rows + topic.map_or(0, |_| 1 + topics.count()),
                    });
                }
            }
        }
        let cell = |((topic, class), count)| Cell { topic, class, count };
        let mut cells: Vec<Cell> = counts.into_iter().map(cell).collect();
        cells.sort_unstable_by_key(|cell| (cell.topic, Reverse(cell.count), cell.class));
        Ok(Self {
            cells,
            unplaced: topic_groups.ids.get(&None).copied(),
            class_sizes: class_groups.sizes,
            topic_sizes: topic_groups.sizes,
            rows: rows as u64,
        })
    }

    /// ACC: the largest share of rows matched by a one-to-one map from topics to classes.
    /// A row without a topic counts as wrong.
    ///
    /// # Errors
    /// If topics times classes is beyond about 10⁸.
    pub fn accuracy(&self) -> Result<f64, Error> {
        let topics: Vec<&[Cell]> = self.topics().collect();
        if topics.is_empty() {
            return Ok(0.0);
        }
        // The matrix to match has a row for each topic, and a column for each class that matters.
        let height = topics.len();
        let mut columns = Groups::default();
        let mut entries = Vec::new();
        for (row, cells) in topics.iter().enumerate() {
            // Other topics can take all but one of a topic's K largest classes, so no later one matters.
            for cell in cells.iter().take(height) {
                entries.push((row, columns.add(cell.class), cell.count));
            }
        }
        let width = columns.sizes.len();
        let too_many = Error::TooManyGroups { topics: height, classes: self.class_sizes.len() };
        if height.saturating_mul(width) > MAX_MATCHING_CELLS {
            return Err(too_many);
        }
        let mut gains = vec![0.0; height * width];
        for (row, column, count) in entries {
            gains[row * width + column] = count as f64;
        }
        let maximize = true;
        let (rows, columns) = lsap::solve(height, width, &gains, maximize).map_err(|_| too_many)?;
        let matched: f64 =
            rows.iter().zip(columns).map(|(row, column)| gains[row * width + column]).sum();
        Ok(matched / self.rows as f64)
    }

    /// NMI: mutual information over the `mean` of the two entropies, within `[0, 1]`.
    ///
    /// Rows without a topic form one more group. The score is 0 if exactly one side is constant,
    /// and 1 if both are.
    pub fn nmi(&self, mean: Mean) -> f64 {
        match (self.class_sizes.len(), self.topic_sizes.len()) {
            (1, 1) => return 1.0,
            (1, _) | (_, 1) => return 0.0,
            _ => {}
        }
        let classes = self.entropy(self.class_sizes.iter().copied());
        let topics = self.entropy(self.topic_sizes.iter().copied());
        let information = classes + topics - self.entropy(self.cells.iter().map(|cell| cell.count));
        let scale = match mean {
            Mean::Geometric => (classes * topics).sqrt(),
            Mean::Arithmetic => (classes + topics) / 2.0,
        };
        (information / scale).clamp(0.0, 1.0)
    }

    /// ARI: the share of row pairs on which both sides agree, rescaled so that chance gives 0 and
    /// full agreement 1. Rows without a topic form one more group.
    pub fn ari(&self) -> f64 {
        let pairs = |size: u64| i128::from(size) * i128::from(size - 1) / 2;
        let both: i128 = self.cells.iter().map(|cell| pairs(cell.count)).sum();
        let classes: i128 = self.class_sizes.iter().copied().map(pairs).sum();
        let topics: i128 = self.topic_sizes.iter().copied().map(pairs).sum();
        if both == classes && both == topics {
            return 1.0;
        }
        // The pairs of rows, by which sides put them together.
        let only_classes = (classes - both) as f64;
        let only_topics = (topics - both) as f64;
        let neither = (pairs(self.rows) - classes - topics + both) as f64;
        let both = both as f64;

        let agreement = both * neither - only_classes * only_topics;
        let scale = (both + only_classes) * (only_classes + neither)
            + (both + only_topics) * (only_topics + neither);
        2.0 * agreement / scale
    }

    /// Purity: the share of rows that belong to the largest class of their topic.
    /// A row without a topic counts as wrong.
    pub fn purity(&self) -> f64 {
        self.topics().map(|cells| cells[0].count).sum::<u64>() as f64 / self.rows as f64
    }

    /// The cells of each real topic.
    fn topics(&self) -> impl Iterator<Item = &[Cell]> {
        let groups = self.cells.chunk_by(|a, b| a.topic == b.topic);
        groups.filter(|cells| Some(cells[0].topic) != self.unplaced)
    }

    fn entropy(&self, sizes: impl Iterator<Item = u64>) -> f64 {
        sizes.map(|size| size as f64 / self.rows as f64).map(|share| -share * share.ln()).sum()
    }
}

/// Numbers labels in order of appearance, and counts them.
struct Groups<L> {
    ids: HashMap<L, usize>,
    sizes: Vec<u64>,
}

impl<L> Default for Groups<L> {
    fn default() -> Self {
        Self { ids: HashMap::default(), sizes: Vec::new() }
    }
}

impl<L: Hash + Eq> Groups<L> {
    fn add(&mut self, label: L) -> usize {
        let id = *self.ids.entry(label).or_insert(self.sizes.len());
        self.sizes.resize(self.ids.len(), 0);
        self.sizes[id] += 1;
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ari_holds_at_four_billion_rows() {
        let cell = |topic, class, count| Cell { topic, class, count };
        let billion = 1_000_000_000;
        let table = Contingency {
            cells: vec![cell(0, 0, 2 * billion), cell(1, 1, billion), cell(2, 1, billion)],
            class_sizes: vec![2 * billion; 2],
            topic_sizes: vec![2 * billion, billion, billion],
            unplaced: None,
            rows: 4 * billion,
        };
        assert!((table.ari() - 0.75).abs() < 1e-8);
    }
}
