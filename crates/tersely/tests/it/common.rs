use tersely::{Assignment, Fit, Model, Status, Tersely};

pub(crate) const BASE: [&str; 6] = [
    "printer paper jam",
    "printer toner empty",
    "paper toner order",
    "reset login password",
    "login account locked",
    "account password expired",
];

pub(crate) fn fit(topics: usize, texts: &[impl AsRef<str> + Sync]) -> Fit {
    Tersely::builder().topics(topics).build().unwrap().fit(texts).unwrap()
}

pub(crate) fn ids(model: &Model) -> Vec<u32> {
    model.topics().iter().map(|topic| topic.id().0).collect()
}

pub(crate) fn labels(model: &Model, texts: &[impl AsRef<str>]) -> Vec<Option<u32>> {
    model.predict(texts).unwrap().iter().map(|row| row.topic().map(|id| id.0)).collect()
}

pub(crate) fn reopened(model: &Model) -> Model {
    Model::from_bytes(&model.to_bytes()).unwrap()
}

pub(crate) fn statuses(assignments: &[Assignment]) -> Vec<Status> {
    assignments.iter().map(Assignment::status).collect()
}

/// Text `d` has four of the 20 words of theme `d % themes`, and one of 10 common words.
pub(crate) fn planted(texts: u64, themes: u64) -> Vec<String> {
    let text = |d: u64| {
        let draw = |i, range| tersely_numerics::hash(d, i) % range;
        let words = (0..4).map(|i| format!("t{}w{} ", d % themes, draw(i, 20)));
        words.chain([format!("common{}", draw(4, 10))]).collect()
    };
    (0..texts).map(text).collect()
}
