//! Splitting, moving, dropping and revising topics.

use std::collections::BTreeSet;

use ndarray::Array2;
use proptest::prelude::*;
use proptest::sample::Index;
use tersely::{
    Batch, Destination, Error, Flag, GroupId, Groups, Model, Revision, Tersely, TopicId,
};

use crate::common::{fit, ids, labels, planted, reopened};

fn grouped() -> Model {
    let tersely = Tersely::builder().topics(6).groups(Groups::Count(3)).build().unwrap();
    tersely.fit(&planted(300, 6)).unwrap().into_model()
}

fn named(name: &str) -> Destination {
    Destination::Name(name.into())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: proptest::test_runner::RngSeed::Fixed(0), ..ProptestConfig::default() })]

    #[test]
    fn merges_and_splits_move_no_other_row(steps in proptest::collection::vec((0..3_u8, any::<Index>(), any::<Index>()), 1..7), has_vectors: bool) {
        let mut texts = planted(240, 6);
        texts.extend((0..30).map(|row| format!("t{}w{} t{}w{}", row % 6, row % 20, row % 5, row % 7)));
        let vectors = Array2::from_shape_fn((270, 6), |(row, column)| f32::from(row % 6 == column) + (row * column % 7) as f32 / 9.0);
        let batch = || if has_vectors { Batch::texts(&texts).embeddings(vectors.view()) } else { Batch::texts(&texts) };
        let mut model = Tersely::builder().topics(4).build()?.fit_batch(&batch())?.into_model();
        let mut used: BTreeSet<u32> = ids(&model).into_iter().collect();

        for (kind, first, second) in steps {
            let (before, earlier) = (model.predict_batch(&batch())?, ids(&model));
            let [first, second] = [first, second].map(|index| TopicId(*index.get(&earlier)));
            let (touched, heirs) = match kind {
                0 if first != second => (vec![first, second], model.merge(&[first, second]).map(|()| vec![first])?),
                1 => match model.split(first, 2, &batch()) {
                    Err(Error::CannotSplit { .. }) => continue,
                    parts => (vec![first], parts?),
                },
                _ => {
                    model = model.teach(&batch().known((0..270).map(|row| (row < 2).then_some(first))))?.into_model();
                    (earlier.iter().copied().map(TopicId).collect(), earlier.iter().copied().map(TopicId).collect())
                }
            };
            let (after, probabilities) = (model.predict_batch(&batch())?, model.probabilities(&batch())?);
            for (row, (old, new)) in before.iter().zip(&after).enumerate() {
                let (old, topic) = (old.topic().unwrap(), new.topic().unwrap());
                let is_as_expected = if touched.contains(&old) { heirs.contains(&topic) } else { old == topic };
                prop_assert!(is_as_expected);
                let index = tersely_numerics::argmax(&probabilities.row(row).to_vec());
                prop_assert_eq!((model.topics()[index].id(), probabilities[(row, index)].min(1.0)), (topic, new.confidence().unwrap()));
            }
            for topic in model.topics() {
                prop_assert!(earlier.contains(&topic.id().0) || used.insert(topic.id().0));
                prop_assert_eq!(topic.size() as usize, after.iter().filter(|row| row.topic() == Some(topic.id())).count());
            }
            prop_assert!(reopened(&model) == model);
            prop_assert_eq!(model.cut(1)?.concat().len(), model.topics().len());
        }
    }
}

#[test]
fn a_split_finds_the_themes_of_a_topic_and_names_them() {
    let texts = planted(300, 3);
    let mut model = fit(1, &texts).into_model();
    assert_eq!(model.split(TopicId(0), 3, &Batch::texts(&texts)).unwrap(), [1, 2, 3].map(TopicId));
    let found = labels(&model, &texts);
    assert!((0..300).all(|row| found[row] == found[row % 3]));
    assert_eq!(
        model
            .topics()
            .iter()
            .map(|topic| topic.name())
            .filter(|name| !name.is_empty())
            .collect::<BTreeSet<_>>()
            .len(),
        3
    );

    // The parts learn new words, and a topic can open beside them.
    let mut more: Vec<String> =
        texts.iter().step_by(3).take(8).map(|text| format!("{text} walrus")).collect();
    more.extend((0..40).map(|row| format!("tusk floe{} ice{}", row % 5, row % 8)));
    model.set_off_topic(0.0).unwrap();
    let updated = reopened(model.update(&more).unwrap().model());
    assert_eq!(labels(&updated, &texts), found);
    assert_eq!(labels(&updated, &["walrus", "tusk"]), [found[0], Some(4)]);
}

#[test]
fn a_split_that_fails_changes_nothing() {
    let texts = ["paper jam", "paper jam", "login failed"];
    let mut model = fit(2, &texts).into_model();
    let before = model.clone();
    assert!(matches!(
        model.split(TopicId(0), 2, &Batch::texts(&texts)),
        Err(Error::CannotSplit { .. })
    ));
    assert!(matches!(
        model.split(TopicId(0), 1, &Batch::texts(&texts)),
        Err(Error::CannotSplit { .. })
    ));
    assert!(matches!(
        model.split(TopicId(2), 2, &Batch::texts(&texts)),
        Err(Error::UnknownTopic { .. })
    ));
    assert_eq!(model, before);
}

