//! Every setting takes effect or is refused.

use std::ops::ControlFlow;

use tersely::corpus::text::StopList;
use tersely::{
    Builder, Error, GraphKind, Method, Notice, Preset, Prior, Stage, StopWords, Tersely,
};

use crate::common::{BASE, fit, planted};

fn two() -> Builder {
    Tersely::builder().topics(2)
}

/// What a fit learned. Whole models would differ by their settings alone.
fn learned(builder: Builder, texts: &[String]) -> ndarray::Array2<f32> {
    let fit = builder.build().unwrap().fit(texts).unwrap();
    fit.model().features(&tersely::Batch::texts(texts)).unwrap()
}

#[test]
fn refused_settings_are_named() {
    let message = |builder: Builder| builder.build().unwrap_err().to_string();
    assert_eq!(
        message(two().method(Method::Dmm).rho(0.2)),
        "rho does not apply to the method dmm; leave it out"
    );
    assert_eq!(message(two().neighbors(0)), "neighbors is 0, but must be from 1 to 1000");
    assert!(message(two().smoothing_steps(0).rho(0.9)).starts_with("rho does not apply"));
    assert!(message(two().method(Method::Stc).keywords(3)).starts_with("keywords does not apply"));
    assert!(message(two().topics(10_001)).starts_with("topics is 10001"));
    assert!(message(two().prior(Prior::Uniform).alpha(0.1)).starts_with("alpha does not apply"));
    assert!(message(two().keep(["Jam"]).ignore(["jam"])).contains("\"jam\""));
    assert!("lda".parse::<Method>().unwrap_err().to_string().contains("one of lapdmm, dmm"));
}

#[test]
fn each_parameter_changes_the_model() {
    let texts = planted(300, 4);
    let model = |builder: Builder| learned(builder.topics(5), &texts);
    let changed = [
        two().method(Method::Dmm),
        two().preset(Preset::Paper),
        two().seed(1),
        two().alpha(5.0),
        two().prior(Prior::Learned),
        two().beta(0.5),
        two().max_iterations(1),
        two().tolerance(0.9),
        two().neighbors(2),
        two().symmetric(true),
        two().rho(0.9),
        two().smoothing_steps(5),
        two().lambda(0.0),
        two().max_words(30),
        two().max_share(0.06),
        two().min_documents(12),
    ];
    let plain = model(two());
    assert_eq!(model(two().seed(0)), plain);
    for builder in changed {
        assert!(model(builder.clone()) != plain, "{builder:?}");
    }
}

#[test]
fn stop_words_can_be_replaced_extended_and_overruled() {
    let texts = ["the R printer", "the C login"];
    let words = |builder: Builder| {
        let fit = builder.build().unwrap().fit(&texts).unwrap();
        fit.model().vocabulary().iter().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(words(two()), "login printer");
    assert_eq!(words(two().keep(["R", "The"]).ignore(["Printer"])), "the r login");
    assert_eq!(words(two().stop_words(StopWords::List(StopList::new()))), "the login printer");
    let stored = serde_json::from_str(r#"{"list": ["LOGIN"]}"#).unwrap();
    assert_eq!(words(two().stop_words(Some::<StopWords>(stored))), "the printer");
    let fit = two().ignore(["Walrus's"]).build().unwrap().fit(&BASE).unwrap();
    assert_eq!(fit.notices(), [Notice::WordNotFound { word: "walrus".into() }]);
}

#[test]
fn the_language_is_detected() {
    let german =
        fit(1, &["Der Drucker ist kaputt und ich kann nicht drucken", "Wo ist mein Paket?"]);
    assert_eq!(german.model().language(), Some("de"));
    assert_eq!(german.model().vocabulary().id("ist"), None);
    assert_eq!(fit(1, &["die hard", "die casting"]).model().language(), Some("en"));
}

#[test]
fn any_stage_can_be_cancelled() {
    let tersely = two().build().unwrap();
    for stage in [Stage::Graph, Stage::Fit, Stage::Label] {
        let mut trainer = tersely.trainer().on_progress(|progress| {
            if progress.stage == stage { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        trainer.add(&tersely::Batch::texts(&BASE)).unwrap();
        assert!(matches!(trainer.fit(), Err(Error::Cancelled)));
    }
}

#[test]
fn a_trainer_can_finish_on_another_thread() {
    let tersely = two().build().unwrap();
    let mut trainer = tersely.trainer();
    trainer.add(&tersely::Batch::texts(&BASE)).unwrap();
    let moved = std::thread::scope(|scope| scope.spawn(|| trainer.fit()).join()).unwrap();
    assert_eq!(moved.unwrap().model(), tersely.fit(&BASE).unwrap().model());
}

#[test]
fn each_online_parameter_changes_the_model() {
    let texts = planted(300, 4);
    let online = || Tersely::builder().topics(5).batch_size(50).passes(2);
    let model = |builder: Builder| learned(builder, &texts);
    let plain = model(online());
    assert_eq!(model(online().method(Method::OLapDmm)), plain);
    let changed = [
        online().batch_size(20),
        online().passes(1),
        online().sample(0),
        online().rate_offset(1.0),
        online().rate_exponent(0.5),
        online().random_starts(true),
        online().graph(GraphKind::None),
        online().preset(Preset::Paper),
    ];
    for builder in changed {
        assert!(model(builder.clone()) != plain, "{builder:?}");
    }
    let paper = || online().preset(Preset::Paper);
    assert_eq!(model(paper()), model(paper().random_starts(true)));
    assert!(model(paper()) != model(paper().random_starts(false)));
    assert!(matches!(
        online().lambda(0.1).build(),
        Err(Error::Inapplicable { name: "lambda", .. })
    ));
}

#[test]
fn short_memory_changes_the_method_or_refuses_the_fit() {
    let texts = planted(9000, 4);
    let fit = |builder: Builder| builder.topics(16).build().unwrap().fit(&texts);
    let refusals = (10..30).map(|power| fit(two().method(Method::LapDmm).max_memory(1 << power)));
    let mut refusals =
        refusals.skip_while(|outcome| matches!(outcome, Err(Error::TooManyRows { .. })));
    let Some(Err(Error::Memory { needed, remedy, .. })) = refusals.next() else {
        panic!("what holds the rows was enough for the fit");
    };
    assert!(remedy.starts_with("fewer topics"));
    assert_eq!(fit(two().max_memory(needed)).unwrap().model().method(), Method::LapDmm);
    assert_eq!(fit(two().max_memory(needed - 1)).unwrap().model().method(), Method::OLapDmm);
    let refused = fit(two().method(Method::LapDmm).max_memory(needed - 1)).unwrap_err();
    assert!(refused.to_string().ends_with("MiB is allowed; use the method olapdmm"), "{refused}");
}

#[test]
fn short_memory_is_refused_before_the_number_of_topics_is_sought() {
    let tersely = Tersely::builder().max_memory(4 << 20).build().unwrap();
    let mut trainer = tersely.trainer().on_progress(|at| {
        assert_eq!(at.stage, tersely::Stage::Words);
        std::ops::ControlFlow::Continue(())
    });
    trainer.add(&tersely::Batch::texts(&planted(3000, 4))).unwrap();
    let refused = trainer.fit().unwrap_err().to_string();
    assert!(refused.ends_with("4.0 MiB is allowed; use a given number of topics"), "{refused}");
}
