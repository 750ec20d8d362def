//! Periods, trends, segments and means, as a report's tables and sentences give them.

use jiff::ToSpan;
use jiff::civil::{self, date};
use tersely::report::{Count, Counted, Date, FindingKind, Plan, Report, Row, Table};
use tersely::{Analyzer, Batch, Fit, Tersely, TopicId};

use crate::common::{BASE, fit};

/// A row of the first or the second topic.
#[derive(Clone, Default)]
struct Given {
    is_second: bool,
    day: Option<civil::Date>,
    shop: String,
    rating: Option<f64>,
    /// Otherwise each has a text of its own.
    is_copy: bool,
}

fn report<'a>(fit: &'a Fit, plan: Plan, rows: &[Given]) -> Report<'a> {
    let mut report = Report::planned(fit.model(), "planted", plan);
    for (at, given) in rows.iter().enumerate() {
        let id = TopicId(given.is_second.into());
        let assignment = fit.assignments().iter().find(|row| row.topic() == Some(id)).unwrap();
        let text = if given.is_copy { "pasted".into() } else { format!("text {at}") };
        let day = given.day.and_then(|day| Date::new(day.year(), day.month(), day.day()));
        report
            .add(
                Row::new(&text, assignment).date(day).segments(&[&given.shop]).number(given.rating),
            )
            .unwrap();
    }
    report
}

/// Ten rows on each day, of which two are of the second topic.
fn on(days: impl IntoIterator<Item = civil::Date>) -> Vec<Given> {
    let of_day = |day| {
        (0..10).map(move |row| Given { is_second: row < 2, day: Some(day), ..Given::default() })
    };
    days.into_iter().flat_map(of_day).collect()
}

fn daily(first: civil::Date, last: civil::Date) -> impl Iterator<Item = civil::Date> {
    first.series(1.day()).take_while(move |&day| day <= last)
}

/// Whole weeks.
fn half_year() -> Vec<Given> {
    on(daily(date(2026, 1, 5), date(2026, 6, 28)))
}

fn more_of_second(day: civil::Date, count: usize, is_copy: bool) -> Vec<Given> {
    vec![Given { is_second: true, day: Some(day), is_copy, ..Given::default() }; count]
}

fn column(table: &Table<'_>, wanted: &str) -> Vec<String> {
    let at = table.columns.iter().position(|&(name, _)| name == wanted).unwrap();
    table.rows.iter().map(|row| row[at].to_string()).collect()
}

/// Each period, with a star if it is partial; and the trend of the second topic.
fn over_time(rows: &[Given]) -> (Vec<String>, String) {
    let fit = fit(2, &BASE);
    let report = report(&fit, Plan::default(), rows);
    let analysis = report.analyze().unwrap();
    let table = analysis.trends().unwrap();
    let periods = column(&table, "period")
        .into_iter()
        .zip(column(&table, "partial"))
        .take(table.rows.len() / 2);
    let periods =
        periods.map(|(period, partial)| if partial == "true" { period + "*" } else { period });
    (periods.collect(), column(&analysis.measures(), "trend").remove(1))
}

fn ends(rows: &[Given]) -> String {
    let periods = over_time(rows).0;
    format!("{} to {} in {}", periods[0], periods[periods.len() - 1], periods.len())
}

fn sentences(report: &Report<'_>, kind: FindingKind) -> Vec<String> {
    let findings = report.analyze().unwrap().findings();
    let rest = |text: &str| text.split_once("” ").map_or(text, |(_, rest)| rest).to_owned();
    findings
        .iter()
        .filter(|finding| finding.kind == kind)
        .map(|finding| rest(&finding.text))
        .collect()
}

#[test]
fn periods_suit_the_bulk_of_the_dates() {
    assert_eq!(ends(&half_year()), "2026-01-05 to 2026-06-22 in 25");
    for far in [date(2016, 3, 1), date(2025, 10, 1), date(2026, 9, 1), date(2062, 3, 1)] {
        assert_eq!(
            ends(&[half_year(), more_of_second(far, 1, false)].concat()),
            ends(&half_year())
        );
    }
    let later_batch = [half_year(), more_of_second(date(2026, 9, 6), 60, false)].concat();
    assert_eq!(ends(&later_batch), "2026-01-05 to 2026-08-31 in 35");

    let every = |step: jiff::Span, count| {
        on(date(2025, 1, 1).series(step).take(count).flat_map(|day| [day; 9]))
    };
    assert_eq!(ends(&every(1.month(), 3)), "2025-01-01 to 2025-03-01 in 3");
    assert_eq!(ends(&every(3.months(), 4)), "2025-01-01 to 2025-10-01 in 4");
    assert_eq!(ends(&every(1.day(), 20)), "2025-01-01 to 2025-01-20 in 20");
    let sparse: Vec<Given> =
        on(daily(date(2026, 1, 1), date(2026, 6, 30))).into_iter().step_by(5).collect();
    assert_eq!(ends(&sparse), "2026-01-01 to 2026-06-01 in 6");
}

