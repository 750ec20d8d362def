//! Cross-validation on the known documents, which gives a correction and shows the likely slips.

use foldhash::HashSet;
use rayon::prelude::*;
use tersely_corpus::document_frequencies;
use tersely_numerics::{Rows, argmax};

use super::Pin;
use super::blend::{Blend, Trial, tame};
use super::correction::Correction;
use super::lesson::Lesson;
use super::linear::{Classifier, Features, embedding_of};
use super::teacher::Taught;
use crate::trainer::Tick;
use crate::{DocId, Error, Model};

pub(super) const FOLDS: usize = 4;
/// Fewer held-out documents could not calibrate anything, and more would only cost time.
const LEAST_TRIALS: usize = 20;
const MOST_TRIALS: usize = 3000;
/// A held-out document is disputed if another topic is likelier than not, and this many times as likely as its own.
const DISPUTING_ODDS: f32 = 5.0;

impl Lesson<'_> {
    /// Fits around `pins`, and corrects the result. The pins that are `testable` must be a fair sample, and unknown to the
    /// rest and the start. If they are too few, the blend of an `earlier` correction stays.
    pub(crate) fn learn(
        &self,
        pins: &[Pin],
        testable: &[Pin],
        earlier: Option<&Correction>,
        tick: Tick<'_>,
    ) -> Result<Taught, Error> {
        let model = self.fit(pins, tick)?;
        let classes = classes_of(pins, self.topics);
        let folds = folds_of(pins, testable, self.topics);
        let (ids, trials) = self.trials(&model, pins, &folds, &classes, tick)?;

        let (mut blend, mut disputed) = (earlier.map(Correction::blend), Vec::new());
        if !trials.is_empty() {
            let some: Vec<Trial> =
                trials.iter().step_by(trials.len().div_ceil(MOST_TRIALS)).cloned().collect();
            let fitted = Blend::fit(&some, &classes).calibrated(&some, &classes);
            (blend, disputed) = (Some(fitted), disputes(&ids, &trials, fitted, &classes));
        }
        let mut correction = None;
        if let Some(blend) = blend {
            let classifier = self.classifier(pins, &classes)?;
            correction = Some(Correction { classifier, blend, classes, known: pins.len() });
        }
        let mut taught = Taught { model, correction, disputed: Vec::new() };
        disputed.extend(self.still_disputed(&taught, pins));
        let mut listed = HashSet::default();
        disputed.retain(|&(id, _)| listed.insert(id));
        taught.disputed = disputed;
        Ok(taught)
    }

    /// Fits around `pins`, and keeps a `correction` whose documents are no longer at hand.
    pub(super) fn learn_keeping(
        &self,
        pins: &[Pin],
        correction: &Correction,
        tick: Tick<'_>,
    ) -> Result<Taught, Error> {
        let mut correction = correction.clone();
        correction.classes.resize(self.topics, None);
        let model = self.fit(pins, tick)?;
        let mut taught = Taught { model, correction: Some(correction), disputed: Vec::new() };
        taught.disputed = self.still_disputed(&taught, pins);
        Ok(taught)
    }

    /// The known documents that the finished model puts elsewhere, each with that topic.
    fn still_disputed(&self, taught: &Taught, pins: &[Pin]) -> Vec<Pin> {
        let rows = match &taught.correction {
            Some(correction) => {
                correction.responsibilities(&taught.model, self.documents, self.embeddings)
            }
            None => taught.model.responsibilities(self.documents, self.embeddings),
        };
        let dispute = |&(id, known): &Pin| {
            let best = argmax(rows.row(id as usize));
            (best != known).then_some((id, best))
        };
        pins.iter().filter_map(dispute).collect()
    }

    /// The documents of all `folds`, and the trial of each. `model` is the fit around all `pins`.
    fn trials(
        &self,
        model: &Model,
        pins: &[Pin],
        folds: &[Vec<Pin>],
        classes: &[Option<usize>],
        tick: Tick<'_>,
    ) -> Result<(Vec<DocId>, Vec<Trial>), Error> {
        let others: Vec<Vec<Pin>> = folds.iter().map(|held_out| without(pins, held_out)).collect();
        let classifiers = others.par_iter().map(|others| self.classifier(others, classes));
        let classifiers: Vec<Classifier> = classifiers.collect::<Result<_, _>>()?;
        let weights = weights_of_topics(model, pins);

        let (mut ids, mut trials) = (Vec::new(), Vec::new());
        let mut features = Features::new();
        for ((held_out, others), classifier) in folds.iter().zip(&others).zip(&classifiers) {
            let posteriors =
                self.fit(others, tick)?.responsibilities(self.documents, self.embeddings);
            for &(id, topic) in held_out {
                let bag = self.documents.document(id);
                let mut logarithms = posteriors.row(id as usize).to_vec();
                tame(&mut logarithms, self.topics, bag);
                let mut scores = vec![0.0; Rows::stride_for(classifier.class_count())];
                classifier.read(bag, embedding_of(self.embeddings, id), &mut features);
                classifier.score(&features, &mut scores);
                ids.push(id);
                trials.push(Trial { logarithms, scores, topic, weight: weights[topic] });
            }
        }
        Ok((ids, trials))
    }

    fn classifier(&self, pins: &[Pin], classes: &[Option<usize>]) -> Result<Classifier, Error> {
        let frequencies = document_frequencies(self.documents)?;
        let examples: Vec<Pin> =
            pins.iter().filter_map(|&(id, topic)| Some((id, classes[topic]?))).collect();
        let count = classes.iter().flatten().count();
        Ok(Classifier::fit(self.documents, &frequencies, self.embeddings, &examples, count))
    }
}

