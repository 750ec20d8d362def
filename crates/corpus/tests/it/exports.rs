//! Tables as survey tools, databases and programs write them.

use std::io::Read;

use proptest::prelude::*;
use tersely_corpus::table::{Error, Options, Remark, Row, Table};

/// The header and the rows, with bars between their cells, and the remarks.
fn read_with(
    options: Options,
    content: impl Read + Send,
) -> Result<(Vec<String>, Vec<Remark>), Error> {
    let mut table = options.read(content)?;
    let (mut lines, mut row) = (vec![table.columns().join("|")], Row::new());
    while table.read_row(&mut row)? {
        let cells: Vec<&str> = (0..table.columns().len()).map(|column| row.cell(column)).collect();
        lines.push(cells.join("|"));
    }
    Ok((lines, table.remarks()))
}

#[track_caller]
fn read(name: &str, content: &str) -> (Vec<String>, Vec<Remark>) {
    read_with(Table::options().name(name), content.as_bytes()).unwrap()
}

#[test]
fn a_question_above_dated_answers_is_a_header() {
    for time in ["2025/04/03 9:30:00", "4/3/2025 9:30:00 AM GMT+1"] {
        let header = "Timestamp,What could we do better next time?";
        let (lines, _) =
            read("a.csv", &format!("{header}\n{time},parcel late\n{time},card declined"));
        assert_eq!((lines[0].replace('|', ","), lines.len()), (header.to_owned(), 3));
    }
}

#[test]
fn labels_below_a_header_are_no_answers() {
    let questions = "ResponseId,Q1\nResponse ID,What went wrong?\n";
    let ids = r#""{""ImportId"":""_recordId""}","{""ImportId"":""QID1_TEXT""}""#;
    let monkey = "Respondent ID,What went wrong with your last order?\n,Open-Ended Response\n";
    for (above, count) in
        [(format!("{questions}{ids}\n"), 2), (questions.into(), 1), (monkey.into(), 1)]
    {
        let (lines, remarks) = read("a.csv", &format!("{above}R_1,parcel late\nR_2,card declined"));
        assert_eq!(lines[1..], ["R_1|parcel late", "R_2|card declined"]);
        assert_eq!(remarks, [Remark::SurveyLabels { count }]);
    }
}

#[test]
fn a_first_answer_is_neither_header_nor_label() {
    let headless = "the parcel came very late and was wet,none\ncard declined,3\nbox wet,4";
    let read_as_csv = read_with(Table::options().name("a.csv"), headless.as_bytes());
    assert!(matches!(read_as_csv, Err(Error::AmbiguousHeader { line: 1 })));
    assert_eq!(read("a.csv", "id,text,type\n,parcel late,Response").0.len(), 2);
}

#[test]
fn columns_of_one_name_are_numbered() {
    let (lines, _) = read("a.csv", "note,note,note.1,note\na,b,c,d");
    assert_eq!(lines[0], "note|note.2|note.1|note.3");
}

