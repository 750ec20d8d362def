//! A report of rows that another engine has counted.

use super::analysis::Analysis;
use super::builder::Report;
use super::count::Count;
use super::plan::Plan;
use crate::base::Error;
use crate::model::Model;

/// Trends and segments from counts, such as those of a database's `GROUP BY`.
///
/// ```
/// use tersely::report::{Count, Counted, Plan};
/// use tersely::{Tersely, TopicId};
///
/// let model = Tersely::builder().topics(2).build()?.fit(&["paper jam", "login failed"])?.into_model();
/// let mut plan = Plan::default();
/// plan.segments.push("shop".into());
/// let mut counted = Counted::new(&model, plan);
/// for (shop, topic, rows) in [("Leeds", 0, 900), ("Leeds", 1, 100), ("York", 0, 500), ("York", 1, 500)] {
///     counted.add(Count::new(TopicId(topic), rows, rows).segments(&[Some(shop)]))?;
/// }
/// assert!(counted.analyze()?.findings().iter().any(|finding| finding.text.contains("York")));
/// # Ok::<(), tersely::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Counted<'a>(Report<'a>);

impl<'a> Counted<'a> {
    /// Of the `plan`, only the dates and the segments apply.
    pub fn new(model: &'a Model, plan: Plan) -> Self {
        let plan = Plan {
            has_dates: plan.has_dates,
            segments: plan.segments,
            no_texts: true,
            ..Plan::default()
        };
        Self(Report::planned(model, "counts", plan))
    }

    /// Adds some rows.
    ///
    /// # Errors
    /// If the model does not have their topic, or there are 2³² rows in all.
    pub fn add(&mut self, count: Count<'_>) -> Result<(), Error> {
        let report = &mut self.0;
        let topic = report.model.taxonomy.require(count.topic)?;
        let (rows, texts) = (u64::from(count.rows), count.texts.min(count.rows));
        if u32::try_from(report.rows + rows).is_err() {
            let value = (report.rows + rows) as f64;
            return Err(Error::Parameter {
                name: "the number of rows",
                value,
                allowed: "below 2³²",
            });
        }
        report.rows += rows;
        if report.model.topics()[topic].is_dropped() {
            report.left_out.dropped.count += rows;
        } else if rows > 0 {
            let off_topic = if count.is_off_topic { rows } else { 0 };
            report.sizes[topic] += rows;
            report.off_topic[topic] += off_topic;
            report.left_out.off_topic.count += off_topic;
            report.ledger.add_count(&Count { texts, ..count }, topic);
        }
        Ok(())
    }

    /// Works out what the counts so far show.
    ///
    /// # Errors
    /// If the counts are too large to test.
    pub fn analyze(&self) -> Result<Analysis<'_>, Error> {
        self.0.analyze()
    }
}
