//! What the command sets aside, and how it says so.

use serde_json::json;

use crate::common::Desk;

const FOUR: [&str; 4] = ["parcel late", "parcel lost", "card declined", "card blocked"];

fn desk_with(text: &str) -> Desk {
    let desk = Desk::new();
    desk.write("texts.txt", text);
    desk
}

#[test]
fn markup_and_handles_describe_no_topic_and_stay_in_the_outputs() {
    let cases = [
        (r#"<div class="note">caf&eacute;&nbsp;closed<br></div>"#, "café closed"),
        ("@shop_help @user_a parcel late", "parcel late"),
    ];
    for (text, words) in cases {
        let desk = desk_with(text);
        desk.run("fit texts.txt --out o --raw-text");
        assert_eq!(desk.column("o/topics.csv", "keywords"), [words]);
        assert_eq!(desk.column("o/assignments.csv", "text"), [text]);
    }
}

#[test]
fn footers_are_set_aside_and_quoted() {
    let footers = [
        "Sent from my mobile phone",
        "This message is confidential, delete it if received in error",
    ];
    let rows = footers.map(|footer| FOUR.map(|text| format!("{text}. {footer}\n")).concat());
    let desk = desk_with(&rows.concat().repeat(5));
    let (summary, _) = desk.run("fit texts.txt --out o --topics 2");

    let mut subjects = desk.column("o/topics.csv", "name");
    subjects.sort();
    assert_eq!(subjects, ["card / blocked", "parcel / late"]);
    let predicted = desk.json("predict o texts.txt --out week.csv --report week.html");
    for (place, footer) in footers.into_iter().enumerate() {
        assert!(summary.contains(&format!("\"{footer}\" (20)")), "{summary}");
        assert_eq!(
            predicted["cleaning"][0]["commonest"][place],
            json!({ "text": footer, "rows": 20 })
        );
        for page in ["o/report.html", "week.html"] {
            assert!(desk.read(page).contains(&format!("[\"{footer}\",20]")));
        }
    }
}

fn survey(placeholder: &str) -> Desk {
    let answers =
        [&[placeholder; 20][..], &FOUR, &["nobody would answer the phone", "phone queue too long"]];
    desk_with(&answers.concat().join("\n"))
}

#[test]
fn non_answers_are_counted_and_set_apart() {
    let desk = survey("Did not answer");
    let (summary, _) = desk.run("fit texts.txt --out o");
    assert!(summary.contains("non-answers: 20 rows, such as \"Did not answer\" (20)"), "{summary}");
    assert_eq!(desk.column("o/assignments.csv", "flag")[19..21], ["non-answer", ""]);
    assert_eq!(desk.column("o/assignments.csv", "status")[19..21], ["empty", "ok"]);
    assert_eq!(desk.json("update o texts.txt")["non_answers"], 20);
}

#[test]
fn an_unknown_placeholder_leads_its_topic_until_it_is_listed() {
    let desk = survey("Phone survey abandoned");
    let (summary, _) = desk.run("fit texts.txt --out o --topics 3");
    assert!(
        summary.contains("20 of its 22 rows are one text, \"Phone survey abandoned\""),
        "{summary}"
    );
    let first = |column| desk.column("o/topics.csv", column).remove(0);
    assert_eq!(
        (first("name"), first("distinct")),
        ("phone / survey / abandoned".into(), "3".into())
    );
    assert!(first("examples").starts_with("Phone survey abandoned | "));
    assert!(desk.read("o/report.html").contains(r#""texts":[["Phone survey abandoned",1,20]"#));

    // As Notepad saves it.
    let listed = "\u{feff}phone survey abandoned\r\n\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    desk.write("list.txt", listed.collect::<Vec<u8>>());
    assert_eq!(desk.json("fit texts.txt --out o --non-answers list.txt")["non_answers"], 20);
    assert_eq!(desk.json("predict o texts.txt --out week.csv")["non_answers"], 20);
}

#[test]
fn the_example_of_a_long_mail_begins_at_its_message() {
    let desk =
        desk_with(&format!("<style>{}</style><p>parcel late</p>", "p {margin:0} ".repeat(40)));
    desk.run("fit texts.txt --out o");
    assert_eq!(desk.column("o/topics.csv", "examples"), ["…parcel late</p>"]);
}

#[test]
fn wrong_flags_are_named() {
    let desk = Desk::new();
    desk.write("list.txt", "skipped");
    desk.write("blank.txt", "\n");
    let fit = "fit base.csv --out o";
    desk.fails(&format!("{fit} --clean html,soap"), 2, &["--clean", "\"soap\"", "boilerplate"]);
    desk.fails(&format!("{fit} --clean none,html"), 2, &["--clean"]);
    desk.fails(&format!("{fit} --clean html --non-answers list.txt"), 2, &["--non-answers"]);
    desk.fails(&format!("{fit} --non-answers blank.txt"), 1, &["blank.txt lists no text"]);
}
