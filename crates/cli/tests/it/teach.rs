//! `fit --known` and `teach`.

use std::collections::BTreeMap;

use crate::common::Desk;

const TABLE: &str = "f/assignments.csv";

fn fitted() -> Desk {
    let desk = Desk::new();
    desk.write(
        "support.csv",
        desk.read("support.csv")
            + "T1401,2026-03-01,printer,=printer jam\nT1402,2026-03-01,printer,3/4 toner\n",
    );
    desk.run("fit support.csv --topics 8 --out f");
    desk
}

/// The id and the name of a topic that a row of the table does not have.
fn other_topic(desk: &Desk, row: usize) -> (String, String) {
    let [ids, names] = ["topic", "name"].map(|column| desk.column(TABLE, column));
    let other = ids.iter().position(|id| *id != ids[row]).unwrap();
    (ids[other].clone(), names[other].clone())
}

fn change(desk: &Desk, row: usize, cells: &[(&str, &str)]) {
    let cells: BTreeMap<String, String> =
        cells.iter().map(|&(column, cell)| (column.into(), cell.into())).collect();
    desk.edit(TABLE, |at, own| own.extend(cells.clone().into_iter().filter(|_| at == row)));
}

#[test]
fn known_rows_name_a_fit_and_are_left_out_of_its_scores() {
    let desk = Desk::new();
    desk.edit("support.csv", |at, row| {
        let known = if at == 0 { "wifi" } else { &row["theme"] };
        row.insert("known".into(), if at < 80 { known.to_uppercase() } else { String::new() });
    });
    let fit = desk.json("fit support.csv --known known --label theme --topics 8 --out f");
    assert_eq!(
        (&fit["scores"]["rows"], &fit["known"], &fit["calibrated"]),
        (&320.into(), &80.into(), &true.into())
    );
    let slip = &fit["disputed"][0];
    assert_eq!(
        [&slip["row"], &slip["name"], &slip["suggested_name"]],
        [&1.into(), &"WIFI".into(), &serde_json::json!("PRINTER")]
    );
    let (themes, names) = (desk.column("support.csv", "theme"), desk.column(TABLE, "name"));
    assert!(
        themes.iter().zip(&names).filter(|(theme, name)| theme.eq_ignore_ascii_case(name)).count()
            > 370
    );

    let printed = desk.run("fit support.csv --known known --topics 8 --out f").0;
    assert!(
        printed.contains("row 1, \"The print is faded")
            && printed.contains("worth labelling next:\n  row"),
        "{printed}"
    );
}

#[test]
fn only_the_changed_rows_of_our_table_count() {
    let desk = fitted();
    let (id, name) = other_topic(&desk, 0);
    let cases = [
        ("name", vec![("name", name.to_uppercase())]),
        ("topic", vec![("topic", format!("{id}.0"))]),
        ("topic", vec![("topic", id.clone()), ("name", name.clone())]),
        ("name", vec![("topic", id.clone()), ("name", name.clone())]),
        ("fix", vec![("fix", name.clone())]),
    ];
    for (column, cells) in cases {
        desk.run("fit support.csv --topics 8 --out f");
        change(
            &desk,
            0,
            &cells.iter().map(|(column, cell)| (*column, cell.as_str())).collect::<Vec<_>>(),
        );
        let before = desk.column(TABLE, "topic");
        let lesson = desk.json(&format!("teach f {TABLE} --known {column}"));
        let after = desk.column(TABLE, "topic");
        assert_eq!(
            (&lesson["taught"], &lesson["known"], &after[0]),
            (&1.into(), &1.into(), &id),
            "{cells:?}"
        );
        assert_eq!(
            lesson["moved"],
            before.iter().zip(&after).skip(1).filter(|(before, after)| before != after).count()
        );
    }
    change(&desk, 1, &[("name", "Brand new")]);
    let lesson = desk.json(&format!("teach f {TABLE} --known name"));
    assert_eq!(
        (&lesson["taught"], &lesson["known"], &lesson["opened"]),
        (&1.into(), &2.into(), &serde_json::json!([8]))
    );
}

#[test]
fn a_table_from_before_other_changes_still_teaches_only_its_corrections() {
    let desk = fitted();
    let (id, name) = other_topic(&desk, 0);
    change(&desk, 0, &[("name", &name)]);
    let others: Vec<String> =
        (0..8).map(|other| other.to_string()).filter(|other| *other != id).collect();
    desk.run(&format!("topics f merge {} {id}", others[6]));
    desk.run(&format!("topics f rename {} Renamed", others[0]));
    desk.run(&format!("topics f split {}", others[1]));
    desk.run("update f base.csv");

    let lesson = desk.json("teach f f/assignments.changed-1.csv --known name");
    assert_eq!((&lesson["taught"], &lesson["opened"]), (&1.into(), &serde_json::json!([])));
    assert_eq!(desk.column(TABLE, "topic")[0], others[6]);
}

#[test]
fn a_spreadsheet_may_sort_the_table_and_spoil_its_texts() {
    let desk = fitted();
    let (id, name) = other_topic(&desk, 401);
    change(&desk, 400, &[("name", &name)]);
    change(&desk, 401, &[("name", &name), ("text", "03-Apr")]);
    desk.edit(TABLE, |_, row| {
        let confidence =
            row["confidence"].parse().map_or(String::new(), |share: f32| format!("{share:.2}"));
        row.insert("confidence".into(), confidence.replace('.', ","));
    });
    let table = desk.read(TABLE);
    let (header, rows) = table.split_once('\n').unwrap();
    desk.write(
        "saved.csv",
        format!("\u{feff}{header}\r\n{}", rows.lines().rev().collect::<Vec<_>>().join("\r\n")),
    );

    assert_eq!(
        desk.json("teach f/model.tersely saved.csv --known name --out alone.tersely")["taught"],
        2
    );
    desk.write("one.txt", "=printer jam\n");
    assert!(desk.run("predict alone.tersely one.txt").0.contains(&format!("1,{id},")));
    assert_eq!(desk.json("teach f saved.csv --known name")["taught"], 2);
    assert_eq!(desk.column(TABLE, "topic")[400..], [id.clone(), id]);
}

