//! BSTC-P's two functions of an expected count.

use special::Gamma;

/// Most counts are below this, where a short series is exact to 1e-14 and far faster.
const SMALL: f64 = 0.02;
const EULER: f64 = 0.577_215_664_901_532_9;
/// ζ(2) to ζ(8).
const ZETA: [f64; 7] = [
    1.644_934_066_848_226_4,
    1.202_056_903_159_594_3,
    1.082_323_233_711_138_2,
    1.036_927_755_143_37,
    1.017_343_061_984_449,
    1.008_349_277_381_922_8,
    1.004_077_356_197_944_4,
];

/// `g(a)`: about `0.56 a` near zero, and `a − 0.5` when large.
#[inline]
pub(super) fn shrunk(a: f64) -> f64 {
    a * digamma_of_one_plus(a).exp() / (1.0 + a)
}

/// `C(a)`: what an entry costs.
#[inline]
pub(super) fn cost(a: f64) -> f64 {
    if a < SMALL {
        let term = |(n, zeta): (usize, &f64)| ((n + 1) as f64 * zeta - 1.0) / (n + 2) as f64;
        return a * a * ZETA.iter().enumerate().map(term).rfold(0.0, |sum, term| term - a * sum);
    }
    a.ln_1p() - Gamma::ln_gamma(1.0 + a).0 + a * digamma_of_one_plus(a) - a
}

#[inline]
fn digamma_of_one_plus(a: f64) -> f64 {
    if a < SMALL {
        a * ZETA.iter().rfold(0.0, |sum, zeta| zeta - a * sum) - EULER
    } else {
        (1.0 + a).digamma()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_values_hold() {
        let pairs = [
            (shrunk(1.0), 0.76310256),
            (cost(1.0), 0.11593152),
            (shrunk(10.0), 9.54905703),
            (cost(10.0), 0.81100859),
        ];
        assert!(
            pairs.iter().all(|(actual, expected)| (actual - expected).abs() < 1e-8),
            "{pairs:?}"
        );
    }

    #[test]
    fn the_series_meet_the_closed_forms() {
        let below = SMALL.next_down();
        assert!(
            (shrunk(below) - shrunk(SMALL)).abs() < 1e-12
                && (cost(below) - cost(SMALL)).abs() < 1e-12
        );
    }
}
