//! Groups of topics, and names for both. The texts are model-written.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use tersely::{
    Batch, Destination, Error, Fit, GroupId, Groups, Method, Model, Notice, Subject, Tersely,
    Topic, TopicId,
};
use tersely_numerics::hash;

use crate::common::{BASE, fit, ids, planted, reopened};

const THEMES: u64 = 15;
const FAMILIES: u64 = 3;

/// A text of `theme`, with a word of the family `theme % 3`.
fn text(row: u64, theme: u64) -> String {
    let [first, second, third, shared] = [0, 1, 2, 3].map(|place| hash(row, place) % 8);
    format!(
        "t{theme}w{first} t{theme}w{second} t{theme}w{third} f{}w{}",
        theme % FAMILIES,
        shared % 2
    )
}

fn texts() -> Vec<String> {
    (0..50 * THEMES).map(|row| text(row, row % THEMES)).collect()
}

fn grouped(groups: impl Into<Option<Groups>>) -> Fit {
    Tersely::builder()
        .topics(THEMES as usize)
        .groups(groups)
        .build()
        .unwrap()
        .fit(&texts())
        .unwrap()
}

fn group_of(model: &Model, text: &str) -> Option<GroupId> {
    model.topic(model.predict(&[text]).unwrap()[0].topic()?)?.group()
}

fn names(model: &Model) -> Vec<&str> {
    let groups = model.taxonomy().groups().iter().map(|group| group.name());
    model.topics().iter().map(Topic::name).chain(groups).collect()
}

fn assert_names_differ(model: &Model) {
    let distinct: BTreeSet<String> = names(model).iter().map(|name| name.to_lowercase()).collect();
    assert!(distinct.len() == names(model).len() && !distinct.contains(""), "{:?}", names(model));
}

#[test]
fn topics_nest_in_their_families_by_any_method() {
    for method in [Method::LapDmm, Method::OLapDmm, Method::Dmm, Method::BstcP] {
        let builder = Tersely::builder().topics(THEMES as usize).method(method);
        let model =
            builder.groups(Groups::Count(3)).build().unwrap().fit(&texts()).unwrap().into_model();
        let groups: Vec<_> =
            (0..THEMES).map(|theme| group_of(&model, &text(0, theme)).unwrap()).collect();
        assert_eq!(BTreeSet::from_iter(&groups).len(), 3, "{method}");
        assert_eq!(groups[3..], groups[..12], "{method}");
        assert_names_differ(&model);
        assert_eq!(reopened(&model), model);
    }
}

#[test]
fn only_many_topics_get_groups_unasked() {
    let model = grouped(None).into_model();
    let sizes: Vec<u64> = (0..5).map(|id| model.taxonomy().size_of(GroupId(id))).collect();
    assert!(sizes.is_sorted_by(|first, second| first >= second));
    assert_eq!((model.taxonomy().groups().len(), sizes.iter().sum::<u64>()), (5, 50 * THEMES));

    let few = fit(6, &planted(300, 6)).into_model();
    assert!(few.taxonomy().groups().is_empty() && few.topics()[0].group().is_none());
    assert_eq!(few.cut(2).unwrap().len(), 2);

    let asked = |groups| Tersely::builder().groups(Groups::Count(groups));
    assert_eq!(
        asked(7).build().unwrap().fit(&BASE).unwrap().notices(),
        [Notice::FewerGroups { asked: 7, found: 2 }]
    );
    for wrong in [asked(0), asked(7).topics(6)] {
        assert!(matches!(wrong.build(), Err(Error::Parameter { name: "groups", .. })));
    }
}

#[test]
fn a_topic_that_an_update_opens_joins_its_family_and_gets_a_name() {
    let before = grouped(Groups::Count(3)).into_model();
    let newcomers: Vec<String> = (0..200).map(|row| text(row, THEMES + 1)).collect();
    let update = before.update(&newcomers).unwrap();
    let (model, opened) = (update.model(), update.summary().opened[0]);

    assert_eq!(model.topic(opened).unwrap().group(), group_of(&before, &text(0, 1)));
    assert!(model.topic(opened).unwrap().name().contains("t16w"));
    assert_eq!(names(model)[..15], names(&before)[..15]);
    assert_eq!(model.taxonomy().groups(), before.taxonomy().groups());
    assert!(
        model
            .cut(THEMES as usize)
            .unwrap()
            .iter()
            .any(|group| group.len() == 2 && group.contains(&opened))
    );
    assert_eq!(&reopened(model), model);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn every_cut_divides_the_topics_after_any_merges(merges in vec((0..15u32, 0..15u32), 0..20)) {
        let mut model = grouped(Groups::Count(6)).into_model();
        for (kept, gone) in merges {
            let _ = model.merge(&[TopicId(kept), TopicId(gone)]);
        }
        prop_assert_eq!(&reopened(&model), &model);
        assert_names_differ(&model);
        for count in 1..=model.topics().len() {
            let groups = model.cut(count)?;
            let mut members: Vec<u32> = groups.concat().iter().map(|id| id.0).collect();
            members.sort_unstable();
            prop_assert_eq!((groups.len(), members), (count, ids(&model)));
            for finer in model.cut(count + 1)? {
                prop_assert!(groups.iter().any(|group| finer.iter().all(|id| group.contains(id))));
            }
        }
    }
}

