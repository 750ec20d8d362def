//! The rows of each topic in each class, such as a shop or a week, and where their shares differ.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;
use tersely_numerics::hash;

use crate::Error;
use crate::significance::{corrected, fisher_exact};

/// Counts of classes × topics.
///
/// Copies of one text are no independent evidence: a message that was sent 300 times would pass any test. So there are two tables,
/// one of rows and one in which each text counts once, and a difference must show in both.
///
/// ```
/// use tersely_metrics::Crosstab;
///
/// // Each row is a hash of its text, its shop and its topic. Both shops have both topics alike.
/// let usual = (0..400).map(|row| (row as u64, row % 2, row / 2 % 2));
/// let pasted = (0..100).map(|_| (777, 0, 1));
/// let written = (0..100).map(|row| (777 + row, 0, 1));
///
/// let p_value = |table: Crosstab| table.segments()[[0, 1]].p_value;
/// assert!(p_value(Crosstab::of_rows(2, 2, usual.clone().chain(pasted))?) > 0.5);
/// assert!(p_value(Crosstab::of_rows(2, 2, usual.chain(written))?) < 0.001);
/// # Ok::<(), tersely_metrics::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Crosstab {
    pub(crate) rows: Array2<u32>,
    pub(crate) texts: Array2<u32>,
}

/// How a topic's share of some rows compares with its share of others.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Contrast {
    /// How many times as common it is there: by rows or by texts, whichever is nearer to 1. It is infinite if the others lack
    /// it, and 1 if the two disagree or there is nothing to compare.
    pub ratio: f64,
    /// The larger of [Fisher's p-values](fisher_exact) by rows and by texts, and 1 if the two disagree.
    pub p_value: f64,
    /// The same, [corrected](crate::benjamini_hochberg) for all comparisons that were made with it.
    pub corrected: f64,
}

/// For each topic, its count in some classes, and in those that they are compared with.
pub(crate) struct Sides {
    inside: Array1<u32>,
    outside: Array1<u32>,
    inside_total: u32,
    outside_total: u32,
}

impl Crosstab {
    /// Counts `rows`, each of which is a hash of its text, its class and its topic. Their order does not matter.
    ///
    /// A text counts where one of its rows lies, drawn by its hash. Counting it in each of its classes would inflate the small ones.
    ///
    /// # Errors
    /// If a row lies outside the table, or there are more than 2³² − 1 rows or cells.
    pub fn of_rows(
        classes: usize,
        topics: usize,
        rows: impl IntoIterator<Item = (u64, usize, usize)>,
    ) -> Result<Self, Error> {
        let size = classes.max(1) as f64 * topics.max(1) as f64;
        if size > f64::from(u32::MAX) {
            return Err(Error::Parameter {
                name: "classes × topics",
                value: size,
                allowed: "below 2³²",
            });
        }
        let cell_of = |(text, class, topic)| {
            let is_inside = class < classes && topic < topics;
            is_inside
                .then(|| (text, class * topics + topic))
                .ok_or(Error::OutsideTable { class, topic })
        };
        let mut cells: Vec<(u64, usize)> =
            rows.into_iter().map(cell_of).collect::<Result<_, _>>()?;
        require_countable(cells.len() as u64)?;
        cells.par_sort_unstable();

        let zeros = Array2::zeros((classes, topics));
        let mut table = Self { rows: zeros.clone(), texts: zeros };
        let place = |cell: usize| [cell / topics, cell % topics];
        for copies in cells.chunk_by(|first, second| first.0 == second.0) {
            for &(_, cell) in copies {
                table.rows[place(cell)] += 1;
            }
            let drawn = hash(copies[0].0, 0) % copies.len() as u64;
            table.texts[place(copies[drawn as usize].1)] += 1;
        }
        Ok(table)
    }

