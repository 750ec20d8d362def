//! The first sheet: the findings, a chart, and how to read the rest.

use rust_xlsxwriter::{Chart, ChartType, Format, FormatAlign, Url, Worksheet, XlsxError};
use tersely::Cell;
use tersely::report::{Analysis, Finding, FindingKind, Table, excerpt};

use super::{SEGMENTS_SHEET, TRENDS_SHEET};
use crate::output::TOPICS_SHEET;

const SHEET: &str = "Summary";
const CHARTED: usize = 15;
/// The width of the sentences' column, and the characters that surely fit on one of its lines.
const WIDTH: u8 = 100;
const CHARACTERS_PER_LINE: usize = 95;
const LINE_POINTS: f64 = 15.0;
const TITLE_POINTS: u8 = 16;
const CHART_PIXELS: (u32, u32) = (700, 400);
const ROW_PIXELS: u32 = 20;
const CHART_COLOUR: u32 = 0x26_59_B8;
const GUIDE: [&str; 3] = [
    "A share is of the rows that have a topic: of all, of a period's or of a segment's. A lift of 2 is twice the topic's usual share.",
    "A trend or a significant difference has passed a test that allows for the number of comparisons and for copies of one text. No trend rests on a partial period.",
    "Low and high are the ends of a mean's 95% interval. A program grouped the texts, so some rows will be in the wrong topic.",
];

/// Writes from the top down.
struct Summary<'a> {
    sheet: &'a mut Worksheet,
    row: u32,
}

/// `notes` are those of the workbook itself.
pub(super) fn write(
    sheet: &mut Worksheet,
    title: &str,
    analysis: &Analysis<'_>,
    notes: Vec<String>,
) -> Result<(), XlsxError> {
    sheet.set_name(SHEET)?.set_screen_gridlines(false).set_print_fit_to_pages(1, 0);
    sheet.set_column_width(0, WIDTH)?.set_column_width(1, 13)?;
    let large = Format::new().set_bold().set_font_size(TITLE_POINTS);
    sheet.write_string_with_format(0, 0, format!("Topics in {}", excerpt(title)), &large)?;
    let mut summary = Summary { sheet, row: 1 };

    let (topics, groups) = (analysis.topics(), analysis.groups());
    for findings in analysis.findings().chunk_by(|first, second| first.kind == second.kind) {
        summary.heading(findings[0].kind.heading())?;
        for finding in findings {
            summary.link(finding, &topics)?;
            summary.sentence(&finding.text)?;
        }
    }
    if groups.rows.is_empty() {
        summary.chart("The largest topics, by their rows", &topics)?;
    } else {
        summary.chart("The largest groups, by their rows", &groups)?;
    }
    summary.heading("Notes")?;
    let notes = notes.into_iter().chain(GUIDE.map(str::to_owned)).chain(analysis.notes());
    notes.into_iter().try_for_each(|note| summary.sentence(&note))
}

impl Summary<'_> {
    fn heading(&mut self, text: &str) -> Result<(), XlsxError> {
        self.sheet.write_string_with_format(self.row + 1, 0, text, &Format::new().set_bold())?;
        self.row += 2;
        Ok(())
    }

    fn sentence(&mut self, text: &str) -> Result<(), XlsxError> {
        let lines = text.chars().count().div_ceil(CHARACTERS_PER_LINE);
        let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top);
        self.sheet.set_row_height(self.row, LINE_POINTS * lines as f64)?;
        self.sheet.write_string_with_format(self.row, 0, text, &wrapped)?;
        self.row += 1;
        Ok(())
    }

    /// Beside the next sentence, the way to its evidence.
    fn link(&mut self, finding: &Finding, topics: &Table<'_>) -> Result<(), XlsxError> {
        let is_its_row =
            |row: &Vec<Cell<'_>>| finding.topic.is_some_and(|id| row.contains(&Cell::Topic(id)));
        let (sheet, row) = match finding.kind {
            FindingKind::SetAside => return Ok(()),
            FindingKind::Trend => (TRENDS_SHEET, 1),
            FindingKind::Segment => (SEGMENTS_SHEET, 1),
            // Rows count from 1, and the first is the header.
            _ => (TOPICS_SHEET, topics.rows.iter().position(is_its_row).map_or(1, |at| at + 2)),
        };
        let link = Url::new(format!("internal:{sheet}!A{row}")).set_text(sheet);
        let format = Format::new().set_hyperlink().set_align(FormatAlign::Top);
        self.sheet.write_url_with_format(self.row, 1, link, &format).map(drop)
    }

    /// A chart of the first rows of `table`, and below it their figures, where no sorting of another sheet can change them.
    fn chart(&mut self, title: &str, table: &Table<'_>) -> Result<(), XlsxError> {
        let column = |wanted: &str| table.columns.iter().position(|&(name, _)| name == wanted);
        let Some((name, size)) =
            column("name").zip(column("size")).filter(|_| !table.rows.is_empty())
        else {
            return Ok(());
        };
        self.heading(title)?;
        let place = self.row;
        self.row += CHART_PIXELS.1 / ROW_PIXELS + 1;
        let first = self.row;
        for row in table.rows.iter().take(CHARTED) {
            let Cell::Count(rows) = row[size] else { continue };
            self.sheet.write_string(self.row, 0, excerpt(&row[name].to_string()))?;
            self.sheet.write_number(self.row, 1, rows as f64)?;
            self.row += 1;
        }

        let mut chart = Chart::new(ChartType::Bar);
        let series = chart.add_series().set_gap(50);
        series.set_categories((SHEET, first, 0, self.row - 1, 0)).set_values((
            SHEET,
            first,
            1,
            self.row - 1,
            1,
        ));
        series.set_format(rust_xlsxwriter::ChartSolidFill::new().set_color(CHART_COLOUR));
        chart.y_axis().set_reverse();
        chart.legend().set_hidden();
        chart.set_width(CHART_PIXELS.0).set_height(CHART_PIXELS.1).set_alt_text(title);
        self.sheet.insert_chart(place, 0, &chart).map(drop)
    }
}
