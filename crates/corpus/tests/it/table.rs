//! The table readers.

use std::io::{Read, Write};

use flate2::{Compression, write::GzEncoder};
use proptest::collection::vec;
use proptest::prelude::*;
use tersely_corpus::table::{Error, Format, Row, Table};

fn read(source: impl Read + Send, format: Format) -> Result<Vec<Vec<String>>, Error> {
    let mut table = Table::options().format(format).expected_columns(["text"]).read(source)?;
    let (mut rows, mut row) = (Vec::new(), Row::new());
    while table.read_row(&mut row)? {
        rows.push((0..table.columns().len()).map(|column| row.cell(column).to_owned()).collect());
    }
    Ok(rows)
}

fn csv(text: &str) -> Result<Vec<Vec<String>>, Error> {
    read(text.as_bytes(), Format::Csv)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

proptest! {
    #[test]
    fn reads_back_what_the_csv_crate_writes(
        rows in vec(vec("[aé,\t\" ]{0,8}|[aé,\"\n ]{0,8}", 2), 0..20), tabs: bool, crlf: bool, zipped: bool,
    ) {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(if tabs { b'\t' } else { b',' })
            .terminator(if crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
            .from_writer(Vec::new());
        writer.write_record(["id", "text"]).unwrap();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let bytes = writer.into_inner().unwrap();
        let bytes = if zipped { gzip(&bytes) } else { bytes };
        let rows: Vec<_> = rows.into_iter().filter(|row| !row.concat().trim().is_empty()).collect();
        prop_assert_eq!(read(&bytes[..], if tabs { Format::Tsv } else { Format::Csv }).unwrap(), rows);
    }
}

#[test]
fn a_blank_line_is_a_row_only_in_a_single_column() {
    assert_eq!(csv("text\r\na\r\n\r\nb\r\n").unwrap(), [["a"], [""], ["b"]]);
    assert_eq!(csv("id,text\n1,a\n\n2\n").unwrap(), [["1", "a"], ["2", ""]]);
    assert_eq!(read(&b"a, \"b\r\rc"[..], Format::Lines).unwrap(), [["a, \"b"], [""], ["c"]]);
}

#[test]
fn a_stray_quote_never_swallows_rows() {
    assert_eq!(csv("id,text\n1,\"Hi\" she said\n").unwrap(), [["1", "\"Hi\" she said"]]);
    for text in ["id,text\n1,\"oops\n2,b\n", "id,text\n1,\"oops\n2,a 5\" disk\n"] {
        assert!(matches!(csv(text), Err(Error::UnclosedQuote { line: 2 })));
    }
}

#[test]
fn two_stray_quotes_do_not_merge_the_rows_of_a_tsv_file() {
    let file = "id\ttext\n1\t\"oops\n2\tfine\n3\ta screen of 24\"\n";
    assert!(matches!(read(file.as_bytes(), Format::Tsv), Err(Error::UnclosedQuote { line: 2 })));
}

#[test]
fn malformed_files_name_the_line() {
    assert!(matches!(csv(""), Err(Error::Empty)));
    assert!(matches!(csv("id,text\n1,a\n2,b,c\n"), Err(Error::TooManyCells { line: 3, .. })));
    let zipped = gzip("id,text\n1,a\n".repeat(99).as_bytes());
    assert!(matches!(read(&zipped[..zipped.len() - 9], Format::Csv), Err(Error::Io(_))));
}

#[test]
fn an_endless_row_is_refused() {
    let endless = b"text\n".chain(std::io::repeat(b'a'));
    assert!(matches!(read(endless, Format::Csv), Err(Error::RowTooLong { line: 2 })));
}

#[test]
fn columns_match_loosely_and_misses_list_them() {
    let table =
        Table::options().format(Format::Csv).read("\u{feff}ID, Ticket Text\n".as_bytes()).unwrap();
    assert_eq!((table.column("id").unwrap(), table.column("ticket text").unwrap()), (0, 1));
    let message = table.column("body").unwrap_err().to_string();
    assert_eq!(message, r#"there is no column "body"; the columns are ["ID", "Ticket Text"]"#);
}

#[test]
fn json_gives_the_cells_of_its_records() {
    let expected = [["1", "a\nb"], ["2", ""]];
    let records = r#"{"id": 1, "text": "a\nb"}|{"text": null, "id": 2}"#;
    assert_eq!(read(records.replace('|', "\n").as_bytes(), Format::JsonLines).unwrap(), expected);
    assert_eq!(
        read(format!("[{}]", records.replace('|', ",")).as_bytes(), Format::Json).unwrap(),
        expected
    );
    assert!(matches!(
        read(&b"{\"text\": 1}\n{oops}\n"[..], Format::JsonLines),
        Err(Error::BadJson { line: 2, .. })
    ));
}

#[test]
fn endless_records_and_quotes_are_refused() {
    for (start, filler) in [(&b"[{\"text\": \""[..], b'a'), (b"[", b'['), (b"text\n\"", b'\n')] {
        assert!(
            read(
                start.chain(std::io::repeat(filler)),
                if start[0] == b'[' { Format::Json } else { Format::Csv }
            )
            .is_err()
        );
    }
}

/// The texts of a stream about which nothing is known.
fn guessed(content: &str) -> Result<Vec<String>, Error> {
    let mut table = Table::options().read(content.as_bytes())?;
    let (column, mut row, mut texts) = (table.text_column(&[])?, Row::new(), Vec::new());
    while table.read_row(&mut row)? {
        texts.push(row.cell(column).to_owned());
    }
    Ok(texts)
}

#[test]
fn a_first_row_of_data_is_never_taken_for_a_header() {
    for file in
        ["T1,paper jam\nT2,toner low\nT3,login fails\n", "the print is faded on the left\njam\n"]
    {
        assert!(matches!(
            Table::options().name("a.csv").read(file.as_bytes()),
            Err(Error::AmbiguousHeader { line: 1 })
        ));
    }
    assert_eq!(
        guessed("id,message,,\n1,the paper jam again,7,8\n2,my toner is low,7,9\n").unwrap(),
        ["the paper jam again", "my toner is low"]
    );
}

#[test]
fn prose_with_commas_is_plain_lines() {
    let lines = ["Hello, my printer", "Hi, the wifi", "Thanks, all fine", "Sorry, no toner"];
    assert_eq!(guessed(&lines.join("\n")).unwrap(), lines);
    assert_eq!(guessed("jam;again").unwrap(), ["jam;again"]);
    assert_eq!(guessed("text\n\"jam, again\"\n").unwrap(), ["jam, again"]);
    assert_eq!(
        Table::options()
            .expected_columns(["text"])
            .read(lines.join("\n").as_bytes())
            .unwrap()
            .columns(),
        ["text"]
    );
}

#[test]
fn json_is_rows_or_an_error() {
    assert_eq!(guessed(r#"{"a": {"n": 2}, "data": {"rows": [{"text": "x"}, {"text": "y"}], "next": null}, "b": 1}"#).unwrap(), ["x", "y"]);
    assert_eq!(guessed(r#"{"id": 1, "text": "x"}"#).unwrap(), ["x"]);
    for file in [r#"{"text": ["x", "y"], "id": [1]}"#, r#"{"text": "x", "tags": [{"name": "y"}]}"#]
    {
        assert!(matches!(guessed(file), Err(Error::NotRecords)), "{file}");
    }
}

#[test]
fn rows_between_two_stray_quotes_get_a_remark() {
    let mut table = Table::options()
        .expected_columns(["text"])
        .read(&b"id,text\n1,\"jam\n2,wifi\n3,screen 15\"\n"[..])
        .unwrap();
    while table.read_row(&mut Row::new()).unwrap() {}
    assert_eq!(table.remarks(), [tersely_corpus::table::Remark::StrayQuote { line: 2 }]);
}
