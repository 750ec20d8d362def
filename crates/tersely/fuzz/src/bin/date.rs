//! A column of dates, one on each line.
#![no_main]

use tersely::report::{Date, DateOrder, DateSurvey};

libfuzzer_sys::fuzz_target!(|column: &str| {
    let mut survey = DateSurvey::new();
    column.lines().for_each(|cell| survey.add(cell));
    let Ok(reader) = survey.reader(None) else { return };
    for date in column.lines().filter_map(|cell| reader.date(cell)) {
        assert_eq!(Date::parse(&date.to_string(), DateOrder::MonthFirst), Some(date));
    }
});