#[test]
fn a_period_is_partial_if_more_than_a_usual_pause_is_missing() {
    let cut = daily(date(2026, 1, 8), date(2026, 6, 24));
    assert_eq!(ends(&on(cut)), "2026-01-05* to 2026-06-22* in 25");
    let weekdays = daily(date(2026, 1, 5), date(2026, 6, 26))
        .filter(|day| day.weekday().to_monday_one_offset() < 6);
    assert_eq!(ends(&on(weekdays)), "2026-01-05 to 2026-06-22 in 25");
}

#[test]
fn no_trend_rests_on_copies_or_on_a_partial_period() {
    let with =
        |day, is_copy| over_time(&[half_year(), more_of_second(day, 200, is_copy)].concat()).1;
    assert_eq!(with(date(2026, 6, 10), false), "rising");
    assert_eq!(with(date(2026, 6, 10), true), "");
    assert_eq!(with(date(2026, 6, 29), false), "");
}

#[test]
fn a_trend_is_told_with_its_figures() {
    let fit = fit(2, &BASE);
    let rows = [half_year(), more_of_second(date(2026, 6, 10), 120, false)].concat();
    assert_eq!(
        sentences(&report(&fit, Plan::default(), &rows), FindingKind::Trend),
        [
            "rose to 44.0% in the 4 weeks to 28 Jun 2026 (176 rows), from 20.0% in the 21 weeks before.",
            "fell to 56.0% in the 4 weeks to 28 Jun 2026 (224 rows), from 80.0% in the 21 weeks before.",
        ]
    );
}

#[test]
fn a_trend_that_comes_with_another_mix_of_segments_says_so() {
    let fit = fit(2, &BASE);
    let last_sentence = |shop: &str| {
        let more = more_of_second(date(2026, 6, 10), 120, false).into_iter();
        let rows: Vec<_> =
            more.map(|row| Given { shop: shop.into(), ..row }).chain(half_year()).collect();
        let mut plan = Plan::default();
        plan.segments.push("shop".into());
        sentences(&report(&fit, plan, &rows), FindingKind::Trend).pop().unwrap()
    };
    assert!(last_sentence("Hull").ends_with("of all, which may explain some of this."));
    assert!(last_sentence("").starts_with("fell to"));
}

#[test]
fn segments_and_means_are_told_with_their_figures() {
    let row = |at: usize| {
        let (shop, is_second) = if at < 300 { (" 10", at < 30) } else { ("9", at < 360) };
        Given {
            is_second,
            shop: shop.into(),
            rating: Some((at % 2 + usize::from(is_second)) as f64),
            ..Given::default()
        }
    };
    let mut plan = Plan::default();
    (plan.segments, plan.mean) = (vec!["shop".into()], Some("rating".into()));
    let fit = fit(2, &BASE);
    let report = report(&fit, plan, &(0..400).map(row).collect::<Vec<_>>());
    let analysis = report.analyze().unwrap();

    let lines = |table: Table<'_>| -> Vec<String> {
        table
            .rows
            .iter()
            .map(|row| row.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
            .collect()
    };
    assert_eq!(
        lines(analysis.segments().unwrap())[..2],
        ["shop,9,0,40,0.4000,0.516,true", "shop,9,1,60,0.6000,2.667,true"]
    );
    assert_eq!(lines(analysis.measures()), ["0.500,0.444,0.556", "1.500,1.395,1.605"]);
    assert_eq!(
        sentences(&report, FindingKind::Segment)[0],
        "is 2.7 times as common where shop is “9”: 60.0% (60 rows), against 22.5% overall."
    );
    assert_eq!(
        sentences(&report, FindingKind::Mean)[0],
        "has a high mean rating: 1.50 (90 rows), against 0.73 overall."
    );
}

