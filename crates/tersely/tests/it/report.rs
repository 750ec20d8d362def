//! What the report reads, and how large it gets.

use tersely::report::{Date, DateOrder, Report, Row};
use tersely::{Error, TopicId};

use crate::common::{fit, planted};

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
