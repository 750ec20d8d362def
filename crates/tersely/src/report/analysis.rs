//! All that is worked out once the rows are in.

use std::cmp::Reverse;

use rayon::prelude::*;
use tersely_metrics::Trend;

use super::builder::Report;
use super::comparison::Comparison;
use super::examples::typical_first;
use super::sample::Text;
use super::segments::Segmentation;
use super::time::Timeline;
use crate::base::Error;
use crate::text::{Analyzer, require_analyzer};
use crate::topics::{Group, Profile, Topic};

/// That of the interval around a mean.
const CONFIDENCE: f64 = 0.95;
/// A topic is diluted if more than one in so many of its rows is off-topic.
const ROWS_PER_OFF_TOPIC_ROW: u64 = 4;
/// The texts that a table cites for a topic.
const CITED: usize = 3;

/// What a [`Report`] shows: its [findings](Self::findings), its tables and its [page](Self::to_html).
///
/// Every share is of the rows that have a topic, without those of dropped topics.
#[derive(Debug)]
pub struct Analysis<'a> {
    pub(super) report: &'a Report<'a>,
    /// The rows that have a topic.
    pub(super) placed: u64,
    /// The topics that were not dropped, the largest first. A topic is its place among the model's.
    pub(super) by_size: Vec<usize>,
    /// For each topic.
    pub(super) profiles: Vec<Profile>,
    pub(super) texts: Vec<Vec<&'a Text>>,
    pub(super) cited: Vec<String>,
    pub(super) timeline: Option<Timeline>,
    pub(super) segmentations: Vec<Segmentation<'a>>,
    pub(super) comparison: Option<Comparison>,
}

/// A group, with the rows and the number of its topics.
pub(super) struct SizedGroup<'a> {
    pub(super) group: &'a Group,
    pub(super) size: u64,
    pub(super) topics: usize,
}

impl Report<'_> {
    /// Works out what the rows so far show.
    ///
    /// # Errors
    /// If the model has an analyzer of your own, the texts cannot be read into words, or there are 2³² rows to test.
    pub fn analyze(&self) -> Result<Analysis<'_>, Error> {
        self.analysis(None)
    }

    /// The same for a model with an analyzer of your own, which it needs to find typical texts.
    ///
    /// # Errors
    /// If the model has another analyzer, the texts cannot be read into words, or there are 2³² rows to test.
    pub fn analyze_with(&self, analyzer: &Analyzer<'_>) -> Result<Analysis<'_>, Error> {
        self.analysis(Some(analyzer))
    }

    fn analysis(&self, analyzer: Option<&Analyzer<'_>>) -> Result<Analysis<'_>, Error> {
        let model = self.model;
        let topics = model.topics();
        let mut by_size: Vec<usize> =
            (0..topics.len()).filter(|&topic| !topics[topic].is_dropped()).collect();
        by_size.sort_by_key(|&topic| Reverse(self.sizes[topic]));

        let profiles = Profile::all(model.engine.word_weights().view());
        let texts = self.texts_of_topics(&profiles, analyzer)?;
        let cite = |texts: &Vec<&Text>| {
            texts
                .iter()
                .take(CITED)
                .map(|text| text.excerpt.as_str())
                .collect::<Vec<_>>()
                .join(" | ")
        };
        let segmentations = (0..self.plan.segments.len()).map(|column| self.segmentation(column));
        Ok(Analysis {
            report: self,
            placed: self.sizes.iter().sum(),
            by_size,
            profiles,
            cited: texts.iter().map(cite).collect(),
            texts,
            timeline: Timeline::new(&self.ledger, topics.len())?,
            segmentations: segmentations.collect::<Result<_, _>>()?,
            comparison: if self.plan.compare { Comparison::new(self)? } else { None },
        })
    }

    fn texts_of_topics(
        &self,
        profiles: &[Profile],
        analyzer: Option<&Analyzer<'_>>,
    ) -> Result<Vec<Vec<&Text>>, Error> {
        if self.plan.no_texts {
            return Ok(vec![Vec::new(); profiles.len()]);
        }
        let needed = self.model.lexicon.rules.saved().analyzer.as_deref();
        require_analyzer(needed, analyzer.map(Analyzer::name))?;
        let topics = self.samples.par_iter().zip(profiles);
        topics
            .map(|(sample, profile)| typical_first(self.model, sample, profile, analyzer))
            .collect()
    }

    /// The page. It needs no network, and its policy forbids any request.
    ///
    /// # Errors
    /// If the model has an analyzer of your own, or the texts cannot be read into words.
    pub fn to_html(&self) -> Result<String, Error> {
        Ok(self.analyze()?.to_html())
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn topic(&self, topic: usize) -> &'a Topic {
        &self.report.model.topics()[topic]
    }

    pub(super) fn has_dates(&self) -> bool {
        self.report.plan.has_dates || self.timeline.is_some()
    }

    pub(super) fn trend(&self, topic: usize) -> Option<Trend> {
        self.timeline.as_ref()?.trends[topic]
    }

    /// The mean of a topic, and the two ends of its interval.
    pub(super) fn mean(&self, topic: usize) -> [Option<f64>; 3] {
        let average = &self.report.averages[topic];
        let interval = average.mean().zip(average.margin(CONFIDENCE));
        [
            average.mean(),
            interval.map(|(mean, margin)| mean - margin),
            interval.map(|(mean, margin)| mean + margin),
        ]
    }

    /// How many times as common a topic is with a value of a column as in all rows.
    pub(super) fn lift(
        &self,
        column: &Segmentation<'_>,
        value: usize,
        topic: usize,
    ) -> Option<f64> {
        let share = f64::from(column.rows[[value, topic]]) / column.totals[value] as f64;
        let usual = self.report.sizes[topic] as f64 / self.placed as f64;
        (usual > 0.0).then(|| share / usual)
    }

    /// Whether that passes its test. Off-topic rows count in the lift, which must not contradict it.
    pub(super) fn is_significant(
        &self,
        column: &Segmentation<'_>,
        value: usize,
        topic: usize,
    ) -> bool {
        let contrast = column.contrasts[[value, topic]];
        let agrees = |lift: f64| (lift > 1.0) == (contrast.ratio > 1.0);
        contrast.corrected <= column.level && self.lift(column, value, topic).is_some_and(agrees)
    }

    /// Whether so many of a topic's rows fit nothing that its figures say little about it.
    pub(super) fn is_diluted(&self, topic: usize) -> bool {
        ROWS_PER_OFF_TOPIC_ROW * self.report.off_topic[topic] > self.report.sizes[topic]
    }

    /// The groups that have topics which were not dropped, the largest first.
    pub(super) fn sized_groups(&self) -> Vec<SizedGroup<'a>> {
        let taxonomy = self.report.model.taxonomy();
        let mut groups: Vec<_> = taxonomy
            .groups()
            .iter()
            .map(|group| SizedGroup { group, size: 0, topics: 0 })
            .collect();
        for &topic in &self.by_size {
            if let Some(at) = self.topic(topic).group().and_then(|id| taxonomy.index_of_group(id)) {
                groups[at].size += self.report.sizes[topic];
                groups[at].topics += 1;
            }
        }
        groups.retain(|group| group.topics > 0);
        groups.sort_by_key(|group| Reverse(group.size));
        groups
    }
}
