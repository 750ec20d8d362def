//! A folder through edits, updates and new fits.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::Desk;

const FLAGS: &str = "--id id --date date --keep-columns";

fn fitted() -> Desk {
    let desk = Desk::new();
    desk.run(&format!("fit support.csv {FLAGS} --topics 6 --groups 3 --out f"));
    desk
}

fn set(row: &mut std::collections::BTreeMap<String, String>, column: &str, cell: &str) {
    row.insert(column.into(), cell.into());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: proptest::test_runner::RngSeed::Fixed(0), ..ProptestConfig::default() })]

    #[test]
    fn all_files_agree_after_any_edits(steps in proptest::collection::vec((0..8_u8, any::<Index>(), any::<Index>()), 4..9)) {
        let desk = fitted();
        let mut all_rows = desk.read("support.csv");
        let mut used: BTreeSet<String> = desk.column("f/topics.csv", "topic").into_iter().collect();
        for (number, (kind, first, second)) in steps.into_iter().enumerate() {
            let earlier = desk.column("f/topics.csv", "topic");
            let (first, other) = (first.get(&earlier), second.get(&earlier));
            let command = match kind {
                0 if first != other => format!("topics f merge {first} {other}"),
                0 | 1 => format!("topics f rename {first} Name{number}"),
                2 => format!("topics f split {first}"),
                3 => format!("topics f move {first} Group{}", second.index(2)),
                4 => format!("topics f drop {first}"),
                5 => {
                    desk.edit("f/topics.csv", |_, row| if [first, other].contains(&&row["topic"]) { set(row, "name", "Both") });
                    "topics f apply f/topics.csv".into()
                }
                6 => {
                    desk.edit("f/assignments.csv", |at, row| if at == second.index(400) { set(row, "name", &format!("Taught{number}")) });
                    "teach f f/assignments.csv --known name".into()
                }
                _ => {
                    let week: String = (0..20).map(|row| format!("W{row},2026-04-01,,walrus{number} tusk floe{row} printer\n")).collect();
                    desk.write("week.csv", format!("id,date,theme,text\n{week}"));
                    all_rows.push_str(&week);
                    "update f week.csv".into()
                }
            };
            let output = desk.command(&command).output().unwrap();
            let complaint = String::from_utf8(output.stderr).unwrap();
            prop_assert!(output.status.success() || complaint.contains("cannot be split"), "{command}: {complaint}");

            desk.write("all.csv", &all_rows);
            desk.run(&format!("predict f all.csv {FLAGS} --out predicted.csv"));
            prop_assert!(desk.read("predicted.csv") == desk.read("f/assignments.csv"), "{command}");
            let (labels, listed) = (desk.column("f/assignments.csv", "topic"), desk.json("topics f"));
            let [ids, sizes, names, flags] = ["topic", "size", "name", "flag"].map(|column| desk.column("f/topics.csv", column));
            for (at, id) in ids.iter().enumerate() {
                prop_assert!(earlier.contains(id) || used.insert(id.clone()));
                prop_assert_eq!(&sizes[at], &labels.iter().filter(|label| *label == id).count().to_string());
                prop_assert_eq!(&listed["topics"][at]["size"].to_string(), &sizes[at]);
                let is_shown = desk.read("f/report.html").contains(&format!("\"id\":{id},\"name\":\"{}\"", names[at]));
                prop_assert_eq!(is_shown, flags[at].is_empty());
            }
        }
    }
}

#[test]
fn a_changed_table_goes_aside_and_added_columns_stay() {
    let desk = fitted();
    desk.edit("f/assignments.csv", |at, row| {
        set(row, "note", if at == 7 { "call back" } else { "" })
    });
    desk.edit("f/topics.csv", |at, row| set(row, "owner", ["Ann", "Bo"].get(at).unwrap_or(&"")));
    let changed = desk.read("f/assignments.csv");
    assert!(desk.run("topics f rename 0 Mine").1.contains("assignments.changed-1.csv"));
    assert_eq!(desk.read("f/assignments.changed-1.csv"), changed);

    assert_eq!(desk.run("topics f drop 3").1, "");
    assert_eq!(desk.column("f/assignments.csv", "note")[6..9], ["", "call back", ""]);
    // The merge leaves no row for one cell, and a new fit none for any.
    desk.run("topics f merge 0 1");
    assert_eq!(desk.column("f/topics.csv", "owner")[..2], ["Ann", ""]);
    assert!(desk.read("f/topics.changed-2.csv").contains(",Bo"));
    desk.run("fit support.csv --out f");
    assert!(desk.read("f/assignments.changed-2.csv").contains("call back"));
}

