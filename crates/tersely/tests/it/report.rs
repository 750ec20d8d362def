//! What the report reads, and how large it gets.

use proptest::prelude::*;
use tersely::report::{Date, DateError, DateOrder, DateSurvey, Report, Row};
use tersely::{Error, TopicId};

use crate::common::{fit, planted};

fn order(cells: &[&str]) -> Result<DateOrder, DateError> {
    let mut survey = DateSurvey::new();
    cells.iter().for_each(|cell| survey.add(cell));
    survey.order()
}

#[test]
fn usual_spellings_of_a_date_agree() {
    let spellings = "2025-04-03|2025-04-03T23:30:00-07:00|2025/4/3 9:05|20250403|3 Apr 2025|April 3rd, 2025|03-Apr-25|3. April 2025|\
        2025年4月3日|Thu Apr 03 09:30:00 +0000 2025|1743672600|1743672600000|45750.5|3/4/2025 9:30 PM|03.04.25";
    for text in spellings.split('|') {
        assert_eq!(
            Date::parse(text, DateOrder::DayFirst).map(|date| date.to_string()).as_deref(),
            Some("2025-04-03"),
            "{text}"
        );
    }
    assert!(
        ["", "soon", "2025-02-30", "17"]
            .iter()
            .all(|text| Date::parse(text, DateOrder::DayFirst).is_none())
    );
}

#[test]
fn the_order_of_day_and_month_is_never_guessed() {
    assert!(matches!(
        order(&["01/01/2025", "03/04/2025"]),
        Err(DateError::Ambiguous { row: 2, .. })
    ));
    assert_eq!(order(&["03/04/2025", "", "04/13/2025"]), Ok(DateOrder::MonthFirst));
    assert!(matches!(order(&["26/01/05", "26/06/28"]), Err(DateError::Ambiguous { row: 1, .. })));
    assert_eq!(order(&["05/01/26", "28/06/26"]), Ok(DateOrder::DayFirst));
    assert_eq!(
        Date::parse("25-Jan-06", DateOrder::YearFirst),
        Date::parse("6 Jan 2025", DateOrder::YearFirst)
    );
    assert_eq!(order(&["03/04/2025", "13/04/2025"]), Ok(DateOrder::DayFirst));
    assert!(matches!(order(&["13/04/2025", "04/13/2025"]), Err(DateError::Mixed { .. })));
    assert!(matches!(
        order(&["red", "blue", "2025-04-03"]),
        Err(DateError::NotDates { row: 1, .. })
    ));
}

#[test]
fn a_page_of_long_escaped_texts_stays_small() {
    let fit = fit(30, &planted(900, 30));
    let mut report = Report::new(fit.model(), "many");
    for (row, assignment) in fit.assignments().iter().cycle().take(40_000).enumerate() {
        let date = Date::parse(&(20_000 + row).to_string(), DateOrder::DayFirst);
        let (text, class) = (format!("{row} {}", "<".repeat(400)), row.to_string());
        report.add(Row::new(&text, assignment).class(&*class).date(date)).unwrap();
    }
    assert!(report.to_html().unwrap().len() < 5_000_000);
}

#[test]
fn a_row_of_a_topic_that_is_gone_is_refused() {
    let fit = fit(2, &planted(100, 2));
    let mut model = fit.model().clone();
    model.merge(&[TopicId(0), TopicId(1)]).unwrap();
    let stale = fit.assignments().iter().find(|row| row.topic() == Some(TopicId(1))).unwrap();
    let added = Report::new(&model, "").add(Row::new("", stale));
    assert!(matches!(added, Err(Error::UnknownTopic { id: TopicId(1) })));
}

proptest! {
    #[test]
    fn no_cell_makes_the_date_reader_panic(cell in "(\\PC|[0-9]{1,9}|[-/.: ]|mar){0,12}") {
        let date = Date::parse(&cell, DateOrder::YearFirst);
        prop_assert_eq!(date.and_then(|date| Date::parse(&date.to_string(), DateOrder::MonthFirst)), date);
    }
}
