//! The files of trends and segments, through the life of a folder.

use crate::common::Desk;

const FIT: &str = "fit shops.csv --date date --segment shop --mean rating --topics 8 --out f";

fn header(desk: &Desk, file: &str) -> String {
    desk.read(file).lines().next().unwrap().to_owned()
}

/// The rows of each topic of `topics.csv` that `file` has.
fn rows_in(desk: &Desk, file: &str) -> Vec<String> {
    let counts: Vec<_> =
        desk.column(file, "topic").into_iter().zip(desk.column(file, "rows")).collect();
    let of_topic = |id: String| {
        let own = counts.iter().filter(|(topic, _)| *topic == id);
        own.map(|(_, rows)| rows.parse::<u64>().unwrap()).sum::<u64>().to_string()
    };
    desk.column("f/topics.csv", "topic").into_iter().map(of_topic).collect()
}

#[test]
fn the_tables_follow_every_edit_and_update() {
    let desk = Desk::new();
    let summary = desk.run(FIT).0;
    assert!(
        summary.contains("rose to") && summary.contains("trends.csv, segments.csv"),
        "{summary}"
    );
    assert_eq!(header(&desk, "f/trends.csv"), "topic,period,rows,share,partial");
    assert_eq!(header(&desk, "f/segments.csv"), "column,value,topic,rows,share,lift,significant");
    assert!(header(&desk, "f/topics.csv").ends_with(",flag,trend,mean,low,high"));

    desk.write(
        "week.csv",
        "Shop,text,date,rating\n=Hull,my printer is out of toner,2026-07-02,\"4,5\"\n",
    );
    for command in ["topics f", "topics f merge 0 1", "topics f split 2", "update f week.csv"] {
        desk.run(command);
        let sizes = desk.column("f/topics.csv", "size");
        assert_eq!(
            [rows_in(&desk, "f/trends.csv"), rows_in(&desk, "f/segments.csv")],
            [sizes.clone(), sizes],
            "{command}"
        );
    }
    assert!(desk.column("f/segments.csv", "value").contains(&"'=Hull".to_owned()));
    assert!(
        desk.run("topics f/model.tersely rename 0 Mine")
            .1
            .contains("trends.csv, segments.csv still")
    );
}

#[test]
fn rows_that_fit_nothing_are_no_evidence() {
    let desk = Desk::new();
    desk.run(FIT);
    let findings = |more: String| {
        desk.write("new.csv", desk.read("shops.csv") + &more);
        let json = desk.json("predict f new.csv --out x.csv --report x.html --date date --segment shop --mean rating");
        json["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| finding["text"].to_string())
            .collect::<String>()
    };
    let strangers: String = (10..160)
        .map(|row| format!("2026-06-20,Leeds,1,zebra giraffe volcano opera says banjo q{row}\n"))
        .collect();
    let told = findings(strangers.clone());
    assert!(
        told.contains("fit it poorly") && !told.contains("Leeds”:") && !told.contains("rose to 6"),
        "{told}"
    );
    assert!(
        told.contains("No topic's share of the rows that fit a topic clearly differs"),
        "{told}"
    );

    let batteries: String =
        (10..160).map(|row| format!("2026-03-20,Leeds,1,laptop battery charge {row}\n")).collect();
    assert!(findings(strangers + &batteries).contains("up from"));
}

#[test]
fn what_is_missing_is_told() {
    let desk = Desk::new();
    desk.run(FIT);
    desk.write("none.csv", "text,shop\n");
    let findings =
        &desk.json("predict f none.csv --out x.csv --report x.html --segment shop")["findings"];
    assert_eq!(findings, &serde_json::json!([{ "text": "There are no rows.", "topic": null }]));
    let warnings = desk.run("update f base.csv").1;
    assert!(
        ["date", "shop", "rating"]
            .iter()
            .all(|name| warnings.contains(&format!("lacks the column {name:?}")))
    );
}

#[test]
fn a_refit_removes_only_our_own_outdated_files() {
    let desk = Desk::new();
    desk.run(&format!("{FIT} --workbook"));
    desk.write("f/trends.csv", "mine");
    desk.run("fit shops.csv --topics 8 --out f");
    desk.run("fit shops.csv --topics 8 --out empty");
    let extra: Vec<_> =
        desk.list("f").into_iter().filter(|name| !desk.list("empty").contains(name)).collect();
    assert_eq!(extra, ["trends.changed-1.csv"]);

    desk.write("f/segments.csv", "mine");
    desk.run("fit shops.csv --topics 8 --out f");
    assert_eq!(desk.read("f/segments.csv"), "mine");
}

#[test]
fn a_column_that_does_not_suit_its_flag_is_named() {
    let desk = Desk::new();
    desk.fails("fit shops.csv --out f --segment town", 2, &["--segment", "town"]);
    desk.fails("fit shops.csv --out f --text text --segment text", 2, &["--segment and --text"]);
    desk.fails("fit shops.csv --out f --mean shop", 2, &["--mean", "\"shop\"", "number"]);
    assert!(!desk.path("f").exists());

    desk.edit("shops.csv", |at, row| {
        row.extend((at == 4).then(|| ("rating".into(), "good".into())))
    });
    assert!(desk.run(FIT).1.contains("the means leave out: 1, from row 5; \"good\""));
    desk.fails("predict f shops.csv --out x.csv --mean shop --report x.html", 2, &["--mean"]);
    assert!(!desk.path("x.csv").exists() && !desk.path("x.html").exists());
    assert!(desk.run("predict f shops.csv --segment shop").1.contains("--segment has no effect"));
}
