//! Reading dates, and never a wrong one.

use jiff::civil;
use proptest::prelude::*;
use pure_rust_locales::{Locale, locale_match};
use tersely::report::{Date, DateError, DateOrder, DateSurvey, Report, Row};

use crate::common::{BASE, fit};

fn surveyed(cells: &[impl AsRef<str>]) -> DateSurvey {
    let mut survey = DateSurvey::new();
    cells.iter().for_each(|cell| survey.add(cell.as_ref()));
    survey
}

fn day_first(text: &str) -> Option<String> {
    Date::parse(text, DateOrder::DayFirst).map(|date| date.to_string())
}

fn order(cells: &[&str]) -> Result<DateOrder, DateError> {
    surveyed(cells).order()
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
    assert!(matches!(order(&["25/04/01", "25/05/01"]), Err(DateError::Ambiguous { .. })));
    assert!(order(&["2025-04-01", "9999-12-31", "0001-01-01T00:00:00"]).is_ok());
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
fn names_and_periods_give_their_day() {
    let cases = [
        (
            "2025-05-03",
            "3 maj 2025|3 мая 2025 г.|3 de mayo de 2025|3 MAYIS 2025|٣ مايو ٢٠٢٥|3 Μαΐου 2025|2025. május 3.",
        ),
        ("2025-11-03", "3 marraskuuta 2025|3. marraskuuta 2025 klo 9.30"),
        (
            "2025-10-15",
            "15 października 2025|09:30 Oct 15 2025|15/Oct/2025:09:30:00 +0200|15 ต.ค. 2025",
        ),
        (
            "2025-01-15",
            "15 Ocak 2025|15 de gener de 2025|2025年1月15日(水) 9時30分|2025. 1. 15. 오전 9:30",
        ),
        (
            "2025-04-01",
            "2025Q2|Q2 2025|2025-Q2|2Q25|April 2025|2025-04|2025M04|1er avril 2025 à 9h30",
        ),
        ("2025-01-27", "2025-W05|2025W05|2025-W05-1|week 5, 2025|KW 5 2025"),
        (
            "2025-06-17",
            "mar 17/06/2025|Tue Jun 17 2025 09:30:00 GMT+0200 (Central European Summer Time)",
        ),
        (
            "2025-06-17",
            "2025-06-17 09:30:00 UTC|2025/06/17 9:30:00 AM GMT+1|20250617T093000Z|June 17, 2025 at 9 pm",
        ),
    ];
    let of_programs = "2025-04-23 09:30:00 PKT|2025-04-23 09:30 MESZ|2025-04-23 09:30:00 US/Eastern|\
        Wed Apr 23 09:30:00 CET 2025|Wed Apr 23 2025 09:30:00 GMT+0900 (日本標準時)|2025/04/23 9:30:00 午前 GMT+9|\
        Apr 23, 2025 @ 09:30:00.000|23-APR-25 09.30.00.000000 AM|2025-04-23-09.30.00.000000|2025-04-23Z|\
        2025-04-23+02:00|23/04/2025 09:30:00 (UTC+02:00)|2025年4月23日（水）|25年4月23日|23.04.2025 г., 15:30:00 ч.|\
        2025-04-23 15 h 30 min 00 s|23 avr. 2025|23 thg 4, 2025|23APR2025:09:30:00";
    for (day, spellings) in cases.into_iter().chain([("2025-04-23", of_programs)]) {
        for text in spellings.split('|') {
            assert_eq!(day_first(text).as_deref(), Some(day), "{text}");
        }
    }
}

#[test]
fn a_cell_with_a_part_that_is_not_understood_is_no_date() {
    let cells = "3 Smarch 2025|3 marc2 2025|3 Septe 2025|order 3 of 2025|3 de 2025|2025Q5|2025-W54|FY2025 Q2|T2 2025|\
        Mon 17/06/2025|1/2/2025/7|3-5 May 2025|3 May 2025 25:61|$3.4.25|3 listopada 2025|April 23 at 10|09:30 Smart 3 2025";
    for text in cells.split('|') {
        assert_eq!(day_first(text), None, "{text}");
    }
}

#[test]
fn a_given_order_counts_the_dates_that_contradict_it() {
    let survey = surveyed(&["13/04/2025", "03/04/2025", "04/13/2025", "05/04/2025", "04/04/2025"]);
    let reader = survey.reader(Some(DateOrder::DayFirst)).unwrap();
    let warning = reader.warning().unwrap();
    assert!(
        warning.contains("month first: 1, from row 3") && warning.ends_with("day first: 2"),
        "{warning}"
    );
    assert_eq!(reader.date("04/13/2025"), None);
    assert_eq!(surveyed(&["13/04/2025", "03/04/2025"]).reader(None).unwrap().warning(), None);
}

#[test]
fn a_placeholder_stays_off_the_axis_unless_others_are_near() {
    let fit = fit(2, &BASE);
    let page = |dates: [&str; 3]| {
        let mut report = Report::new(fit.model(), "dated");
        for (date, assignment) in dates.into_iter().zip(fit.assignments()) {
            report
                .add(Row::new("paper", assignment).date(Date::parse(date, DateOrder::DayFirst)))
                .unwrap();
        }
        (report.to_html().unwrap(), report.warnings())
    };
    for placeholder in ["1900-01-01", "1970-01-01", "2099-12-31"] {
        let (html, warnings) = page(["2025-04-01", "2025-04-20", placeholder]);
        assert!(
            html.contains(r#""first":"2025-04-01","last":"2025-04-20""#)
                && html.contains(&warnings[0])
        );
        assert!(warnings[0].contains(placeholder) && warnings[0].ends_with("1, from row 3"));
    }
    let (html, warnings) = page(["1970-01-20", "1970-01-09", "1970-01-01"]);
    assert!(html.contains(r#""first":"1970-01-01""#) && warnings.is_empty());
}

const SPELLINGS: &str = "%F|%FT%TZ|%F %T%.3f +02:00|%Y/%-m/%-d %-I:%M %p|%Y%m%d|%Y%m%d%H%M%S|%-d %b %Y|%B %-dth, %Y|%d-%b-%y|\
    %a, %d %b %Y %T GMT|%A %-d %B %Y|%a %b %e %T %Y|%Y年%-m月%-d日|%d/%m/%Y|%-d.%-m.%y %R|%a %d/%m/%Y|%G-W%V-%u";
const LOCALES: &str = "af_ZA ar_EG ar_SY bg_BG bn_BD ca_ES cs_CZ da_DK de_DE el_GR en_GB es_ES et_EE fa_IR fi_FI fil_PH fr_FR \
    he_IL hi_IN hr_HR hu_HU id_ID it_IT ja_JP ko_KR lt_LT lv_LV mr_IN nb_NO nl_NL pl_PL pt_PT ro_RO ru_RU sk_SK sl_SI \
    sv_SE sw_KE ta_IN th_TH tr_TR uk_UA ur_PK zh_CN";

fn days() -> impl Strategy<Value = civil::Date> {
    (0..25_000_i64).prop_map(|days| civil::date(1999, 1, 1) + jiff::Span::new().days(days))
}

proptest! {
    #[test]
    fn every_spelling_reads_back(day in days(), hour in 0..24_i8, minute in 0..60_i8) {
        let moment = day.at(hour, minute, 7, 0);
        let seconds = jiff::tz::Offset::UTC.to_timestamp(moment).unwrap().as_second();
        let numbers = [seconds.to_string(), (seconds / 86_400 + 25_569).to_string()];
        for text in SPELLINGS.split('|').map(|format| moment.strftime(format).to_string()).chain(numbers) {
            prop_assert_eq!(day_first(&text), Some(day.to_string()), "{}", text);
        }
        let quarter = (day.month() + 2) / 3;
        let first = civil::date(day.year(), 3 * quarter - 2, 1);
        prop_assert_eq!(day_first(&format!("{}Q{quarter}", day.year())), Some(first.to_string()));
    }

    #[test]
    fn a_column_reads_back_in_every_language(first in days(), locale in prop::sample::select(Vec::from_iter(LOCALES.split(' ')))) {
        let locale: Locale = locale.parse().unwrap();
        let days: Vec<civil::Date> = first.series(jiff::Span::new().months(1)).take(12).collect();
        for months in [locale_match!(locale => LC_TIME::MON), locale_match!(locale => LC_TIME::ABMON)] {
            let spelt = |day: &civil::Date| {
                let weekday = locale_match!(locale => LC_TIME::DAY)[day.weekday().to_sunday_zero_offset() as usize];
                format!("{weekday}, {} {} {}", day.day(), months[day.month() as usize - 1], day.year())
            };
            let cells: Vec<String> = days.iter().map(spelt).collect();
            let reader = surveyed(&cells).reader(Some(DateOrder::DayFirst)).unwrap();
            for (cell, day) in cells.iter().zip(&days) {
                prop_assert_eq!(reader.date(cell), Date::new(day.year(), day.month(), day.day()), "{}", cell);
            }
        }
    }

    #[test]
    fn an_unknown_month_is_refused(day in 1..29, name in "(mar|jun|ma|sep)?[a-z]{0,3}zq[a-z]{0,3}") {
        prop_assert_eq!(day_first(&format!("{day} {name} 2025")), None);
    }

    #[test]
    fn no_cell_makes_the_date_reader_panic(cell in "(\\PC|[0-9]{1,9}|[-/.: ]|mar){0,12}") {
        let date = Date::parse(&cell, DateOrder::YearFirst);
        prop_assert_eq!(date.and_then(|date| Date::parse(&date.to_string(), DateOrder::MonthFirst)), date);
    }
}