fn counts_of(pins: &[Pin], topics: usize) -> Vec<usize> {
    let mut counts = vec![0; topics];
    pins.iter().for_each(|&(_, topic)| counts[topic] += 1);
    counts
}

/// A number for each topic that has a pin.
fn classes_of(pins: &[Pin], topics: usize) -> Vec<Option<usize>> {
    let mut numbers = 0..;
    let class = |count: usize| if count > 0 { numbers.next() } else { None };
    counts_of(pins, topics).into_iter().map(class).collect()
}

/// Deals the `testable` pins of each topic out in turn, so that no fold takes a topic's last. Too few give no folds.
fn folds_of(pins: &[Pin], testable: &[Pin], topics: usize) -> Vec<Vec<Pin>> {
    let counts = counts_of(pins, topics);
    let mut dealt: Vec<Pin> =
        testable.iter().copied().filter(|&(_, topic)| counts[topic] > 1).collect();
    if dealt.len() < LEAST_TRIALS {
        return Vec::new();
    }
    dealt.sort_by_key(|&(_, topic)| topic);
    (0..FOLDS).map(|fold| dealt.iter().copied().skip(fold).step_by(FOLDS).collect()).collect()
}

fn without(pins: &[Pin], held_out: &[Pin]) -> Vec<Pin> {
    let held_out: HashSet<&Pin> = held_out.iter().collect();
    pins.iter().filter(|pin| !held_out.contains(pin)).copied().collect()
}

/// The documents of each topic for each of its known ones. People label a few of every kind, however rare it is.
fn weights_of_topics(model: &Model, pins: &[Pin]) -> Vec<f32> {
    let weight = |(known, &size): (usize, &f32)| {
        let known = known.max(1) as f32;
        (size / known - (crate::Guidance::PIN_WEIGHT - 1.0)).max(1.0)
    };
    counts_of(pins, model.topic_count())
        .into_iter()
        .zip(model.document_counts())
        .map(weight)
        .collect()
}

/// The held-out documents that surely belong to another topic, each with that. The surest come first.
fn disputes(ids: &[DocId], trials: &[Trial], blend: Blend, classes: &[Option<usize>]) -> Vec<Pin> {
    let mut disputes = Vec::new();
    for (&id, trial) in ids.iter().zip(trials) {
        let row = blend.probabilities(trial, classes);
        let best = argmax(&row);
        let odds = row[best] / row[trial.topic];
        if row[best] > 0.5 && odds >= DISPUTING_ODDS {
            disputes.push((odds, (id, best)));
        }
    }
    disputes.sort_by(|(first, _), (second, _)| second.total_cmp(first));
    disputes.into_iter().map(|(_, dispute)| dispute).collect()
}
