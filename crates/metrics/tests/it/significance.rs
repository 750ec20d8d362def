//! Fisher's test, the correction for many tests, and the interval of a mean.

use approx::assert_relative_eq;
use proptest::collection::vec;
use proptest::prelude::*;
use tersely_metrics::{Average, benjamini_hochberg, fisher_exact};

// The expected values are from reference.py.

#[test]
fn p_values_equal_scipys() {
    let cases = [
        ([[8, 2], [1, 5]], 0.034965034965034975),
        ([[0, 5], [5, 0]], 0.007936507936507938),
        ([[3, 3], [3, 3]], 1.0),
        ([[1, 9], [11, 3]], 0.0027594561852200836),
        ([[86, 2094], [214, 10689]], 1.6248019939050484e-07),
        ([[0, 40], [3, 12000]], 1.0),
        ([[5200, 94800], [45000, 855000]], 0.006283253127485887),
        ([[300, 1900], [0, 10800]], 5.868057257557279e-240),
    ];
    for (table, expected) in cases {
        assert_relative_eq!(fisher_exact(table), expected, max_relative = 1e-8, epsilon = 0.0);
    }
    assert_eq!([[[0, 0], [0, 0]], [[u32::MAX, 0], [0, u32::MAX]]].map(fisher_exact), [1.0, 0.0]);

    let corrected = benjamini_hochberg(&[0.04, 0.001, 0.03, 0.9, 0.03, 0.2]).unwrap();
    assert_relative_eq!(
        corrected[..],
        [0.06, 0.006, 0.06, 0.9, 0.06, 0.24][..],
        max_relative = 1e-12
    );
    assert!([f64::NAN, -0.1, 1.1].iter().all(|&value| benjamini_hochberg(&[value]).is_err()));
}

#[test]
fn margins_equal_scipys() {
    let cases = [
        (2, [6.353102368087347, 3183.0988356583184]),
        (3, [2.4841377117503303, 57.730696701732704]),
        (10, [1.4776348711567195, 4.306975428410952]),
        (1000, [0.1240937013306351, 0.24702867786603128]),
        (300_000, [0.0071568322874154, 0.01420667723674755]),
    ];
    for (count, expected) in cases {
        let average: Average = (0..count).map(|item| f64::from(item % 7)).collect();
        let margins = [0.95, 0.9999].map(|confidence| average.margin(confidence).unwrap());
        assert_relative_eq!(margins[..], expected[..], max_relative = 1e-4);
    }
}

#[test]
fn a_mean_is_a_number_or_none() {
    let one: Average = [f64::NAN, 3.0, f64::INFINITY].into_iter().collect();
    assert_eq!((one.count(), one.mean(), one.margin(0.95)), (1, Some(3.0), None));
    let huge: Average = [f64::MAX, f64::MIN].into_iter().collect();
    assert_eq!([huge.mean(), huge.margin(0.95), Average::default().mean()], [None; 3]);
}

fn choose(all: u32, some: u32) -> f64 {
    (0..some).map(|taken| f64::from(all - taken) / f64::from(some - taken)).product()
}

proptest! {
    #[test]
    fn fishers_test_sums_the_tables_that_are_no_likelier([a, b, c, d] in [0..25_u32, 0..25, 0..25, 0..25]) {
        let column = a + c;
        let weight = |corner: u32| choose(a + b, corner) * choose(c + d, column - corner);
        let weights = (column.saturating_sub(c + d)..=column.min(a + b)).map(weight);
        let expected = weights.filter(|&other| other <= weight(a) * (1.0 + 1e-9)).sum::<f64>() / choose(a + b + c + d, column);
        for table in [[[a, b], [c, d]], [[d, c], [b, a]], [[a, c], [b, d]]] {
            assert_relative_eq!(fisher_exact(table), expected, max_relative = 1e-9, epsilon = 0.0);
        }
    }

    #[test]
    fn a_correction_keeps_the_order_and_lies_between_none_and_bonferronis(raw in vec(0.0..=1.0_f64, 0..30)) {
        let corrected = benjamini_hochberg(&raw).unwrap();
        for (at, &value) in corrected.iter().enumerate() {
            prop_assert!(raw[at] <= value && value <= (raw[at] * raw.len() as f64).min(1.0));
            prop_assert!((0..raw.len()).all(|other| raw[other] < raw[at] || corrected[other] >= value));
        }
    }

    #[test]
    fn an_interval_moves_and_stretches_with_its_numbers(numbers in vec(-9.0..9.0_f64, 2..40), scale in 0.1..50.0_f64) {
        let plain: Average = numbers.iter().copied().collect();
        let moved: Average = numbers.iter().rev().map(|number| 1e6 - scale * number).collect();
        assert_relative_eq!(moved.mean().unwrap(), 1e6 - scale * plain.mean().unwrap(), max_relative = 1e-12);
        assert_relative_eq!(moved.margin(0.9).unwrap(), scale * plain.margin(0.9).unwrap(), max_relative = 1e-6);
    }
}
