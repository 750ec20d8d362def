//! How well topic features predict known classes.

use std::hash::Hash;

use foldhash::HashMap;
use ndarray::ArrayView2;
use rayon::prelude::*;

use crate::Error;
use crate::svm::{self, Row};

/// A classifier's scores on rows that it was not trained on.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Classification {
    /// The share of rows that got their own class.
    pub accuracy: f64,
    /// The mean of `2 TP / (2 TP + FP + FN)` over the classes that those rows have or got.
    pub macro_f1: f64,
}

/// A linear support vector machine, one class against the rest, like scikit-learn's `LinearSVC`.
///
/// For each class it minimises `(|w|² + b²) / 2 + c Σ max(0, 1 - y (w·x + b))²`, where `y` is 1
/// for that class's rows and -1 for the others. A row gets the class with the highest `w·x + b`.
/// Features have a row for each document, and are not scaled. The default has `c` 1 and seed 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LinearSvm {
    c: f64,
    seed: u64,
}

impl Default for LinearSvm {
    fn default() -> Self {
        Self { c: 1.0, seed: 0 }
    }
}

impl LinearSvm {
    /// A higher `c` fits the training rows more closely.
    ///
    /// # Errors
    /// Unless `c` is positive and finite.
    pub fn new(c: f64) -> Result<Self, Error> {
        if c > 0.0 && c.is_finite() {
            Ok(Self { c, ..Self::default() })
        } else {
            Err(Error::Parameter { name: "c", value: c, allowed: "positive and finite" })
        }
    }

    /// The seed that decides the folds.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Deals each class's rows evenly into folds, predicts each fold from the others, and scores
    /// all the predictions together.
    ///
    /// # Errors
    /// As [`train_and_test`](Self::train_and_test), or unless `folds` is from 2 to the number of
    /// rows.
    pub fn cross_validate(
        &self,
        features: ArrayView2<'_, f64>,
        classes: &[impl Hash + Eq],
        folds: usize,
    ) -> Result<Classification, Error> {
        let rows = labelled_rows(features, classes, &mut HashMap::default())?;
        check_classes(&rows)?;
        if !(2..=rows.len()).contains(&folds) {
            let allowed = "from 2 to the number of rows";
            return Err(Error::Parameter { name: "folds", value: folds as f64, allowed });
        }
        let mut order = tersely_numerics::permutation(rows.len(), self.seed);
        order.sort_by_key(|&row| rows[row as usize].class);
        let mut dealt: Vec<_> = order.into_iter().zip((0..folds).cycle()).collect();
        // Training reads the rows many times, which is quickest in their order in memory.
        dealt.sort_unstable();

        let mut outcomes = Vec::new();
        for fold in 0..folds {
            let part = |held_out| {
                let part = dealt.iter().filter(|row| (row.1 == fold) == held_out);
                part.map(|row| &rows[row.0 as usize]).collect::<Vec<_>>()
            };
            outcomes.extend(self.predict(&part(false), &part(true), features.ncols())?);
        }
        Ok(score(&outcomes))
    }

    /// Trains on one set of rows and scores on another. A test row of an unseen class is wrong.
    ///
    /// # Errors
    /// If a set is empty, the shapes disagree, a feature is not finite, there is only one class
    /// to train on, or the features or `c` are too large to fit with.
    pub fn train_and_test<C: Hash + Eq>(
        &self,
        train_features: ArrayView2<'_, f64>,
        train_classes: &[C],
        test_features: ArrayView2<'_, f64>,
        test_classes: &[C],
    ) -> Result<Classification, Error> {
        let columns = train_features.ncols();
        if columns != test_features.ncols() {
            return Err(Error::FeatureMismatch { train: columns, test: test_features.ncols() });
        }
        let mut numbers = HashMap::default();
        let train = labelled_rows(train_features, train_classes, &mut numbers)?;
        let test = labelled_rows(test_features, test_classes, &mut numbers)?;
        check_classes(&train)?;
        Ok(score(&self.predict(&Vec::from_iter(&train), &Vec::from_iter(&test), columns)?))
    }

    /// Each test row's own class and its predicted one.
    fn predict(
        &self,
        train: &[&Labelled],
        test: &[&Labelled],
        columns: usize,
    ) -> Result<Vec<(usize, usize)>, Error> {
        let mut classes: Vec<_> = train.iter().map(|row| row.class).collect();
        classes.sort_unstable();
        classes.dedup();
        let fit = |&class| {
            let sign = |row: &Labelled| if row.class == class { 1.0 } else { -1.0 };
            let rows: Vec<_> = train.iter().map(|row| (&row.features, sign(row))).collect();
            svm::fit(&rows, columns, self.c)
        };
        let planes = classes.par_iter().map(fit).collect::<Result<Vec<_>, _>>()?;
        let predict = |row: &&Labelled| {
            let values = planes.iter().map(|plane| row.features.dot(plane)).zip(&classes);
            let best = values.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or(Error::NoRows)?;
            Ok((row.class, *best.1))
        };
        test.par_iter().map(predict).collect()
    }
}

struct Labelled {
    features: Row,
    class: usize,
}

/// Numbers classes as they first appear, so that no result depends on a hash.
fn labelled_rows<'a, C: Hash + Eq>(
    features: ArrayView2<'_, f64>,
    classes: &'a [C],
    numbers: &mut HashMap<&'a C, usize>,
) -> Result<Vec<Labelled>, Error> {
    if classes.len() != features.nrows() {
        return Err(Error::LengthMismatch { classes: classes.len(), rows: features.nrows() });
    }
    if classes.is_empty() {
        return Err(Error::NoRows);
    }
    let label = |(features, class)| {
        let next = numbers.len();
        Labelled { features, class: *numbers.entry(class).or_insert(next) }
    };
    Ok(Row::all(features)?.into_iter().zip(classes).map(label).collect())
}

fn check_classes(rows: &[Labelled]) -> Result<(), Error> {
    rows.iter().any(|row| row.class != rows[0].class).then_some(()).ok_or(Error::OneClass)
}

fn score(outcomes: &[(usize, usize)]) -> Classification {
    let classes = outcomes.iter().map(|&(own, got)| own.max(got) + 1).max().unwrap_or(0);
    let (mut hits, mut mentions) = (vec![0.0; classes], vec![0.0; classes]);
    for &(own, got) in outcomes {
        hits[own] += f64::from(own == got);
        mentions[own] += 1.0;
        mentions[got] += 1.0;
    }
    let mentioned = hits.iter().zip(mentions).filter(|class| class.1 > 0.0);
    let f1: Vec<f64> = mentioned.map(|(hits, mentions)| 2.0 * hits / mentions).collect();
    Classification {
        accuracy: hits.iter().sum::<f64>() / outcomes.len() as f64,
        macro_f1: f1.iter().sum::<f64>() / f1.len() as f64,
    }
}