#[test]
fn a_tiny_mean_and_an_untested_period_are_told() {
    let fit = fit(2, &BASE);
    let mut rows = [half_year(), more_of_second(date(2026, 6, 29), 7, false)].concat();
    rows.iter_mut().for_each(|row| row.rating = Some(if row.is_second { 0.004 } else { 0.002 }));
    let mut plan = Plan::default();
    plan.mean = Some("x".into());
    let report = report(&fit, plan, &rows);
    assert_eq!(column(&report.analyze().unwrap().measures(), "mean"), ["0.00200", "0.00400"]);
    assert!(sentences(&report, FindingKind::Mean)[0].starts_with("has a high mean x: 0.0040 "));
    assert!(sentences(&report, FindingKind::Trend)[1].starts_with("This leaves out 7 later rows"));
}

#[test]
fn a_segment_that_only_lacks_a_topic_is_told() {
    let fit = fit(8, &crate::common::planted(1600, 8));
    let mut plan = Plan::default();
    plan.segments.push("shop".into());
    let mut report = Report::planned(fit.model(), "", plan);
    for (at, assignment) in fit.assignments().iter().enumerate() {
        let shop = if at < 160 && assignment.topic() != Some(TopicId(0)) { "Hull" } else { "York" };
        report.add(Row::new(&at.to_string(), assignment).segments(&[shop])).unwrap();
    }
    assert!(
        sentences(&report, FindingKind::Segment)
            .concat()
            .contains("is less common where shop is “Hull”: 0% (0 rows)")
    );
}

#[test]
fn counts_from_elsewhere_give_the_same_tables() {
    let fit = fit(2, &BASE);
    let rows = [half_year(), more_of_second(date(2026, 6, 10), 120, false)].concat();
    let mut counted = Counted::new(fit.model(), Plan::default());
    for alike in rows
        .chunk_by(|first, second| (first.day, first.is_second) == (second.day, second.is_second))
    {
        let (day, count) = (alike[0].day.unwrap(), alike.len() as u32);
        let count = Count::new(TopicId(alike[0].is_second.into()), count, count);
        counted.add(count.date(Date::new(day.year(), day.month(), day.day()))).unwrap();
    }
    let report = report(&fit, Plan::default(), &rows);
    let (theirs, ours) = (counted.analyze().unwrap(), report.analyze().unwrap());
    assert_eq!((theirs.trends(), theirs.findings()), (ours.trends(), ours.findings()));
}

#[test]
fn a_column_of_many_values_is_cut_to_its_commonest() {
    let row = |at: usize| Given {
        shop: format!("s{}", if at < 100_000 { at } else { 99_999 }),
        ..Given::default()
    };
    let mut plan = Plan::default();
    plan.segments.push("user".into());
    let fit = fit(2, &BASE);
    let report = report(&fit, plan, &(0..100_005).map(row).collect::<Vec<_>>());
    let analysis = report.analyze().unwrap();
    let values = column(&analysis.segments().unwrap(), "value");
    assert_eq!((values.len(), &*values[0]), (400, "s99999"));
    assert_eq!(
        report.warnings(),
        ["the column \"user\" has 100,000 values, and only its 200 commonest are shown"]
    );
}

#[test]
fn new_rows_are_compared_with_the_fit() {
    let fit = fit(2, &crate::common::planted(600, 2));
    let changes = |second: usize, is_copy: bool| {
        let mut plan = Plan::default();
        plan.compare = true;
        let row = |at: usize| Given {
            is_second: at >= 100,
            is_copy: is_copy && at >= 200,
            ..Given::default()
        };
        let report = report(&fit, plan, &(0..100 + second).map(row).collect::<Vec<_>>());
        column(&report.analyze().unwrap().topics(), "change")
    };
    assert_eq!(changes(400, false), ["rising", "falling"]);
    assert_eq!([changes(100, false), changes(400, true)], [["", ""]; 2]);
}

#[test]
fn counts_need_no_analyzer() {
    let at_spaces = |text: &str, emit: &mut dyn FnMut(&str)| text.split(' ').for_each(emit);
    let analyzer = Analyzer::custom("spaces", &at_spaces);
    let settings = Tersely::builder().topics(2).build().unwrap();
    let fit = settings.fit_batch(&Batch::texts(&BASE).analyzer(&analyzer)).unwrap();
    let mut counted = Counted::new(fit.model(), Plan::default());
    counted.add(Count::new(TopicId(1), 7, 7)).unwrap();
    assert!(counted.analyze().is_ok());
}
