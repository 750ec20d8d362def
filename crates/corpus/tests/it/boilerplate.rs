//! Telling what recurs and says nothing from what recurs and is the content.

use tersely_corpus::clean::{Cleaner, Sample, Step};

const THEMES: usize = 8;
const NAMES: [&str; 7] = ["Ada", "Bo", "Cy", "Di", "Eve", "Flo", "Gus"];

/// Five of the twelve words of the theme `row % THEMES`.
fn message(row: usize) -> String {
    let letter = |number: usize| char::from(b'a' + number as u8);
    let draw = |place: usize| (row * 5 + place + 1).pow(2) % 1009 % 12;
    let words = (0..5).map(|place| format!("{}o{}", letter(row % THEMES), letter(draw(place))));
    words.collect::<Vec<_>>().join(" ")
}

/// Asserts that learning from 400 texts that `dirty` makes of a row and its message leaves what is `kept`.
#[track_caller]
fn assert_left(dirty: impl Fn(usize, &str) -> String, kept: impl Fn(usize, &str) -> String) {
    let texts: Vec<String> = (0..400).map(|row| dirty(row, &message(row))).collect();
    let mut sample = Sample::default();
    texts.iter().for_each(|text| sample.add(text));
    let cleaner = Cleaner::new(&[Step::Boilerplate]).learn(&sample);
    for (row, text) in texts.iter().enumerate() {
        assert_eq!(cleaner.clean(text).text(), kept(row, &message(row)));
    }
}

fn the_message(_: usize, message: &str) -> String {
    message.to_owned()
}

#[test]
fn courtesies_go_with_their_names() {
    let cleaner = Cleaner::new(&[Step::Boilerplate]);
    for text in [
        "Hi,\ncard late",
        "Dear Mr. van Dijk,\ncard late\nYours sincerely\nJo Doe\nHead of Sales\n0123 456",
        "hello support team, card late\nthanks,\njo",
        "Hi Jo! card late Kind regards, Jo Doe Senior Engineer",
        "Sehr geehrte Damen und Herren,\ncard late\nMit freundlichen Grüßen\nJo",
        "card late\nBest,\nJo",
        "Beste Jan,\ncard late",
        "Name: Jo Doe\ncard late",
        "card late kind regards, jo doe senior engineer",
    ] {
        assert_eq!(cleaner.clean(text).text(), "card late", "{text}");
    }
    for text in [
        "Hello World in Haskell",
        "Late. Thanks for nothing",
        "Best card",
        "Thanks, Jo",
        "Hi",
        "Name: it is wrong",
        "Beste Qualität, schnelle Lieferung",
        "Customer: Cannot Login\nplease fix",
    ] {
        assert_eq!(cleaner.clean(text).text(), text);
    }
    let headline = cleaner.clean("Help? Thanks. Card Declined At Checkout");
    assert_eq!(headline.text(), "Help?\nCard Declined At Checkout");
}

#[test]
fn signatures_go_whatever_their_names_and_numbers() {
    let signed = |row: usize, message: &str| {
        let name = format!("{} {}son{}", NAMES[row % 7], NAMES[row / 7 % 7], "s".repeat(row / 49));
        match row % 3 {
            0 => format!("{message}\n{name}\nAcme Ltd\nCall me on 0123 {row} today."),
            1 => format!("[Ticket {row}] {message}\nWe value your privacy.\n{name}"),
            _ => message.to_owned(),
        }
    };
    assert_left(signed, the_message);
}

#[test]
fn footers_and_openings_need_no_sentence_end() {
    let footers = [" Sent from my iPhone", " get the app for android", ""];
    assert_left(|row, message| format!("{message}{}", footers[row % 3]), the_message);
    let both = |row: usize, message: &str| {
        format!("{message}{}{}", footers[row % 3], footers[row / 3 % 3])
    };
    assert_left(both, the_message);
    let common_words = [" Please call me back", " Call me back please", " Do call back please"];
    assert_left(|row, message| format!("{message}{}", common_words[row % 3]), the_message);
    assert_left(|_, message| format!("message from our web form {message}"), the_message);
}

#[test]
fn a_footer_ends_the_signature_that_it_is_glued_to() {
    let signed = |row: usize, message: &str| {
        let name = format!("{} {}son", NAMES[row % 7], NAMES[row / 7 % 7]);
        format!("{message} Kind regards, {name} Office Manager Sent from my iPhone")
    };
    assert_left(signed, the_message);
}

#[test]
fn a_sentence_that_tells_the_theme_stays() {
    let forms: [fn(usize, &str) -> String; 3] = [
        |row, message| format!("It is about {}. {message}", "x".repeat(row % THEMES + 1)),
        |row, message| format!("Error {}. {message}", 400 + row % THEMES),
        |row, message| format!("{message}\nDesk {}", "Xy".repeat(row % THEMES + 1)),
    ];
    for form in forms {
        assert_left(|row, message| format!("{}\nSent by post", form(row, message)), form);
    }
}

#[test]
fn a_word_of_the_messages_stays_where_it_is_a_heading() {
    let headed = |row: usize, message: &str| match row % 21 {
        0 => format!("Scala: {message}"),
        1..5 => format!("{} scala {}", &message[..3], &message[4..]),
        _ => message.to_owned(),
    };
    assert_left(headed, headed);
}

#[test]
fn the_frame_of_a_question_stays() {
    let question = |row: usize, message: &str| match row % 5 {
        0 => format!("what is a fear of {}", &message[..3]),
        _ => message.to_owned(),
    };
    assert_left(question, question);
}

#[test]
fn texts_that_all_recur_keep_their_message() {
    let stock = |row: usize, _: &str| format!("{}.", message(row % 16));
    let footers =
        ["Sent by post", "Sent by hand", "Posted by post", "Written by hand", "Hand written"];
    let signed = |row: usize, _: &str| {
        format!("{} {}\n{}", stock(row, ""), footers[row % 5], NAMES[row % 7])
    };
    assert_left(signed, stock);
}