#[test]
fn a_move_opens_and_closes_groups() {
    let mut model = grouped();
    let group_of = |model: &Model, id| model.topic(TopicId(id)).unwrap().group().unwrap();
    for id in 0..6 {
        model.move_topic(TopicId(id), &Destination::Id(group_of(&model, 0))).unwrap();
    }
    assert_eq!(model.taxonomy().groups().len(), 1);
    model = reopened(&model);
    model.move_topic(TopicId(1), &named("Our  team")).unwrap();
    model.move_topic(TopicId(2), &named("our team")).unwrap();
    assert_eq!([1, 2].map(|id| group_of(&model, id)), [GroupId(3); 2]);
    assert!(matches!(
        model.move_topic(TopicId(1), &Destination::Id(GroupId(4))),
        Err(Error::UnknownGroup { id: GroupId(4) })
    ));

    let mut ungrouped = fit(3, &planted(90, 3)).into_model();
    ungrouped.move_topic(TopicId(1), &named("Mine")).unwrap();
    let reopened = reopened(&ungrouped);
    assert_eq!(
        reopened.taxonomy().groups().iter().map(|group| group.name()).collect::<Vec<_>>(),
        ["Mine", "Other"]
    );
}

#[test]
fn a_dropped_topic_keeps_its_rows_and_leaves_the_totals() {
    let (mut model, texts) = (grouped(), planted(300, 6));
    let (before, group) = (model.predict(&texts).unwrap(), model.topics()[0].group().unwrap());
    let total = model.taxonomy().size_of(group);
    model.drop_topic(TopicId(0)).unwrap();
    for (old, new) in before.iter().zip(reopened(&model).predict(&texts).unwrap()) {
        let flag = if old.topic() == Some(TopicId(0)) { Some(Flag::OffTopic) } else { old.flag() };
        assert_eq!((new.topic(), new.flag()), (old.topic(), flag));
    }
    assert_eq!(model.taxonomy().size_of(group), total - 50);
    model.undo_drop(TopicId(0)).unwrap();
    assert_eq!(model.predict(&texts).unwrap(), before);
}

#[test]
fn a_revision_merges_equal_names_and_is_all_or_nothing() {
    let mut model = grouped();
    let (before, line) = (model.clone(), |id| Revision::of(TopicId(id)));
    let unchanged: Vec<_> =
        before.topics().iter().map(|topic| Revision::of(topic.id()).name(topic.name())).collect();
    model.apply(&unchanged).unwrap();
    for broken in [line(9), line(0), line(1).name(" "), line(1).group(Destination::Id(GroupId(9)))]
    {
        assert!(model.apply(&[line(0).name("Fine"), broken]).is_err());
    }
    assert_eq!(model, before);

    let (old_name, group) = (before.topics()[4].name(), before.topics()[5].group().unwrap());
    let regrouped: Vec<_> = before
        .taxonomy()
        .topics_in(group)
        .iter()
        .map(|topic| Revision::of(topic.id()).group(named("Renamed")))
        .collect();
    model.apply(&regrouped).unwrap();
    assert_eq!(model.taxonomy().group(group).unwrap().name(), "Renamed");
    model
        .apply(&[
            line(0).name("Same"),
            line(1).name(" same"),
            line(2).name(old_name.to_uppercase()),
        ])
        .unwrap();
    assert_eq!(ids(&model), [0, 3, 4, 5]);
    assert_eq!(model.taxonomy().heir(TopicId(2)), Some(TopicId(4)));
    assert!(
        model.taxonomy().was_called(TopicId(2), before.topics()[2].name())
            && !model.taxonomy().was_called(TopicId(3), "Same")
    );
}

#[test]
fn names_go_to_the_topics_with_mostly_the_same_rows() {
    let texts = planted(400, 4);
    let mut earlier = fit(4, &texts).into_model();
    let of_theme: Vec<TopicId> =
        labels(&earlier, &texts[..4]).into_iter().flatten().map(TopicId).collect();
    earlier.rename(of_theme[0], "Kept").unwrap();
    earlier.drop_topic(of_theme[1]).unwrap();
    earlier.merge(&of_theme[2..]).unwrap();
    earlier.rename(of_theme[2], "Lost").unwrap();

    let mut refit = fit(4, &texts[1..]);
    assert_eq!(refit.keep_names(&earlier, &earlier.predict(&texts[1..]).unwrap()), ["Lost"]);
    let topic_of =
        |row: usize| refit.model().topic(refit.assignments()[row - 1].topic().unwrap()).unwrap();
    assert!(topic_of(4).name() == "Kept" && topic_of(5).is_dropped() && refit.model().is_edited());
    assert_eq!(refit.model().predict(&texts[1..]).unwrap(), refit.assignments());
}