#[test]
fn an_edit_that_fails_changes_nothing() {
    let desk = fitted();
    let before = desk.snapshot("f");
    for edit in ["split 99", "move 99 0", "drop 99"] {
        desk.fails(&format!("topics f {edit}"), 2, &["no topic 99"]);
    }
    desk.fails("topics f move 0 99", 2, &["no group 99"]);
    desk.fails("topics f split 0 --into 400", 2, &["topic 0 cannot be split into 400"]);
    let tables = [
        ("topic,name\n0,Fine\n99,x\n", 2, "row 2: there is no topic 99"),
        ("topic,name\n0,Fine\nx,y\n", 1, "row 2: the topic \"x\" is no id"),
        ("topic,name\n0,Fine\n1, \n", 1, "the name of topic 1 is blank"),
        ("topic,name\n0,Fine\n0,Again\n", 1, "topic 0 is listed twice"),
        ("topic,name,group\n0,Fine,7\n", 2, "no group 7"),
        ("topic,size\n0,4\n", 2, "\"name\""),
        ("topic,name\n", 1, "lists no topic"),
    ];
    for (table, code, words) in tables {
        desk.write("t.csv", table);
        desk.fails("topics f apply t.csv", code, &["t.csv", words]);
    }
    assert!(desk.snapshot("f") == before);

    std::fs::remove_file(desk.path("f/topics.csv")).unwrap();
    std::fs::create_dir(desk.path("f/topics.csv")).unwrap();
    let before = desk.snapshot("f");
    desk.fails("topics f rename 0 Mine", 1, &["topics.csv"]);
    desk.fails("update f base.csv", 1, &["topics.csv"]);
    assert!(desk.snapshot("f") == before);
}

#[test]
fn apply_takes_names_and_groups_as_a_spreadsheet_saves_them() {
    let desk = fitted();
    desk.run("topics f rename 5 =sum");
    let groups = desk.column("f/topics.csv", "group");
    let other = groups.iter().find(|group| **group != groups[1]).unwrap();
    desk.edit("f/topics.csv", |at, row| match at {
        0 => set(row, "group_name", "New group"),
        1 => set(row, "group", other),
        2 | 3 => set(row, "name", "Both"),
        _ => {}
    });
    desk.write(
        "f/topics.csv",
        format!("\u{feff}{}", desk.read("f/topics.csv").replace('\n', "\r\n")),
    );
    let topics = &desk.json("topics f apply f/topics.csv")["topics"];
    assert_eq!(
        (&topics[0]["group_name"], &topics[1]["group"].to_string()),
        (&"New group".into(), other)
    );
    assert_eq!(
        (&topics[2]["name"], &topics[3]["topic"], &topics[4]["name"]),
        (&"Both".into(), &4.into(), &"=sum".into())
    );
}

#[test]
fn without_rows_only_the_model_changes() {
    for damage in [None, Some("[1,{}]\n"), Some("")] {
        let desk = fitted();
        let (table, rows) = (desk.read("f/assignments.csv"), desk.read("f/rebuild.rows"));
        match damage {
            None => std::fs::remove_file(desk.path("f/rebuild.rows")).unwrap(),
            Some("") => desk.write("f/rebuild.rows", rows.strip_suffix("null\n").unwrap()),
            Some(content) => desk.write("f/rebuild.rows", content),
        }
        for command in ["topics f rename 0 Mine", "topics f merge 0 1", "update f base.csv"] {
            let notes = desk.run(command).1;
            assert!(
                notes.contains("report.html, assignments.csv, topics.csv, trends.csv still show")
                    && notes.contains("rebuild.rows"),
                "{notes}"
            );
        }
        assert_eq!(
            (desk.read("f/assignments.csv"), &desk.json("topics f")["topics"][0]["name"]),
            (table, &"Mine".into())
        );
        desk.fails("topics f split 0", 2, &["needs the rows", "rebuild.rows"]);
    }
}

