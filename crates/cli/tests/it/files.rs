//! Several files as one table, and the columns that a model remembers.

use crate::common::Desk;

#[test]
fn columns_of_several_files_are_matched_by_name() {
    let desk = Desk::new();
    desk.write("a.csv", "id,text\n1,parcel late\n");
    desk.write("b.jsonl", r#"{"Text": "card declined", "shop": "Leeds", "ID": 2}"#);
    let (_, warnings) = desk.run("fit a.csv b.jsonl --keep-columns --out o");
    assert_eq!(desk.column("o/assignments.csv", "text"), ["parcel late", "card declined"]);
    assert_eq!(desk.column("o/assignments.csv", "id"), ["1", "2"]);
    assert!(warnings.contains(r#"in a.csv: it lacks the columns ["shop"]"#), "{warnings}");

    desk.write("c.csv", "id,body\n3,fee too high\n");
    desk.fails("fit a.csv c.csv --text text --out o", 2, &["in c.csv", "no column \"text\""]);
    desk.fails("fit a.csv missing.csv --out o", 1, &["in missing.csv"]);
    desk.fails("fit a.csv - --out o", 2, &["standard input"]);
}

#[test]
fn a_folder_is_read_in_the_order_of_its_names_and_without_its_results() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("in/shop=New%20York")).unwrap();
    for (name, content) in [
        ("part-10.csv", "text\ncard declined\n"),
        ("part-2.csv", "text\nparcel late\n"),
        ("part-3.csv", ""),
        ("shop=New%20York/part-0.csv", "text\nfee too high\n"),
        ("_SUCCESS", ""),
        (".part-2.csv.crc", "crc"),
        ("metadata.json", "{\"rows\": 3}"),
        ("README.txt", "Exported in May"),
    ] {
        desk.write(&format!("in/{name}"), content);
    }
    for _ in 0..2 {
        let (_, warnings) = desk.run("fit in --keep-columns --out in/o");
        assert_eq!(
            desk.column("in/o/assignments.csv", "text"),
            ["parcel late", "card declined", "fee too high"]
        );
        assert_eq!(desk.column("in/o/assignments.csv", "shop"), ["", "", "New York"]);
        assert!(warnings.contains("skipped: 2, such as README.txt"), "{warnings}");
    }
    desk.fails("fit in --out in", 2, &["among the files"]);
    desk.fails("predict in/o in --out in/new/week.csv", 2, &["among the files"]);
}

#[test]
fn a_model_remembers_its_text_columns() {
    let desk = Desk::new();
    desk.write(
        "a.csv",
        "subject,body\nparcel,it came late and wet again\ncard,it was declined at the till\n",
    );
    desk.run("fit a.csv --text subject --text body --out o");
    let as_fitted = (desk.read("o/assignments.csv"), String::new());
    assert_eq!(desk.run("predict o a.csv"), as_fitted);
    desk.write("b.csv", "Body,Subject\nit never came at all,walrus\n");
    desk.run("update o b.csv");
    assert!(
        desk.column("o/assignments.csv", "text")[2] == "walrus it never came at all"
            && desk.run("topics o").0.contains("walrus")
    );
    assert!(desk.run("predict o b.csv").0.contains("walrus it never came"));
    assert!(!desk.run("predict o b.csv --text body").0.contains("walrus it"));

    let (_, note) = desk.run("predict o base.csv");
    assert!(note.contains(r#"fitted on the columns ["subject", "body"]"#), "{note}");
}

#[test]
fn a_remembered_question_gives_away_the_header() {
    let desk = Desk::new();
    desk.write("a.csv", "What could we do better next time?\nparcel late\n");
    desk.run("fit a.csv --header-line 1 --out o");
    assert_eq!(desk.run("predict o a.csv").0, desk.read("o/assignments.csv"));
}

#[test]
fn a_second_column_of_a_name_and_a_list_can_be_named() {
    let desk = Desk::new();
    desk.write("a.csv", "id,comment,comment\n1,parcel late,card declined\n");
    desk.run("fit a.csv --text comment.1 --out o");
    assert_eq!(desk.column("o/assignments.csv", "text"), ["card declined"]);

    desk.write("a.json", r#"{"open":[{"text":"late"}],"closed":[{"text":"lost"}]}"#);
    desk.fails("fit a.json --out o", 2, &["closed", "--list"]);
    desk.fails("fit a.csv --list open --out o", 2, &["--list does not apply"]);
    assert_eq!(desk.json("fit a.json --list open --out o")["topics"][0]["words"][0], "late");
}

#[test]
fn odd_dates_get_warnings() {
    let desk = Desk::new();
    desk.write(
        "a.csv",
        "text,date\nlate,13/04/2025\nlost,04/13/2025\nwet,03/04/2025\ntorn,01/01/1900\n",
    );
    desk.fails("fit a.csv --date date --out o", 2, &["--date-order"]);
    for command in ["fit a.csv --out o", "predict o a.csv --report page.html"] {
        let (_, warnings) = desk.run(&format!("{command} --date date --date-order dmy"));
        for words in [
            "month first: 1, from row 2",
            "day first: 1",
            "\"04/13/2025\" is no clear date",
            "placeholder date 1900-01-01",
        ] {
            assert!(warnings.contains(words), "{warnings}");
        }
    }
}
