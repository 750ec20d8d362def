//! Whether two shares differ by more than chance, one test at a time and many together.

use crate::Error;

/// Probabilities that are this close count as equal, as rounding must not part two mirrored tables.
const TIE: f64 = 1e-9;

/// The two-sided p-value of Fisher's exact test, which holds however small the counts are.
///
/// It is the probability of all tables with the same sums of rows and columns that are no likelier than this one. Its time grows
/// with the root of the counts.
///
/// ```
/// use tersely_metrics::fisher_exact;
///
/// // Eight of ten in one shop, and one of six in another.
/// assert!((fisher_exact([[8, 2], [1, 5]]) - 0.034965).abs() < 1e-6);
/// ```
pub fn fisher_exact(table: [[u32; 2]; 2]) -> f64 {
    let [[a, b], [c, d]] = table.map(|row| row.map(f64::from));
    let margins = Margins { row: a + b, column: a + c, all: a + b + c + d };
    let weights = margins.weights();

    // A table that is not among them is too unlikely for a float.
    let observed =
        weights.iter().find(|&&(corner, _)| corner == a).map_or(0.0, |&(_, weight)| weight);
    let all = weights.iter().map(|&(_, weight)| weight);
    let no_likelier = all.clone().filter(|&weight| weight <= observed * (1.0 + TIE));
    no_likelier.fold(0.0, |sum, weight| sum + weight) / all.sum::<f64>()
}

/// The sums of a table's first row, of its first column, and of all its cells. With these, its first corner settles the rest.
struct Margins {
    row: f64,
    column: f64,
    all: f64,
}

impl Margins {
    /// Each corner with its probability, relative to that of the likeliest. Going outward from that needs no factorials.
    fn weights(&self) -> Vec<(f64, f64)> {
        let likeliest = ((self.row + 1.0) * (self.column + 1.0) / (self.all + 2.0)).floor();
        let mut weights = Vec::new();

        let (mut corner, mut weight) = (likeliest, 1.0);
        while weight >= f64::MIN_POSITIVE {
            weights.push((corner, weight));
            weight *= self.step_up(corner);
            corner += 1.0;
        }
        let lowest = (self.row + self.column - self.all).max(0.0);
        let (mut corner, mut weight) = (likeliest, 1.0);
        while weight >= f64::MIN_POSITIVE && corner > lowest {
            corner -= 1.0;
            weight /= self.step_up(corner);
            weights.push((corner, weight));
        }
        weights
    }

    /// How many times as likely the next higher corner is.
    fn step_up(&self, corner: f64) -> f64 {
        let opposite = self.all - self.row - self.column + corner;
        (self.row - corner) * (self.column - corner) / ((corner + 1.0) * (opposite + 1.0))
    }
}

/// The p-values, corrected for their number by the method of Benjamini and Hochberg (1995).
///
/// Of those that then lie below a level, no more than that share is expected to be chance. If all are chance, the level is
/// the probability that any does.
///
/// ```
/// use tersely_metrics::benjamini_hochberg;
///
/// assert_eq!(benjamini_hochberg(&[0.5, 0.01, 0.25, 0.02])?, [0.5, 0.04, 1.0 / 3.0, 0.04]);
/// # Ok::<(), tersely_metrics::Error>(())
/// ```
///
/// # Errors
/// If a value is not from 0 to 1.
pub fn benjamini_hochberg(p_values: &[f64]) -> Result<Vec<f64>, Error> {
    if let Some(&value) = p_values.iter().find(|value| !(0.0..=1.0).contains(*value)) {
        return Err(Error::Parameter { name: "a p-value", value, allowed: "from 0 to 1" });
    }
    Ok(corrected(p_values))
}

pub(crate) fn corrected(p_values: &[f64]) -> Vec<f64> {
    let mut rising: Vec<usize> = (0..p_values.len()).collect();
    rising.sort_by(|&first, &second| p_values[first].total_cmp(&p_values[second]));

    let mut corrected = vec![1.0; p_values.len()];
    let mut least = 1.0_f64;
    for (rank, &test) in rising.iter().enumerate().rev() {
        let scale = p_values.len() as f64 / (rank + 1) as f64;
        least = least.min(p_values[test] * scale);
        corrected[test] = least;
    }
    corrected
}
