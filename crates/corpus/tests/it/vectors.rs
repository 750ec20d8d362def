//! The word-vector readers.

use std::io::Write;

use ndarray::{Array2, array};
use proptest::collection::vec;
use proptest::prelude::*;
use tersely_corpus::vectors::{Error, WordVectors};
use tersely_corpus::{Corpus, Vocabulary};

fn read(bytes: impl AsRef<[u8]>, words: &[&str]) -> Result<WordVectors, Error> {
    let mut vocabulary = Vocabulary::new();
    words.iter().for_each(|word| drop(vocabulary.insert(word)));
    WordVectors::from_reader(bytes.as_ref(), &vocabulary)
}

fn binary(entries: &[(&[u8], &[f32])], end: &[u8]) -> Vec<u8> {
    let mut bytes = format!("{} {}\n", entries.len(), entries[0].1.len()).into_bytes();
    for (word, values) in entries {
        let values: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        bytes.extend([word, &b" "[..], &values, end].concat());
    }
    bytes
}

proptest! {
    #[test]
    fn every_format_gives_the_same_vectors(width in 2..9usize, cells in vec(-9.0..9.0f32, 24)) {
        let words = ["7", "crème", "jam"];
        let rows: Vec<&[f32]> = cells.chunks(width).take(3).collect();
        let line = |(word, row): (&&str, &&[f32])| row.iter().fold(word.to_string(), |line, value| format!("{line} {value}"));
        let lines: Vec<String> = words.iter().zip(&rows).map(line).collect();
        let entries: Vec<_> = words.iter().map(|word| word.as_bytes()).zip(rows.iter().copied()).collect();
        let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        zipped.write_all(&binary(&entries, b""))?;
        let files = [
            lines.join("\n").into_bytes(),
            format!("\u{feff}3 {width}\r\n{} \r\n\r\n", lines.join(" \r\n")).into_bytes(),
            binary(&entries, b"\n"),
            zipped.finish()?,
        ];
        let expected = Array2::from_shape_vec((3, width), rows.concat())?;
        for file in files {
            let vectors = read(file, &words)?;
            prop_assert_eq!(vectors.matrix(), expected.view());
        }
    }
}

#[test]
fn the_last_fields_are_the_vector() {
    let vectors =
        read("route 66 1 1\nhelp desk 0.1 0.2\n7 3 4\n", &["help desk", "7", "help"]).unwrap();
    assert_eq!(vectors.matrix(), array![[0.1, 0.2], [3.0, 4.0], [0.0, 0.0]]);
    assert_eq!(vectors.coverage(&Corpus::from_dense(array![[1, 2, 1]].view()).unwrap()), 0.75);
    assert_eq!(read("7 3\njam 4\n", &["7"]).unwrap().matrix(), array![[3.0]]);
}

#[test]
fn an_exact_entry_beats_one_in_another_case() {
    let vectors =
        read("Jam 1 1\njam 2 2\nJAM 3 3\nParis 4 4\nPARIS 5 5\n", &["jam", "paris"]).unwrap();
    assert_eq!(vectors.matrix(), array![[2.0, 2.0], [4.0, 4.0]]);
}

#[test]
fn a_word_cut_in_mid_character_is_skipped() {
    let file =
        binary(&[(b"jam", &[1.0, 2.0]), (b"cr\xc3", &[3.0, 4.0]), (b"toner", &[5.0, 6.0])], b"\n");
    let vectors = read(file, &["toner", "jam"]).unwrap();
    assert_eq!((vectors.matrix(), vectors.skipped()), (array![[5.0, 6.0], [1.0, 2.0]].view(), 1));
}

#[test]
fn broken_files_name_the_line() {
    let message = |file: &[u8]| read(file, &["a"]).unwrap_err().to_string();
    assert_eq!(
        message(b"a 1 2\nb NaN 2\n"),
        "line 2 holds a number that is not finite, or beyond 1e15"
    );
    assert_eq!(message(b"a 1\nb 1 2\nc 1 2\n"), "line 1 is not a word followed by 2 numbers");
    assert!(message(b"2 2\na 1 2\nb 0.5 1 2\n").starts_with("line 3 is not"));
    assert_eq!(message(b"3 2\na 1 2\n"), "the header promises 3 vectors, but the file holds 1");
    assert!(message(b"1 99999999999\n").contains("99999999999 dimensions"));
    assert!(
        message(b"id,text\n1,hello\n").contains("not a GloVe")
            && message(b"").contains("not a GloVe")
    );
    let file = binary(&[(b"a", &[1.0, 2.0]), (b"b", &[3.0, 4.0])], b"");
    assert!(message(&file[..file.len() - 1]).starts_with("line 3 is not"));
}
