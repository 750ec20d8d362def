//! What a report is to show.

/// What a [`Report`](super::Report) must know before its first row.
///
/// ```
/// use tersely::Tersely;
/// use tersely::report::{Plan, Report, Row};
///
/// let texts = ["paper jam", "paper tray", "login failed", "login expired"];
/// let fit = Tersely::builder().topics(2).build()?.fit(&texts)?;
///
/// let mut plan = Plan::default();
/// plan.segments.push("shop".into());
/// let mut report = Report::planned(fit.model(), "Tickets in May", plan);
/// for (at, shop) in ["Leeds", "Leeds", "York", "Hull"].into_iter().enumerate() {
///     report.add(Row::new(texts[at], &fit.assignments()[at]).segments(&[shop]))?;
/// }
/// let table = report.analyze()?.segments().map(|table| table.rows.len());
/// assert_eq!(table, Some(3 * 2));
/// # Ok::<(), tersely::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// Whether the tables of trends are wanted even if no row turns out to have a date.
    pub has_dates: bool,
    /// The names of the columns by which rows are [segmented](super::Row::segments).
    pub segments: Vec<String>,
    /// The name of the [number](super::Row::number) of which each topic's mean is wanted.
    pub mean: Option<String>,
    /// Whether to leave out every text and piece of one. Names, keywords, segments and notes stay.
    pub no_texts: bool,
    /// Whether these are new rows, whose shares are to be compared with those that the model was fitted on.
    pub compare: bool,
    /// Where a reader finds all rows, such as the name of a file.
    pub assignments: Option<String>,
}
