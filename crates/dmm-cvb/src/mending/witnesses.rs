//! Showing that no topic is empty, without labelling every text.

use rayon::prelude::*;
use tersely_numerics::{Rows, argmax};

use super::LEAST_TEXTS;
use crate::{Documents, Embeddings, Fit};

/// The texts that are tried for each topic.
const WITNESSES: usize = 16;

/// Whether a few of the texts that `fit` has in each topic show that its model needs no [filling](super::Mending::fill).
pub(crate) fn is_surely_filled(
    fit: &Fit,
    documents: &dyn Documents,
    embeddings: Option<&Embeddings>,
) -> bool {
    let model = fit.model();
    let mut members = vec![Vec::new(); model.topic_count()];
    for (text, topic) in fit.largest_shares().into_iter().enumerate() {
        members[topic].push(text);
    }
    let scratch = || (model.reader(documents, embeddings), Rows::zeros(1, model.topic_count()));
    let checks = members.par_iter().enumerate().map_init(scratch, |(read, row), (topic, texts)| {
        let is_labelled_so = |&&text: &&usize| {
            read(text, row.row_mut(0));
            argmax(row.row(0)) == topic
        };
        let witnesses = texts.iter().step_by((texts.len() / WITNESSES).max(1));
        witnesses.filter(is_labelled_so).nth(LEAST_TEXTS - 1).is_some()
    });
    checks.all(|is_filled| is_filled)
}

#[cfg(test)]
#[test]
fn a_topic_needs_three_texts_that_the_model_labels_so() {
    for (texts, is_filled) in [(LEAST_TEXTS - 1, false), (LEAST_TEXTS, true)] {
        let start: Vec<usize> = (0..9).map(|text| usize::from(text < texts)).collect();
        let mut corpus = crate::Corpus::new();
        start.iter().for_each(|&topic| corpus.push(&mut [topic as u32; 4]).unwrap());
        let dmm = crate::Dmm::builder(2).build().unwrap();
        let fit = dmm.trainer(&corpus).start(&start).fit().unwrap();
        assert_eq!(is_surely_filled(&fit, &corpus, None), is_filled);

        let mut all_of_the_first = crate::Corpus::new();
        start.iter().for_each(|_| all_of_the_first.push(&mut [0; 4]).unwrap());
        assert!(!is_surely_filled(&fit, &all_of_the_first, None));
    }
}
