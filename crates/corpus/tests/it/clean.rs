//! The steps of cleaning that need to learn nothing, and what holds for every step.

use proptest::prelude::*;
use tersely_corpus::clean::{Cleaned, Cleaner, NonAnswers, Removals, Sample, Step};

fn strip_html(text: &str) -> Cleaned<'_> {
    Cleaner::new(&[Step::Html]).clean(text)
}

fn strip_quotes(text: &str) -> Cleaned<'_> {
    Cleaner::new(&[Step::Quotes]).clean(text)
}

#[test]
fn markup_leaves_its_visible_text() {
    let cases = [
        (r#"<div class="note">caf&eacute;&nbsp;closed<br></div>"#, "café closed"),
        ("<html><head><title>Mail</title><style>p > a {color:red}</style></head>late", "late"),
        ("<P CLASS=MsoNormal>pass<b>word</b><o:p></o:p></P><p>lost", "password\nlost"),
        ("<!--[if mso]><xml>junk</xml><![endif]--><td>card</td><td>late</td>", "card\nlate"),
        (r#"<div style="display: none"><div>teaser</div>more</div><p>late</p>"#, "late"),
        ("<script>if (a<b) go()</script><p>late</p>", "late"),
        ("card<br>late", "card\nlate"),
        ("card <br /> late <br /> again", "card\nlate\nagain"),
        ("<p> card late </p>", "card late"),
        ("<p>a < b in List<T> of &lt;div&gt;</p>", "a < b in List<T> of <div>"),
        ("<p>late</p><blockquote>when<br>why</blockquote>", "late\n> when\n> why"),
        ("<div><span>cut short <a href=\"https://exa", "cut short"),
        ("fish &amp; chips&#39; &#x41; in a <div>", "fish & chips' A in a <div>"),
    ];
    for (markup, visible) in cases {
        assert_eq!(strip_html(markup).text(), visible);
    }
}

#[test]
fn a_text_about_markup_keeps_its_words() {
    for text in [
        "How to centre a <div> in <body>",
        "<div> is not showing",
        "Convert List<T> to List<Table>",
        "Text between <div> and </div> is lost",
        "An empty <p></p> has no height",
        "<br> vs <br/> in xhtml",
        "How to set <title>My Page</title> dynamically",
        "Why does <div>text</div> overflow?",
        "Replace <br> in nested <li>s",
        "<input type=\"file\"> does nothing\nThanks",
        "a < b && c > d, login&register",
    ] {
        assert_eq!(strip_html(text).text(), text);
    }
}

#[test]
fn earlier_messages_go() {
    let header = "From: Jo <jo@example.com>\nSent: 3 May 2025 10:30\nTo: Desk\nSubject: fees";
    for quote in [
        "\n> Have you tried\n>> again?",
        "\n\nOn Mon, 3 May 2025 at 10:30, Jo <jo@example.com>\nwrote:\nHave you tried again?",
        " On 3 May, Jo wrote: > Have you tried again?",
        "\nAm 03.05.2025 um 10:30 schrieb Jo Doe:\nNochmal?",
        "\nLe 3 mai 2025, Jo a écrit :\nEncore ?",
        "\nпн, 3 мая 2025 г. в 10:00, Jo <jo@example.com>:\nЕщё раз?",
        "\njo@example.com wrote:\nHave you tried again?",
        "\n-----Original Message-----\nHave you tried again?",
        &format!("\n{header}\n\nHave you tried again?"),
        &format!(" {} Have you tried again?", header.replace('\n', " ")),
        "\nVon: Jo\nGesendet: Montag\nAn: Desk\nBetreff: Gebühr\nNochmal?",
    ] {
        assert_eq!(
            strip_quotes(&format!("RE: Re: card still late{quote}")).text(),
            "card still late"
        );
    }
}

#[test]
fn what_a_mail_is_about_stays() {
    let header = "From: Jo <jo@example.com>\nDate: 3 May 2025\nSubject: Re: fees\nTo: Desk";
    let cases = [
        ("On 3 May, Jo wrote:\n> Did it come?\nNot yet.".to_owned(), "Not yet."),
        (
            format!("Please look.\n---- Forwarded message ----\n{header}\n\nToo high"),
            "Please look.\nfees\nToo high",
        ),
        (format!("Fwd: look at this\n{header}\nToo high"), "look at this\nfees\nToo high"),
        (format!("[EXTERNAL EMAIL]\n{header}\nToo high"), "[EXTERNAL EMAIL]\nfees\nToo high"),
        (format!("Please see below.\n{header}\nToo high"), "Please see below.\nfees\nToo high"),
        (format!("FYI\n{header}\nToo high"), "FYI\nfees\nToo high"),
        (
            "A new enquiry\nFrom: jo@example.com\nSubject: fees\nToo high".into(),
            "A new enquiry\nfees\nToo high",
        ),
    ];
    for (mail, kept) in cases {
        assert_eq!(strip_quotes(&mail).text(), kept);
    }
    for text in [
        "> only a quote",
        "waiting\n> 5 days",
        "Still no refund. On 3 May I wrote to you about this: it arrived crushed",
        "Still no refund. On 3 May I wrote: it arrived crushed",
        "The bank wrote: no refund",
        "Change my booking\nFrom: Leeds\nTo: York\nDate: 3 May",
    ] {
        assert_eq!(strip_quotes(text).text(), text);
    }
}

#[test]
fn handles_go_unless_they_are_kept() {
    let text = "@115712 .@Jo.Doe@example.social: @Media at jo@example.com, 2 @ £3";
    let cleaner = Cleaner::new(&[Step::Handles]).with_kept_handles(vec!["@media".into()]);
    assert_eq!(cleaner.clean(text).text(), " .: @Media at jo@example.com, 2 @ £3");
}

#[test]
fn non_answers_are_whole_texts_in_any_language() {
    let list = NonAnswers::built_in();
    for text in [
        "n/a",
        " N.A. ",
        "n / a",
        "-",
        "???",
        "Don’t know!",
        "none n/a",
        "KEINE ANGABE",
        "无。",
        "特になし",
        "ΟΧΙ",
    ] {
        assert!(list.contains(text), "{text}");
    }
    for text in ["", "  ", "👍", "no 👍", "no refund", "did not answer the phone", "404"] {
        assert!(!list.contains(text), "{text}");
    }
}

#[test]
fn removals_count_rows_and_outlast_many_rare_pieces() {
    let texts: Vec<String> =
        (0..20_000).map(|row| format!("@desk @desk @user{row} late")).collect();
    let mut removals = Removals::default();
    removals.add_texts(&Cleaner::new(Step::ALL), &texts);
    let [handles] = &removals.by_step()[..] else { panic!("one step") };
    assert_eq!((handles.step, handles.rows), (Step::Handles, 20_000));
    assert_eq!(handles.commonest[0], ("@desk".to_owned(), 20_000));
}

#[test]
fn deep_nesting_and_long_runs_are_cleaned() {
    // A step whose time was not linear would not get through these.
    const REPEATS: usize = 100_000;
    let cleaner = Cleaner::new(Step::ALL);
    for (piece, end) in
        [("<blockquote>", "</div>"), ("<div>", "</div>"), (">", ""), ("Re: ", ""), ("@a ", "")]
    {
        let text = format!("card late\n{}{}", piece.repeat(REPEATS), end.repeat(REPEATS));
        assert_eq!(cleaner.clean(&text).text().trim(), "card late", "{piece}");
    }
}

/// Texts made of the pieces that the steps look for.
fn messy_text() -> impl Strategy<Value = String> {
    let pieces = "<p>|</p>|<br>|<blockquote>|<style>|<!--|&amp;|&lt;|&#x0;|[<>&@:.,\n\r -]|\n> |Re: |Fwd: \
        |On 3 May, Jo |wrote:|From: |Sent: |Subject: |--Original Message--|Hi |Thanks|Best regards,|Jo \
        |card late|Sent from my phone|n/a|www|12|：|。|写道|é|\\PC";
    proptest::string::string_regex(&format!("({pieces}){{0,24}}")).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn a_second_time_changes_nothing(text in messy_text()) {
        let footed = ["parcel late", "parcel lost", "card gone", "card stuck"];
        let mut sample = Sample::default();
        for message in footed.repeat(5) {
            sample.add(&format!("{message} Sent from my phone"));
        }
        let boilerplate = Cleaner::new(&[Step::Boilerplate]).learn(&sample).boilerplate().clone();
        for &step in &Step::ALL[1..] {
            let cleaner = Cleaner::new(&[step]).with_boilerplate(boilerplate.clone());
            let once = cleaner.clean(&text);
            let twice = cleaner.clean(once.text());
            prop_assert_eq!(twice.text(), once.text(), "{}", step);
        }
    }

    #[test]
    fn entities_are_decoded_once(text in "([a-z<>&;#]|&amp;|&lt;|<p>|&eacute;){1,20}") {
        let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        for given in [format!("<p>{escaped}</p>"), escaped] {
            prop_assert_eq!(strip_html(&given).into_text(), text.as_str());
        }
    }
}

proptest! {
    #[test]
    fn whatever_is_learned_a_change_is_noted(texts in prop::collection::vec(messy_text(), 0..40)) {
        let mut sample = Sample::default();
        texts.iter().for_each(|text| sample.add(text));
        let cleaner = Cleaner::new(Step::ALL).learn(&sample);
        for text in &texts {
            let cleaned = cleaner.clean(text);
            prop_assert!(cleaned.text() == text || cleaned.removed().next().is_some());
        }
    }
}