    /// Takes counts that were made elsewhere. Where no text has copies, the two are the same.
    ///
    /// # Errors
    /// If their shapes differ, or one adds up to more than 2³² − 1.
    pub fn of_counts(rows: Array2<u32>, texts: Array2<u32>) -> Result<Self, Error> {
        if rows.dim() != texts.dim() {
            return Err(Error::ShapeMismatch { rows: rows.dim(), texts: texts.dim() });
        }
        for counts in [&rows, &texts] {
            require_countable(counts.iter().copied().map(u64::from).sum())?;
        }
        Ok(Self { rows, texts })
    }

    /// The rows of each class and topic.
    pub fn rows(&self) -> ArrayView2<'_, u32> {
        self.rows.view()
    }

    /// For each class and topic, the topic's share of that class against its share of all others.
    pub fn segments(&self) -> Array2<Contrast> {
        let all_rows = self.rows.sum_axis(Axis(0));
        let all_texts = self.texts.sum_axis(Axis(0));
        let of_class = |class: usize| {
            let by_rows = Sides::against_rest(self.rows.row(class), &all_rows);
            let by_texts = Sides::against_rest(self.texts.row(class), &all_texts);
            contrasts(&[by_rows, by_texts])
        };
        let (classes, topics) = self.rows.dim();
        let mut all: Vec<Contrast> = (0..classes).into_par_iter().flat_map_iter(of_class).collect();
        correct(&mut all);
        Array2::from_shape_fn((classes, topics), |(class, topic)| all[class * topics + topic])
    }
}

fn require_countable(rows: u64) -> Result<(), Error> {
    let error =
        Error::Parameter { name: "the number of rows", value: rows as f64, allowed: "below 2³²" };
    u32::try_from(rows).map(drop).map_err(|_| error)
}

impl Sides {
    pub(crate) fn new(inside: ArrayView1<'_, u32>, outside: Array1<u32>) -> Self {
        Self {
            inside_total: inside.sum(),
            outside_total: outside.sum(),
            inside: inside.to_owned(),
            outside,
        }
    }

    /// One class against what it leaves of the counts of `all` classes.
    fn against_rest(class: ArrayView1<'_, u32>, all: &Array1<u32>) -> Self {
        Self::new(class, all - &class)
    }

    pub(crate) fn ratio(&self, topic: usize) -> f64 {
        let inside = f64::from(self.inside[topic]) / f64::from(self.inside_total);
        let outside = f64::from(self.outside[topic]) / f64::from(self.outside_total);
        let ratio = inside / outside;
        if ratio.is_nan() { 1.0 } else { ratio }
    }

    fn p_value(&self, topic: usize) -> f64 {
        let (inside, outside) = (self.inside[topic], self.outside[topic]);
        fisher_exact([
            [inside, self.inside_total - inside],
            [outside, self.outside_total - outside],
        ])
    }
}

/// The contrast of each topic, from its sides by rows and by texts. None is corrected yet.
pub(crate) fn contrasts([rows, texts]: &[Sides; 2]) -> Vec<Contrast> {
    let of_topic = |topic: usize| {
        let (by_rows, by_texts) = (rows.ratio(topic), texts.ratio(topic));
        let (lower, higher) = (by_rows.min(by_texts), by_rows.max(by_texts));
        // The one that is nearer to 1, or 1 itself if it lies between them.
        let ratio = 1.0_f64.clamp(lower, higher);
        let p_value =
            if ratio == 1.0 { 1.0 } else { rows.p_value(topic).max(texts.p_value(topic)) };
        Contrast { ratio, p_value, corrected: p_value }
    };
    (0..rows.inside.len()).map(of_topic).collect()
}

pub(crate) fn correct(contrasts: &mut [Contrast]) {
    let p_values: Vec<f64> = contrasts.iter().map(|contrast| contrast.p_value).collect();
    for (contrast, value) in contrasts.iter_mut().zip(corrected(&p_values)) {
        contrast.corrected = value;
    }
}