#[test]
fn a_name_is_a_phrase_without_ignored_or_private_words() {
    let texts = [
        "Please reset my Acme password, order 1234567",
        "how to reset my Acme password 1234567",
        "the parcel is late, @courier",
        "@courier my parcel is late again",
    ];
    let named = |builder: tersely::Builder| {
        let model = builder.topics(2).build().unwrap().fit(&texts).unwrap().into_model();
        BTreeSet::from_iter(names(&model).into_iter().map(str::to_owned))
    };
    let uncleaned = Tersely::builder().clean("none".parse::<tersely::Cleaning>().unwrap());
    assert!(named(uncleaned).iter().eq(["parcel is late", "reset my Acme password"]));
    assert!(named(Tersely::builder().ignore(["acme"])).iter().all(|name| !name.contains("Acme")));

    assert_eq!(names(fit(1, &["Jo owes rent"]).model()), ["topic 0"]);
    assert_eq!(names(fit(1, &["Jo owes rent", "Al is ill"]).model()), ["topic 0"]);
    assert_eq!(names(fit(1, &["call 0800 123 456"; 8]).model()), ["call"]);
    let others = ["visa card please", "visa card or cash", "visa card arrived", "it arrived"];
    let copies = fit(1, &[&["my card has arrived"; 20][..], &others].concat());
    assert_eq!(names(copies.model()), ["card / arrived / visa"]);
    let tokens = [vec!["@jo", "1234567", "rent"], vec!["@jo", "1234567", "rent", "rent"]];
    let of_tokens =
        Tersely::builder().topics(1).build().unwrap().fit_batch(&Batch::tokens(&tokens)).unwrap();
    assert_eq!(names(of_tokens.model()), ["rent"]);
}

#[test]
fn a_caller_names_all_that_a_user_has_not_or_nothing() {
    let mut model = grouped(Groups::Count(3)).into_model();
    model.rename(TopicId(1), "Mine").unwrap();
    let before = model.clone();
    for last_answer in [Err(Error::NoRows), Ok(" ".to_owned())] {
        let mut last_answer = Some(last_answer);
        let outcome = model.name_with(|request| match request.subject {
            Subject::Group(GroupId(2)) => last_answer.take().unwrap(),
            _ => Ok("new".to_owned()),
        });
        assert!(outcome.is_err() && model == before);
    }

    model
        .name_with(|request| {
            let (topics, neighbors) =
                if matches!(request.subject, Subject::Topic(_)) { (1, 5) } else { (5, 2) };
            assert_eq!(
                (request.topics.len(), request.neighbors.len(), request.keywords.len()),
                (topics, neighbors, 10)
            );
            Ok::<_, Error>("mine".to_owned())
        })
        .unwrap();
    assert_eq!(names(&model)[..3], ["mine (2)", "Mine", "mine (3)"]);
    assert_names_differ(&reopened(&model));
}

#[test]
fn a_request_holds_its_own_topics_with_the_largest_first() {
    let mut model = grouped(Groups::Count(3)).into_model();
    // The themes are of one size, so a merge puts the largest topic late in its group.
    let members = model.taxonomy().topics_in(GroupId(0));
    let last_two = [members[3].id(), members[4].id()];
    model.merge(&last_two).unwrap();

    let outcome = model.name_with(|request| {
        let topics = &request.topics;
        match request.subject {
            Subject::Topic(id) => assert!(topics.iter().map(|topic| topic.id()).eq([id])),
            Subject::Group(id) => assert!(topics.iter().all(|topic| topic.group() == Some(id))),
        }
        assert!(topics.is_sorted_by(|earlier, later| earlier.size() >= later.size()));
        Ok::<_, Error>("new".to_owned())
    });
    outcome.unwrap();
}

#[test]
fn no_answer_takes_the_name_that_a_user_gave_a_group() {
    let mut model = grouped(Groups::Count(3)).into_model();
    model.move_topic(TopicId(0), &Destination::Name("Billing".into())).unwrap();
    model.name_with(|_| Ok::<_, Error>("Billing".to_owned())).unwrap();
    assert_names_differ(&model);
}

#[test]
fn a_found_name_makes_way_for_a_kept_one() {
    let refit = || grouped(Groups::Count(3));
    let found = refit().model().taxonomy().groups()[1].name().to_owned();
    let mut earlier = refit().into_model();
    earlier.name_with(|_| Ok::<_, Error>("other".to_owned())).unwrap();
    earlier.rename(TopicId(0), &found).unwrap();

    let mut fit = refit();
    assert!(fit.keep_names(&earlier, refit().assignments()).is_empty());
    assert_eq!(fit.model().topics()[0].name(), found);
    assert_names_differ(fit.model());
}
