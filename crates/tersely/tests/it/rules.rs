//! The rules that hold for any rows, any method and any sequence of changes.

use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use tersely::{Batch, Fit, Method, Model, Status, Tersely, Topic, TopicId};

use crate::common::{BASE, fit, planted, reopened};

/// Rows as they come: blank, only stop words, copies, other scripts, and a few that can be learned from.
fn messy_rows() -> impl Strategy<Value = Vec<String>> {
    let row = prop_oneof![
        4 => "((paper|toner|jam|login|reset|locked|parcel|late) ){1,6}",
        1 => "( |\t|\n|the|of|!){0,4}",
        1 => "\\PC{0,12}",
        1 => Just("printer paper jam".to_owned()),
    ];
    let with_base = |rows: Vec<String>| [rows, BASE.map(String::from).to_vec()].concat();
    vec(row, 0..50).prop_map(with_base).prop_shuffle()
}

fn fit_by(method: &str, rows: &[String], batch_size: usize) -> Fit {
    let method: Method = method.parse().unwrap();
    let tersely = Tersely::builder().topics(3).method(method).build().unwrap();
    let mut trainer = tersely.trainer();
    for batch in rows.chunks(batch_size) {
        trainer.add(&Batch::texts(batch)).unwrap();
    }
    trainer.fit().unwrap()
}

#[derive(Debug, Clone)]
enum Change {
    Rename(Index, String),
    Merge(Index, Index),
    /// Learn from rows of this many themes, which may be more than the model knows.
    Update(u64),
    Reopen,
}

fn changes() -> impl Strategy<Value = Vec<Change>> {
    let change = prop_oneof![
        (any::<Index>(), "[A-Z][a-z]{1,6}").prop_map(|(topic, name)| Change::Rename(topic, name)),
        any::<(Index, Index)>().prop_map(|(kept, gone)| Change::Merge(kept, gone)),
        (1..8u64).prop_map(Change::Update),
        Just(Change::Reopen),
    ];
    vec(change, 1..8)
}

/// What a user who keeps notes expects of a model's ids.
struct Ledger {
    /// Each topic, with the name that it was given.
    live: BTreeMap<TopicId, Option<String>>,
    ever_used: BTreeSet<TopicId>,
}

impl Ledger {
    fn new(model: &Model) -> Self {
        let ever_used: BTreeSet<TopicId> = model.topics().iter().map(Topic::id).collect();
        Self { live: ever_used.iter().map(|&id| (id, None)).collect(), ever_used }
    }

    fn pick(&self, index: Index) -> TopicId {
        *self.live.keys().nth(index.index(self.live.len())).unwrap()
    }

    fn apply(&mut self, change: Change, model: &mut Model) {
        match change {
            Change::Rename(topic, name) => {
                let id = self.pick(topic);
                model.rename(id, &name).unwrap();
                self.live.insert(id, Some(name));
            }
            Change::Merge(kept, gone) => self.merge(self.pick(kept), self.pick(gone), model),
            Change::Update(themes) => {
                let update = model.update(&planted(60 * themes, themes)).unwrap();
                for &id in &update.summary().opened {
                    assert!(self.ever_used.insert(id), "{id} is given out twice");
                    self.live.insert(id, None);
                }
                *model = update.into_model();
            }
            Change::Reopen => *model = reopened(model),
        }
    }

    fn merge(&mut self, kept: TopicId, gone: TopicId, model: &mut Model) {
        let rows = planted(200, 8);
        let before = model.predict(&rows).unwrap();
        let outcome = model.merge(&[kept, gone]);
        assert_eq!(outcome.is_ok(), kept != gone);
        if kept == gone {
            return;
        }
        for (before, after) in before.iter().zip(model.predict(&rows).unwrap()) {
            let expected = before.topic().map(|id| if id == gone { kept } else { id });
            assert_eq!(after.topic(), expected);
        }
        let name_of_gone = self.live.remove(&gone).unwrap();
        let name = self.live[&kept].clone().or(name_of_gone);
        self.live.insert(kept, name);
    }

    fn check(&self, model: &Model) {
        let ids: Vec<TopicId> = model.topics().iter().map(Topic::id).collect();
        assert_eq!(ids, Vec::from_iter(self.live.keys().copied()));
        for (topic, name) in model.topics().iter().zip(self.live.values()) {
            assert!(name.as_ref().is_none_or(|name| name == topic.name()), "{name:?}: {topic:?}");
        }
    }
}

/// Each label is the topic with the largest probability.
fn check_probabilities(model: &Model) {
    let rows = planted(100, 8);
    let probabilities = model.probabilities(&Batch::texts(&rows)).unwrap();
    for (label, row) in model.predict(&rows).unwrap().iter().zip(probabilities.rows()) {
        let place = model.topics().iter().position(|topic| Some(topic.id()) == label.topic());
        let largest = row.iter().copied().fold(0.0, f32::max);
        assert!(place.is_none_or(|place| row[place] == largest), "{label:?}: {row}");
        assert!((row.sum() - 1.0).abs() < 1e-4);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn each_row_in_gives_one_row_out_however_it_is_batched(
        rows in messy_rows(),
        method in select(Method::NAMES),
        batch_size in 1..20usize,
    ) {
        let fit = fit_by(method, &rows, batch_size);
        prop_assert_eq!(fit.assignments().len(), rows.len());
        for (row, label) in rows.iter().zip(fit.assignments()) {
            prop_assert_eq!(label.topic().is_some(), label.status() == Status::Ok);
            prop_assert!(!row.trim().is_empty() || label.status() == Status::Empty);
            // A sparse model's topics may use none of a row's words.
            prop_assert!(!BASE.contains(&row.as_str()) || label.status() != Status::Empty);
            prop_assert!(fit.model().method().is_sparse() || label.status() != Status::Unknown);
        }
        let at_once = fit_by(method, &rows, rows.len());
        prop_assert_eq!(fit.assignments(), at_once.assignments());
    }

    #[test]
    fn predict_equals_fit_for_each_row_alone(rows in messy_rows(), method in select(Method::NAMES)) {
        let fit = fit_by(method, &rows, rows.len());
        prop_assert_eq!(fit.model().predict(&rows).unwrap(), fit.assignments());
        for (row, label) in rows.iter().zip(fit.assignments()) {
            prop_assert_eq!(&fit.model().predict(&[row]).unwrap()[0], label);
        }
    }

    #[test]
    fn saving_and_loading_change_nothing(
        rows in messy_rows(),
        others in messy_rows(),
        method in select(Method::NAMES),
    ) {
        let model = fit_by(method, &rows, rows.len()).into_model();
        let loaded = reopened(&model);
        prop_assert_eq!(&loaded, &model);
        prop_assert_eq!(loaded.to_bytes(), model.to_bytes());
        prop_assert_eq!(loaded.predict(&others).unwrap(), model.predict(&others).unwrap());
    }

    #[test]
    fn ids_and_names_survive_any_edits_and_updates(changes in changes()) {
        let mut model = fit(4, &planted(240, 4)).into_model();
        let mut ledger = Ledger::new(&model);
        for change in changes {
            ledger.apply(change, &mut model);
            ledger.check(&model);
            check_probabilities(&model);
        }
    }
}
