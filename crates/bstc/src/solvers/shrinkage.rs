//! BSTC-P's two functions of an expected count.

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

/// Larger counts are raised by this, to where Stirling's series is exact to 1e-13.
const SHIFT: u8 = 8;
/// The Bernoulli numbers B₂ to B₁₀.
const BERNOULLI: [f64; 5] = [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0];

/// `g(a) = a · exp ψ(1 + a) / (1 + a)`: about `0.56 a` near zero, and `a − 0.5` when large.
#[inline]
pub(super) fn shrunk(a: f64) -> f64 {
    shrunk_and_cost(a).0
}

/// `g(a)`, and what the entry costs: `C(a) = ln(1 + a) − ln Γ(1 + a) + a ψ(1 + a) − a`.
///
/// They share most of their work, which a library's ψ and Γ would do three times over.
#[inline(always)]
pub(super) fn shrunk_and_cost(a: f64) -> (f64, f64) {
    if a < SMALL { by_taylor_series(a) } else { by_stirling_series(a) }
}

/// Both from their series around zero, summed by Horner's rule.
#[inline(always)]
fn by_taylor_series(a: f64) -> (f64, f64) {
    let mut digamma_series = 0.0;
    let mut cost_series = 0.0;
    for (n, zeta) in ZETA.iter().enumerate().rev() {
        let cost_coefficient = ((n + 1) as f64 * zeta - 1.0) / (n + 2) as f64;
        digamma_series = zeta - a * digamma_series;
        cost_series = cost_coefficient - a * cost_series;
    }
    let digamma = a * digamma_series - EULER;
    (a * digamma.exp() / (1.0 + a), a * a * cost_series)
}

/// Both from Stirling's series at `x = 1 + a + SHIFT`.
#[inline(always)]
fn by_stirling_series(a: f64) -> (f64, f64) {
    // Γ(x) / Γ(1 + a), and its derivative by the product rule.
    let mut rising = 1.0;
    let mut slope = 0.0;
    for i in 0..SHIFT {
        let factor = a + f64::from(i + 1);
        slope = slope * factor + rising;
        rising *= factor;
    }
    let x = a + f64::from(SHIFT + 1);
    let inverse = x.recip();

    // ψ(1 + a) − ln x. That logarithm is left out, as `exp` would only undo it.
    let digamma_series = bernoulli_series(inverse, |n| n);
    let digamma_less_log = -inverse * (0.5 + inverse * digamma_series) - slope / rising;
    // ln Γ(x) − (x − ½) ln x.
    let gamma_series = bernoulli_series(inverse, |n| n * (n - 1.0));
    let log_gamma_rest = 0.5 * std::f64::consts::TAU.ln() - x + inverse * gamma_series;
    // The logarithms that those two leave out of the cost, and its own ln(1 + a).
    let logs = (rising * (1.0 + a)).ln() - (f64::from(SHIFT) + 0.5) * x.ln();

    let shrunk = a * x * digamma_less_log.exp() / (1.0 + a);
    let cost = logs - log_gamma_rest + a * digamma_less_log - a;
    (shrunk, cost)
}

/// `Σ Bₙ · inverseⁿ⁻² / divisor(n)` over the even `n`, by Horner's rule.
#[inline(always)]
fn bernoulli_series(inverse: f64, divisor: impl Fn(f64) -> f64) -> f64 {
    let mut sum = 0.0;
    for (k, number) in BERNOULLI.iter().enumerate().rev() {
        let n = 2.0 * k as f64 + 2.0;
        sum = number / divisor(n) + sum * (inverse * inverse);
    }
    sum
}

#[cfg(test)]
mod tests {
    use special::Gamma;

    use super::*;

    fn cost(a: f64) -> f64 {
        shrunk_and_cost(a).1
    }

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

    proptest::proptest! {
        #[test]
        fn the_series_match_the_closed_forms(exponent in -4.0..6.0f64) {
            let a = 10f64.powf(exponent);
            let digamma = (1.0 + a).digamma();
            let plain = a.ln_1p() - Gamma::ln_gamma(1.0 + a).0 + a * digamma - a;
            proptest::prop_assert!((shrunk(a) - a * digamma.exp() / (1.0 + a)).abs() < 1e-12 * a);
            proptest::prop_assert!((cost(a) - plain).abs() < 1e-12 * (1.0 + a));
        }
    }
}
