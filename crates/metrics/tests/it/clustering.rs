//! ACC, NMI, ARI and purity.

use approx::assert_abs_diff_eq;
use proptest::collection::vec;
use proptest::prelude::*;
use tersely_metrics::{Contingency, Error, Mean};

fn scores(table: &Contingency) -> [f64; 5] {
    let nmi = [Mean::Geometric, Mean::Arithmetic].map(|mean| table.nmi(mean));
    [table.accuracy().unwrap(), nmi[0], nmi[1], table.ari(), table.purity()]
}

#[test]
fn scores_equal_scikit_learns() {
    let classes = [0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2];
    let table = Contingency::new(classes, [3, 3, 3, 1, 1, 1, 0, 0, 0, 2, 2, 3].map(Some)).unwrap();
    // From reference.py.
    let expected =
        [0.5833333333333334, 0.47273632702566204, 0.469592419541264, 0.1841779975278121, 0.75];
    assert_abs_diff_eq!(scores(&table)[..], expected[..], epsilon = 1e-12);
}

#[test]
fn a_constant_side_carries_no_information() {
    let nmi = |changed| {
        let topics = (0..1000).map(|row| Some(row == changed));
        Contingency::new([7; 1000], topics).unwrap().nmi(Mean::Geometric)
    };
    assert_eq!((nmi(5), nmi(-1)), (0.0, 1.0));
}

#[test]
fn rows_without_a_topic_are_wrong_but_form_a_group() {
    let table = Contingency::new([0, 0, 1, 1], [Some(5), Some(5), None, None]).unwrap();
    assert_eq!(scores(&table), [0.5, 1.0, 1.0, 1.0, 0.5]);
    assert_eq!(Contingency::new([0], [None::<u8>]).unwrap().accuracy(), Ok(0.0));
}

#[test]
fn unusable_input_is_an_error() {
    assert_eq!(Contingency::new([0; 0], [Some(0); 0]).unwrap_err(), Error::NoRows);
    let uneven = Contingency::new([0; 4], [Some(0); 2]).unwrap_err();
    assert_eq!(uneven, Error::LengthMismatch { classes: 4, rows: 2 });
    let ids = Contingency::new(0..20_000, (0..20_000).map(Some)).unwrap();
    assert_eq!(ids.accuracy(), Err(Error::TooManyGroups { topics: 20_000, classes: 20_000 }));
}

proptest! {
    #[test]
    fn renaming_and_reordering_change_nothing(
        rows in vec((0..5u8, proptest::option::of(0..6u8)), 1..60),
    ) {
        let plain = Contingency::new(rows.iter().map(|row| row.0), rows.iter().map(|row| row.1));
        let renamed = Contingency::new(
            rows.iter().rev().map(|row| format!("class {}", 9 - row.0)),
            rows.iter().rev().map(|row| row.1.map(|topic| topic * 5 % 7)),
        );
        assert_abs_diff_eq!(scores(&plain?)[..], scores(&renamed?)[..], epsilon = 1e-12);
    }

    #[test]
    fn accuracy_is_the_best_of_all_maps(rows in vec((0..6usize, 0..3usize), 1..40)) {
        let maps = (0..216).map(|n| [n % 6, n / 6 % 6, n / 36]);
        let one_to_one = maps.filter(|[a, b, c]| a != b && b != c && a != c);
        let matched = |map: [usize; 3]| rows.iter().filter(|row| map[row.1] == row.0).count();
        let best = one_to_one.map(matched).max().unwrap();
        let table = Contingency::new(rows.iter().map(|row| row.0), rows.iter().map(|row| Some(row.1)));
        prop_assert_eq!(table?.accuracy()?, best as f64 / rows.len() as f64);
    }
}