#[test]
fn a_model_file_changes_alone() {
    let desk = fitted();
    let others = |desk: &Desk| {
        desk.snapshot("f")
            .into_iter()
            .filter(|(_, name)| name != "model.tersely")
            .collect::<Vec<_>>()
    };
    let before = others(&desk);
    assert!(desk.run("topics f/model.tersely rename 0 Mine").1.contains("still show"));
    assert!(desk.json("update f/model.tersely base.csv")["moved"].is_null());
    desk.fails("topics f/model.tersely split 0", 2, &["needs the rows", "folder"]);
    desk.run("update f base.csv --out copy/");
    assert!(others(&desk) == before);
    assert_eq!(desk.column("copy/assignments.csv", "row").len(), 406);
}

#[test]
fn an_update_appends_its_rows_and_says_how_many_moved() {
    let desk = fitted();
    let before = desk.column("f/assignments.csv", "topic");
    // Two messages in one row blur the topics.
    let texts = desk.column("support.csv", "text");
    let week: String = texts
        .chunks(2)
        .map(|pair| format!("{},2026-07-03,web\n", pair.join(" ").replace([',', '"'], "")))
        .collect();
    desk.write("week.csv", format!("text,date,channel\n{week}"));
    let moved = desk.json("update f week.csv --off-topic 0")["moved"].as_u64().unwrap() as usize;
    let [after, ids, themes, channels] =
        ["topic", "id", "theme", "channel"].map(|column| desk.column("f/assignments.csv", column));
    assert_eq!(moved, before.iter().zip(&after).filter(|(before, after)| before != after).count());
    assert!(moved > 0);
    assert_eq!([&ids[399], &themes[400], &channels[399], &channels[400]], ["T1400", "", "", "web"]);
    assert!(desk.read("f/report.html").contains("2026-07-03"));
}

#[test]
fn an_update_reads_a_doubtful_date_only_as_the_fit_was_shown_to() {
    let desk = fitted();
    desk.write("week.csv", "text,date\npaper jam,02/07/2026\n");
    desk.fails("update f week.csv", 2, &["more than one date", "--date-order"]);

    desk.write("first.csv", "text,date\npaper jam,25/06/2026\npaper tray,26/06/2026\n");
    desk.run("fit first.csv --date date --topics 1 --out g");
    desk.run("update g week.csv");
    assert!(desk.read("g/report.html").contains("2026-07-02"));
}

#[test]
fn a_refit_puts_an_edited_model_aside_and_can_keep_its_names() {
    let desk = fitted();
    let fresh = desk.snapshot("f");
    let refit = format!("fit support.csv {FLAGS} --topics 6 --groups 3 --out f");
    assert!(!desk.run(&refit).1.contains("aside") && desk.snapshot("f") == fresh);

    desk.run("topics f rename 5 Kept");
    desk.run("topics f merge 0 1 2 3 4");
    desk.run("topics f rename 0 Lost");
    let edited = std::fs::read(desk.path("f/model.tersely")).unwrap();
    let notes = desk.run(&format!("{refit} --keep-names")).1;
    assert!(
        notes.contains("model.edited-1.tersely")
            && notes.contains("could not carry over \"Lost\", as"),
        "{notes}"
    );
    assert_eq!(std::fs::read(desk.path("f/model.edited-1.tersely")).unwrap(), edited);
    assert_eq!(desk.column("f/topics.csv", "name")[5], "Kept");

    desk.run(&refit);
    assert!(desk.snapshot("f").into_iter().filter(|(_, name)| !name.contains("edited")).eq(fresh));
}

#[test]
fn what_displaces_a_users_work_is_told() {
    let desk = fitted();
    desk.write("old.csv", desk.read("f/topics.csv"));
    desk.run("topics f rename 1 Mine");
    assert!(
        desk.run("topics f apply old.csv").1.contains("topic 1, \"Mine\", has its earlier name")
    );

    desk.edit("f/assignments.csv", |_, row| set(row, "owner", "ann"));
    desk.write("week.csv", "text,owner\npaper jam,bob\n");
    assert!(desk.run("update f week.csv").1.contains("\"own_owner\""));
    desk.run("topics f rename 1 Mine");
    let [theirs, own] = ["owner", "own_owner"].map(|name| desk.column("f/assignments.csv", name));
    assert_eq!([&own[0], &theirs[400]], ["ann", "bob"]);
}