#[test]
fn any_other_table_teaches_all_its_filled_rows() {
    let desk = fitted();
    desk.write(
        "few.csv",
        "category,message\nToner,\"3/4 toner\"\n,login fails\ntoner ,toner is leaking\n",
    );
    let lesson = desk.json("teach f few.csv --known category");
    assert_eq!((&lesson["taught"], &lesson["opened"]), (&2.into(), &serde_json::json!([8])));
    let names = desk.column(TABLE, "name");
    assert_eq!((names.len(), names[401].as_str()), (402, "Toner"));
}

#[test]
fn what_cannot_teach_is_named_and_changes_nothing() {
    let desk = fitted();
    desk.write("blank.csv", "text,category\npaper jam, \nlogin failed,\n");
    desk.write("ids.csv", "text,category\npaper jam,99\n");
    desk.write("ours.csv", desk.read(TABLE));
    let (_, name) = other_topic(&desk, 0);
    change(&desk, 0, &[("name", &name)]);
    let before = desk.snapshot("f");
    for command in ["teach f", "fit --out f"] {
        desk.fails(
            &format!("{command} blank.csv --known category"),
            2,
            &["--known", "\"category\""],
        );
        desk.fails(&format!("{command} blank.csv --known nowhere"), 2, &["--known", "nowhere"]);
    }
    desk.fails("teach f ours.csv --known name", 2, &["\"name\" was not changed"]);
    desk.fails(&format!("teach f {TABLE} --known topic"), 2, &["--known name takes those"]);
    desk.edit("ours.csv", |at, row| row.extend((at == 4).then(|| ("topic".into(), "99".into()))));
    desk.fails("teach f ours.csv --known topic", 2, &["row 5", "no topic 99"]);
    desk.fails("teach f ids.csv --known category", 2, &["row 1", "no topic 99"]);
    desk.fails("predict f base.csv --off-topic 2", 2, &["--off-topic is 2"]);
    assert!(desk.snapshot("f") == before);
}

#[test]
fn a_new_name_does_not_scramble_small_topics() {
    let desk = Desk::new();
    desk.write("known.csv", "text,known\nprinter paper jam,Jams\nreset login password,Resets\n");
    desk.run("fit base.csv --topics 2 --out f");
    let before = desk.column("f/assignments.csv", "topic");
    desk.run("teach f known.csv --known known");
    let [topics, names] = ["topic", "name"].map(|name| desk.column("f/assignments.csv", name));
    for row in 0..6 {
        let taught = if row < 3 { "Jams" } else { "Resets" };
        assert!(topics[row] == before[row] || names[row] == taught, "{names:?}");
    }
}

#[test]
fn a_lesson_that_brings_nothing_new_moves_no_row() {
    let desk = fitted();
    let (_, name) = other_topic(&desk, 0);
    desk.write("one.csv", format!("text,known\n{:?},{name:?}\n", desk.column(TABLE, "text")[0]));
    desk.run("teach f one.csv --known known");
    for _ in 0..3 {
        assert_eq!(desk.json("teach f one.csv --known known")["moved"], 0);
    }
}

#[test]
fn a_table_of_another_fit_is_refused() {
    let desk = fitted();
    change(&desk, 0, &[("name", "Mine")]);
    desk.run("fit support.csv --topics 12 --out f");
    let before = desk.snapshot("f");
    for column in ["name", "topic"] {
        desk.fails(
            &format!("teach f f/assignments.changed-1.csv --known {column}"),
            2,
            &["another fit"],
        );
    }
    assert!(desk.snapshot("f") == before);
}

#[test]
fn our_table_is_known_with_most_columns_deleted() {
    let desk = fitted();
    let [mut names, texts] = ["name", "text"].map(|column| desk.column(TABLE, column));
    names[0] = "Mine".into();
    let mut bare = csv::Writer::from_writer(Vec::new());
    bare.write_record(["name", "text"]).unwrap();
    names.iter().zip(&texts).for_each(|(name, text)| bare.write_record([name, text]).unwrap());
    desk.write("bare.csv", bare.into_inner().unwrap());
    assert_eq!(desk.json("teach f bare.csv --known name")["taught"], 1);

    desk.write("textless.csv", "row,name\n1,Mine\n");
    desk.fails("teach f textless.csv --known name", 2, &["must keep its texts"]);
}

#[test]
fn a_cell_from_before_an_edit_opens_no_topic() {
    let desk = fitted();
    let (id, name) = other_topic(&desk, 0);
    change(&desk, 0, &[("fix", &name)]);
    desk.run(&format!("teach f {TABLE} --known fix"));
    desk.run(&format!("topics f rename {id} Renamed"));
    change(&desk, 1, &[("fix", "Renamed")]);
    assert_eq!(desk.json(&format!("teach f {TABLE} --known fix"))["opened"], serde_json::json!([]));

    let row = desk.column(TABLE, "topic").iter().position(|topic| *topic != id).unwrap();
    change(&desk, row, &[("name", "Renamed")]);
    change(&desk, 0, &[("name", "Mine")]);
    desk.write("old.csv", desk.read(TABLE));
    desk.run(&format!("topics f split {id}"));
    let (summary, warnings) = desk.run("teach f old.csv --known name");
    assert!(
        summary.contains("Taught 1 row.")
            && warnings.contains("since been split, and so were not taught: 1")
    );
}
