//! Segments and trends.

use proptest::collection::vec;
use proptest::prelude::*;
use tersely_metrics::ndarray::{Array2, array};
use tersely_metrics::{Crosstab, Error, Trend, Window, benjamini_hochberg, fisher_exact};
use tersely_numerics::hash;

fn counted(rows: Array2<u32>) -> Crosstab {
    Crosstab::of_counts(rows.clone(), rows).unwrap()
}

/// The trend of a topic with these rows in each period, beside one that fills each period to a million.
fn trend_of(rows: &[u32]) -> Option<Trend> {
    let table = Array2::from_shape_fn((rows.len(), 2), |(period, topic)| {
        [rows[period], 1_000_000 - rows[period]][topic]
    });
    counted(table).trends(&Window::last(1, &vec![1; rows.len()]).unwrap(), 0.05).unwrap()[0]
}

#[test]
fn a_trend_must_be_both_clear_and_large() {
    assert_eq!(trend_of(&[40_000, 40_000, 50_001]), Some(Trend::Rising));
    assert_eq!(trend_of(&[40_000, 40_000, 31_999]), Some(Trend::Falling));
    for rows in [[40_000, 40_000, 49_000], [40_000, 40_000, 33_000], [1, 1, 4], [0, 0, 0]] {
        assert_eq!(trend_of(&rows), None, "{rows:?}");
    }
}

#[test]
fn a_topic_is_new_only_if_it_was_hardly_ever_seen() {
    assert_eq!(trend_of(&[0, 0, 100]), Some(Trend::New));
    assert_eq!(trend_of(&[4, 50, 100]), Some(Trend::New));
    assert_eq!(trend_of(&[6, 0, 100]), Some(Trend::Rising));
    assert_eq!(trend_of(&[100, 0, 0, 0, 0, 0, 0, 0, 100]), Some(Trend::Rising));
    assert_eq!(trend_of(&[50, 100]), Some(Trend::Rising));
}

#[test]
fn shares_are_tested_and_not_counts() {
    let table = counted(array![[100, 300], [100, 300], [1000, 3000]]);
    assert_eq!(table.trends(&Window::last(1, &[1; 3]).unwrap(), 0.05), Ok(vec![None; 2]));
}

#[test]
fn a_window_grows_until_it_has_rows() {
    let sides = |length, rows: &[u32]| {
        Window::last(length, rows).map(|window| [window.earlier(), window.recent()])
    };
    assert_eq!(sides(1, &[10; 60]), Some([39..57, 57..60]));
    assert_eq!(sides(1, &[50, 50, 0, 0, 0, 0, 0, 0, 50]), Some([0..8, 8..9]));
    assert_eq!(sides(1, &[50, 50, 1, 1, 1, 1, 1, 1, 50]), Some([1..8, 8..9]));
    assert_eq!(sides(4, &[10; 5]), Some([0..3, 3..5]));
    assert_eq!([sides(1, &[10]), sides(1, &[0, 10]), sides(1, &[])], [None, None, None]);
}

#[test]
fn chance_gives_few_findings_however_many_copies_there_are() {
    let has_finding = |run: u64| {
        let row = |text: u64| {
            let draw = |salt: u64, count: u64| (hash(run, 3 * text + salt) % count) as usize;
            let pasted = std::iter::repeat_n((text, draw(0, 4).min(draw(1, 4)), draw(2, 9) + 1), 5);
            // Topic 0 is a few texts that all say, in classes of very different sizes.
            pasted.chain([(9000 + text % 40, draw(0, 4).min(draw(1, 4)), 0)])
        };
        let table = Crosstab::of_rows(4, 10, (0..600).flat_map(row)).unwrap();
        table.segments().iter().any(|contrast| contrast.corrected <= 0.05)
    };
    assert!((0..100).filter(|&run| has_finding(run)).count() <= 8);
}

#[test]
fn a_table_that_does_not_fit_is_an_error() {
    assert_eq!(
        Crosstab::of_rows(2, 2, [(0, 0, 2)]),
        Err(Error::OutsideTable { class: 0, topic: 2 })
    );
    assert!(matches!(Crosstab::of_rows(usize::MAX, 2, []), Err(Error::Parameter { .. })));
    assert!(Crosstab::of_counts(array![[1, 2]], array![[1], [2]]).is_err());
    assert!(Crosstab::of_counts(array![[u32::MAX, 1]], array![[1, 1]]).is_err());
    let (table, window) = (counted(array![[1], [1]]), Window::last(1, &[1; 3]).unwrap());
    assert!(table.trends(&window, 0.05).is_err());
}

proptest! {
    #[test]
    fn without_copies_each_cell_gets_fishers_test_against_the_rest(cells in vec(1..60_u32, 12)) {
        let rows = Array2::from_shape_vec((3, 4), cells).unwrap();
        let p_value = |((class, topic), &own): ((usize, usize), &u32)| {
            let (in_class, in_topic) = (rows.row(class).sum(), rows.column(topic).sum());
            fisher_exact([[own, in_class - own], [in_topic - own, rows.sum() + own - in_class - in_topic]])
        };
        let expected = benjamini_hochberg(&rows.indexed_iter().map(p_value).collect::<Vec<_>>()).unwrap();
        for (contrast, expected) in counted(rows.clone()).segments().iter().zip(expected) {
            prop_assert!((contrast.corrected - expected).abs() < 1e-9);
        }
    }

    #[test]
    fn neither_the_order_nor_more_copies_make_a_finding(rows in vec((0..40_u64, 0..3_usize, 0..3_usize), 1..120)) {
        let table = Crosstab::of_rows(3, 3, rows.clone()).unwrap();
        prop_assert_eq!(&table, &Crosstab::of_rows(3, 3, rows.iter().copied().rev()).unwrap());
        prop_assert_eq!(table.rows().sum() as usize, rows.len());

        let pasted = Crosstab::of_rows(3, 4, rows.iter().copied().chain([(99, 0, 3); 500])).unwrap();
        prop_assert!(pasted.segments()[[0, 3]].p_value >= 1.0 / 41.0 - 1e-9);
    }
}
