//! Groups in the tables and the summary, and names from a program.

use std::collections::BTreeSet;

use crate::common::Desk;

#[test]
fn the_sample_shows_its_eight_themes_with_no_flags() {
    let summary = Desk::new().json("fit support.csv --text text --label theme --out out");
    assert_eq!(summary["topics"].as_array().unwrap().len(), 8);
    assert!(summary["scores"]["acc"].as_f64().unwrap() > 0.9);
}

#[test]
fn a_row_has_the_group_of_its_topic_and_the_summary_fits_a_screen() {
    let desk = Desk::new();
    let (summary, _) = desk.run("fit support.csv --text text --topics 60 --groups 8 --out out");
    assert!(summary.lines().count() < 20 && summary.contains("60 topics (8 groups)"), "{summary}");
    assert_eq!(desk.run("topics out").0.lines().count(), 1 + 60 + 8);

    let triples = |file| {
        let [topics, groups, names] =
            ["topic", "group", "group_name"].map(|name| desk.column(file, name));
        BTreeSet::from_iter(topics.into_iter().zip(groups.into_iter().zip(names)))
    };
    assert_eq!(triples("out/assignments.csv"), triples("out/topics.csv"));
    for group in desk.json("topics out")["groups"].as_array().unwrap() {
        assert!(summary.contains(group["name"].as_str().unwrap()));
        let rows = desk.column("out/assignments.csv", "group");
        let id = group["group"].to_string();
        assert_eq!(rows.iter().filter(|own| **own == id).count(), group["size"]);
    }
    desk.fails("fit base.csv --groups few --out out", 2, &["--groups", "few"]);
    desk.fails(
        "fit base.csv --topics 2 --groups 3 --out out",
        2,
        &["--groups", "number of topics"],
    );
}

#[cfg(unix)]
#[test]
fn a_program_names_topics_and_groups_from_what_it_is_told() {
    let desk = Desk::new();
    desk.run("fit base.csv --topics 2 --groups 1 --out out");
    let command = "sh -c 'cat >> told; echo; echo \"$0\" $(wc -l < told)' '$HOME;'";
    desk.command("topics out name --command").arg(command).assert().success();

    let model = desk.json("topics out");
    assert_eq!(
        [&model["topics"][1]["name"], &model["groups"][0]["name"]],
        ["$HOME; 2", "$HOME; 3"]
    );
    let told: Vec<serde_json::Value> =
        desk.read("told").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        (&told[1]["kind"], &told[1]["keywords"]),
        (&"topic".into(), &model["topics"][1]["keywords"])
    );
    assert_eq!(told[1]["neighbors"], serde_json::json!(["$HOME; 1"]));
    let lengths = told.iter().map(|request| request["examples"].as_array().unwrap().len());
    assert!(lengths.eq([3, 3, 6]));
}

#[cfg(unix)]
#[test]
fn a_program_that_goes_wrong_changes_nothing() {
    let desk = Desk::new();
    desk.run("fit base.csv --topics 2 --out out");
    let before = std::fs::read(desk.path("out/model.tersely")).unwrap();
    let cases = [
        ("no-such-program", "cannot start no-such-program"),
        ("sh -c 'echo Name; test -e ran && echo no key >&2 && exit 3; touch ran'", "no key"),
        ("sh -c 'echo Name; sleep 20'", "did not finish in 1 s"),
        ("sh -c 'echo Name; exec >&-; sleep 20'", "did not finish in 1 s"),
        ("yes", "16 KiB or more"),
        ("true", "printed no name"),
        ("printf %0300d 7", "200"),
        (r"printf '\377'", "UTF-8"),
        (r"printf 'a\033[2J'", "control character"),
        ("echo 'open", "quote"),
        (" ", "blank"),
    ];
    for (command, cause) in cases {
        let failed =
            desk.command("topics out name --timeout 1 --command").arg(command).assert().failure();
        let message = String::from_utf8_lossy(&failed.get_output().stderr).into_owned();
        assert!(message.contains(cause), "{command}: {message}");
        assert_eq!(std::fs::read(desk.path("out/model.tersely")).unwrap(), before);
    }
}
