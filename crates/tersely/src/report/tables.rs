//! An analysis as tables.

use tersely_metrics::Trend;

use super::analysis::{Analysis, SizedGroup};
use crate::output::ColumnKind::{Count, Measure, Score, Share, Text, Topic, Truth, Words};
use crate::output::{Cell, ColumnKind};

/// A table of an [`Analysis`]. Later versions may add columns at its end.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Table<'a> {
    /// The name of each column, and what its cells hold.
    pub columns: Vec<(&'static str, ColumnKind)>,
    /// Each has a cell for each column.
    pub rows: Vec<Vec<Cell<'a>>>,
}

impl<'a> Table<'a> {
    /// Adds a column, with a cell for each of `items`, which stand for the rows.
    fn add<T>(
        &mut self,
        name: &'static str,
        kind: ColumnKind,
        items: &[T],
        cell: impl Fn(&T) -> Cell<'a>,
    ) {
        self.columns.push((name, kind));
        self.rows.resize_with(items.len(), Vec::new);
        for (row, item) in self.rows.iter_mut().zip(items) {
            row.push(cell(item));
        }
    }
}

impl Analysis<'_> {
    /// With dates: `topic`, `period`, `rows`, `share` and `partial`, for each topic and period.
    ///
    /// A period is named by its first day, and a share is of the period's rows.
    pub fn trends(&self) -> Option<Table<'_>> {
        let columns = vec![
            ("topic", Topic),
            ("period", Text),
            ("rows", Count),
            ("share", Share),
            ("partial", Truth),
        ];
        let mut rows = Vec::new();
        for topic in self.kept() {
            let Some(timeline) = &self.timeline else { break };
            for (period, &count) in timeline.periods.iter().zip(timeline.rows.column(topic)) {
                rows.push(vec![
                    Cell::Topic(self.topic(topic).id()),
                    Cell::Text(&period.key),
                    Cell::Count(count.into()),
                    share(count.into(), period.rows),
                    Cell::Truth(period.is_partial),
                ]);
            }
        }
        self.has_dates().then_some(Table { columns, rows })
    }

    /// With segments: `column`, `value`, `topic`, `rows`, `share`, `lift` and `significant`, for each value and topic.
    ///
    /// A share is of the value's rows, and the lift is how many times the topic's share of all rows that is.
    pub fn segments(&self) -> Option<Table<'_>> {
        let columns = vec![
            ("column", Text),
            ("value", Text),
            ("topic", Topic),
            ("rows", Count),
            ("share", Share),
            ("lift", Score),
            ("significant", Truth),
        ];
        let mut rows = Vec::new();
        for column in &self.segmentations {
            for (value, text) in column.values.iter().enumerate() {
                for topic in self.kept() {
                    let count = column.rows[[value, topic]].into();
                    rows.push(vec![
                        Cell::Text(column.name),
                        Cell::Text(text),
                        Cell::Topic(self.topic(topic).id()),
                        Cell::Count(count),
                        share(count, column.totals[value]),
                        score(self.lift(column, value, topic)),
                        Cell::Truth(self.is_significant(column, value, topic)),
                    ]);
                }
            }
        }
        (!self.segmentations.is_empty()).then_some(Table { columns, rows })
    }

    /// For each topic of the model, in its order: with dates its `trend`, and with a mean its `mean`, `low` and `high`.
    ///
    /// The last two are the ends of Student's 95% interval.
    pub fn measures(&self) -> Table<'_> {
        let topics: Vec<usize> = (0..self.report.sizes.len()).collect();
        let mut table = Table { columns: Vec::new(), rows: vec![Vec::new(); topics.len()] };
        self.add_measures(&mut table, &topics);
        table
    }

    /// The topics that were not dropped, the largest first: their names and groups, their `size` and `share` in these rows, their
    /// [measures](Self::measures), any `off_topic` rows, `fit_share` and `change` since the fit, their keywords and their examples.
    pub fn topics(&self) -> Table<'_> {
        let (report, topics) = (self.report, &self.by_size[..]);
        let group = |topic: usize| {
            self.topic(topic).group().and_then(|id| report.model.taxonomy().group(id))
        };
        let mut table = Table::default();
        table.add("topic", Topic, topics, |&topic| Cell::Topic(self.topic(topic).id()));
        table.add("name", Text, topics, |&topic| Cell::Text(self.topic(topic).name()));
        table.add("group", Count, topics, |&topic| {
            group(topic).map_or(Cell::Empty, |group| Cell::Count(group.id().0.into()))
        });
        table.add("group_name", Text, topics, |&topic| {
            group(topic).map_or(Cell::Empty, |group| Cell::Text(group.name()))
        });
        table.add("size", Count, topics, |&topic| Cell::Count(report.sizes[topic]));
        table.add("share", Share, topics, |&topic| share(report.sizes[topic], self.placed));
        self.add_measures(&mut table, topics);
        if let Some(fit) = &self.comparison {
            table.add("off_topic", Count, topics, |&topic| Cell::Count(report.off_topic[topic]));
            table.add("fit_share", Share, topics, |&topic| share(fit.sizes[topic], fit.rows));
            table.add("change", Text, topics, |&topic| trend(fit.changes[topic]));
        }
        table.add("keywords", Words, topics, |&topic| Cell::Words(self.topic(topic).keywords()));
        if !report.plan.no_texts {
            table.add("examples", Text, topics, |&topic| Cell::Text(&self.cited[topic]));
        }
        table
    }

    /// The groups, the largest first: `group`, `name`, `size` and `share` in these rows, and the number of their `topics`.
    pub fn groups(&self) -> Table<'_> {
        let groups: &[SizedGroup<'_>] = &self.sized_groups();
        let mut table = Table::default();
        table.add("group", Count, groups, |sized| Cell::Count(sized.group.id().0.into()));
        table.add("name", Text, groups, |sized| Cell::Text(sized.group.name()));
        table.add("size", Count, groups, |sized| Cell::Count(sized.size));
        table.add("share", Share, groups, |sized| share(sized.size, self.placed));
        table.add("topics", Count, groups, |sized| Cell::Count(sized.topics as u64));
        table
    }

    fn add_measures(&self, table: &mut Table<'_>, topics: &[usize]) {
        if self.has_dates() {
            table.add("trend", Text, topics, |&topic| trend(self.trend(topic)));
        }
        if self.report.plan.mean.is_some() {
            for (at, name) in ["mean", "low", "high"].into_iter().enumerate() {
                table.add(name, Measure, topics, |&topic| {
                    self.mean(topic)[at].map_or(Cell::Empty, Cell::Measure)
                });
            }
        }
    }

    /// The topics that were not dropped, in the model's order.
    fn kept(&self) -> impl Iterator<Item = usize> {
        (0..self.report.sizes.len()).filter(|&topic| !self.topic(topic).is_dropped())
    }
}

fn share(part: u64, whole: u64) -> Cell<'static> {
    if whole == 0 { Cell::Empty } else { Cell::Share((part as f64 / whole as f64) as f32) }
}

fn score(value: Option<f64>) -> Cell<'static> {
    value.map_or(Cell::Empty, Cell::Score)
}

fn trend(trend: Option<Trend>) -> Cell<'static> {
    trend.map_or(Cell::Empty, |trend| Cell::Text(trend.as_str()))
}