#[test]
fn backslashes_are_escapes_only_where_standard_csv_fails() {
    let escaped = [
        (r#""box said \"fragile\", arrived broken""#, r#"box said "fragile", arrived broken"#),
        (r#""said \"hi\" in C:\\temp\new""#, r#"said "hi" in C:\temp\new"#),
        (r#""a screen of 5\"""#, r#"a screen of 5""#),
        (r#""5\", broken""#, r#"5", broken"#),
        ("\"two\nlines \\\"here\\\"\"", "two\nlines \"here\""),
        (r"late\, and wet", "late, and wet"),
    ];
    for (cell, text) in escaped {
        let (lines, remarks) = read("a.csv", &format!("id,text\n1,{cell}\n2,card declined"));
        assert_eq!(lines[1..], [format!("1|{text}"), "2|card declined".into()]);
        assert_eq!(remarks, [Remark::Backslashes]);
    }
    let far = format!("id,text\n{}2,\"said \\\"hi\\\"\"", "1,card declined\n".repeat(20_000));
    assert_eq!(read("a.csv", &far).0[20_001], "2|said \"hi\"");
}

proptest! {
    #[test]
    fn standard_csv_keeps_its_backslashes(rows in prop::collection::vec(["a[a\\\\\",\n]{0,6}", "[a\\\\\",\n]{0,6}"], 1..6)) {
        let mut writer = csv::Writer::from_writer(b"id,text\n".to_vec());
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let options = Table::options().name("a.csv").expected_columns(["text"]);
        let (lines, _) = read_with(options, &writer.into_inner().unwrap()[..]).unwrap();
        prop_assert_eq!(&lines[1..], rows.iter().map(|row| row.join("|")).collect::<Vec<_>>());
    }
}

#[test]
fn a_bad_record_keeps_its_row() {
    for bad in ["[1]", r#"{"text":"car"#, r#"{"text":"car","#, "oops, no: json", "}"] {
        for name in ["a.jsonl", "a.json", "-"] {
            let (lines, remarks) =
                read(name, &format!("{{\"text\":\"a\"}}\n{bad}\n{{\"text\":\"b\"}}\n"));
            assert_eq!(lines, ["text", "a", "", "b"]);
            assert!(matches!(remarks[..], [Remark::BadRecords { count: 1, first: 2, .. }]));
        }
    }
    assert_eq!(
        read("a.jsonl", "[1]\n{\"text\":\"a\"}\n{\"text\":\"b\"}").0,
        ["text", "", "a", "b"]
    );
    assert_eq!(read("a.json", r#"[{"text":"a"},[1],{"text":"b"}]"#).0, ["text", "a", "", "b"]);
    let mostly = read_with(Table::options(), &b"{\"text\":\"a\"}\n[1]\n[2]"[..]);
    assert!(matches!(mostly, Err(Error::BadJson { line: 2, .. })));
}

#[test]
fn values_come_as_programs_write_them() {
    let cases = [
        (r#"[{"text":"NaN","score":NaN,"low":-Infinity}]"#, "NaN||"),
        (r#"{"rows":[{"text":"late \ud83d \ud83d\ude00 \ude00"}]}"#, "late \u{fffd} 😀 \u{fffd}"),
        (r#"[{"id":18446744073709551617,"price":1.50}]"#, "18446744073709551617|1.50"),
    ];
    for (json, row) in cases {
        assert_eq!(read("-", json).0[1..], [row]);
    }
}

#[test]
fn json_holds_a_table_in_many_ways() {
    for json in [
        r#"{"101":{"text":"parcel late"},"102":{"text":"card lost"}}"#,
        r#"{"101":"parcel late","102":"card lost"}"#,
        r#"{"id":{"0":101,"1":102},"text":{"0":"parcel late","1":"card lost"}}"#,
        r#"{"id":[101,102],"text":["parcel late","card lost"]}"#,
        r#"{"columns":["id","text"],"index":[0,1],"data":[[101,"parcel late"],[102,"card lost"]]}"#,
        r#"{"users":[{"id":1}],"tickets":[{"id":101,"text":"parcel late"},{"id":102,"text":"card lost"}]}"#,
        "{\n \"id\": 101,\n \"text\": \"parcel late\"\n}\n{\n \"id\": 102,\n \"text\": \"card lost\"\n}",
    ] {
        assert_eq!(
            read("a.json", json).0,
            ["id|text", "101|parcel late", "102|card lost"],
            "{json}"
        );
    }
    let indexed = r#"{"body":{"T-1":"late","T-2":"lost"},"who":{"T-1":"Al","T-2":"Bo"}}"#;
    assert_eq!(read("a.json", indexed).0, ["body|who", "late|Al", "lost|Bo"]);
    let single = r#"{"ticket":{"id":1,"body":"late"},"user":{"id":2,"name":"Al"}}"#;
    assert_eq!(read("a.json", single).0[1..], ["1|late|2|Al"]);
    let lettered = r#"{"a":{"id":1,"body":"late"},"b":{"id":2,"body":"lost"}}"#;
    assert_eq!(read("a.json", lettered).0, ["key|id|body", "a|1|late", "b|2|lost"]);
}

#[test]
fn a_list_among_equals_must_be_named() {
    let short = r#"{"open":[{"text":"late"}],"closed":[{"text":"lost"}]}"#;
    // So much is no longer looked at whole.
    for padding in [0, 65 << 20] {
        let json = || short.as_bytes().chain(std::io::repeat(b' ').take(padding));
        let unnamed = read_with(Table::options(), json());
        assert!(
            matches!(unnamed, Err(Error::AmbiguousList { keys }) if keys == ["open", "closed"])
        );
        assert_eq!(read_with(Table::options().list("closed"), json()).unwrap().0, ["text", "lost"]);
    }
    assert!(matches!(
        read_with(Table::options().list("all"), short.as_bytes()),
        Err(Error::MissingList { .. })
    ));
}
