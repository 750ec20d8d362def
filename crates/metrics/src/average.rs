//! The mean of some numbers, and how sure it is.

use special::Beta;

/// Beyond this, Student's distribution differs from the normal one by less than its quantile's error.
const MOST_DEGREES: f64 = 1e5;

/// A mean that takes its numbers one at a time, by Welford's method.
///
/// ```
/// use tersely_metrics::Average;
///
/// let ratings: Average = [4.0, 5.0, 3.0, 4.0].into_iter().collect();
/// assert_eq!(ratings.mean(), Some(4.0));
/// assert!(ratings.margin(0.95).is_some_and(|margin| (margin - 1.299).abs() < 1e-3));
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Average {
    count: u64,
    mean: f64,
    /// The sum of the squared distances from the mean.
    squares: f64,
}

impl Average {
    /// Adds a number. One that is not finite counts as missing.
    pub fn add(&mut self, number: f64) {
        if !number.is_finite() {
            return;
        }
        self.count += 1;
        let distance = number - self.mean;
        self.mean += distance / self.count as f64;
        self.squares += distance * (number - self.mean);
    }

    /// How many numbers it has.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their mean, if there are any.
    pub fn mean(&self) -> Option<f64> {
        (self.count > 0 && self.mean.is_finite()).then_some(self.mean)
    }

    /// How far Student's interval reaches on each side of the mean. It needs two numbers, and a `confidence` between 0 and 1.
    pub fn margin(&self, confidence: f64) -> Option<f64> {
        if self.count < 2 || !(confidence > 0.0 && confidence < 1.0) {
            return None;
        }
        let count = self.count as f64;
        let variance = self.squares / (count - 1.0);
        let margin = student_quantile(confidence, count - 1.0) * (variance / count).sqrt();
        margin.is_finite().then_some(margin)
    }
}

impl FromIterator<f64> for Average {
    fn from_iter<I: IntoIterator<Item = f64>>(numbers: I) -> Self {
        let mut average = Self::default();
        numbers.into_iter().for_each(|number| average.add(number));
        average
    }
}

/// The `t` for which so much `confidence` lies between `-t` and `t`. For such a `t`, `t² / (t² + degrees)` follows a beta distribution.
fn student_quantile(confidence: f64, degrees: f64) -> f64 {
    let degrees = degrees.min(MOST_DEGREES);
    let (p, q) = (0.5, degrees / 2.0);
    let share = confidence.inv_inc_beta(p, q, p.ln_beta(q));
    (degrees * share / (1.0 - share)).sqrt()
}
