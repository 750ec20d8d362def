//! The words of texts in many scripts.

use crate::common::Desk;

/// The sorted words of a fit of `text` with one topic.
fn words(text: &str, flags: &str) -> String {
    let desk = Desk::new();
    desk.write("texts.txt", text);
    desk.run(&format!("fit texts.txt --out o --topics 1 {flags}"));
    let listed = desk.column("o/topics.csv", "words").remove(0);
    sorted(&listed)
}

fn sorted(words: &str) -> String {
    let mut words: Vec<&str> = words.split(' ').collect();
    words.sort_unstable();
    words.join(" ")
}

#[test]
fn spellings_of_one_word_are_shown_as_its_commonest() {
    let cases = [
        ("ชำระเงิน", "ชำระ เงิน"),
        ("ຊຳລະເງິນ", "ຊຳລະ ເງິນ"),
        ("배송이 배송은 배송을 배송", "배송"),
        ("طلب طَلَب طلـب إلغاء الغاء\nإلغاء", "طلب إلغاء"),
        ("ספר סֵפֶר", "ספר"),
        ("کیف كيف\nکیف", "کیف"),
        ("سفارش\u{200c}ها\nسفارش ها", "سفارش ها"),
        ("KIRIK kırık", "kırık"),
        ("Straße λογαριασμός", "straße λογαριασμός"),
        ("STRASSE\nStrasse\nStraße", "strasse"),
    ];
    for (text, expected) in cases {
        assert_eq!(words(text, ""), sorted(expected));
    }
    assert_eq!(words("KIRIK kırık IBAN iban", "--stop-words tr"), "iban kırık");
}

#[test]
fn built_in_lists_drop_stop_words_as_people_spell_them_and_nothing_else() {
    assert_eq!(words("δέμα είναι από αλλά ΕΙΝΑΙ", "--stop-words el"), "δέμα");
    assert_eq!(words("colet și ești şi eşti", "--stop-words ro"), "colet");
    let subjects = [
        ("cs", "email design zprávy článek pozdě faktura"),
        ("zh", "安全 应用 移动 联系 限制 发票"),
        ("vi", "thanh toán số dư nhận hàng thời gian"),
    ];
    for (code, text) in subjects {
        assert_eq!(words(text, &format!("--stop-words {code}")), sorted(text));
    }
}

#[test]
fn ukrainian_is_detected_and_its_negation_leads_no_name() {
    let desk = Desk::new();
    desk.write("uk.txt", "Я не можу зайти на сайт\nГроші не прийшли на картку, що робити");
    for flags in ["", "--stop-words uk"] {
        let summary = desk.json(&format!("fit uk.txt --out o --topics 1 {flags}"));
        assert_eq!(summary["language"].as_str(), flags.is_empty().then_some("uk"));
        let words = desk.column("o/topics.csv", "words").remove(0);
        assert_eq!(sorted(&words), "гроші зайти картку не прийшли робити сайт");
        assert!(!desk.column("o/topics.csv", "name")[0].starts_with("не "));
    }
}

#[test]
fn a_kept_emoji_is_a_word() {
    assert_eq!(words("👍\nparcel late 😡", "--keep 👍"), "late parcel 👍");
    let desk = Desk::new();
    assert!(desk.run("fit base.csv --out o --keep :-)").1.contains("\":-)\" was named"));
}

#[test]
fn a_negation_makes_another_text() {
    let desk = Desk::new();
    desk.write("app.txt", "app working\napp not working");
    assert_eq!(desk.json("fit app.txt --out o --topics 2")["distinct_texts"], 2);
}

#[test]
fn the_order_of_the_rows_does_not_matter() {
    let desk = Desk::new();
    let topics = |text: &str| {
        desk.write("three.txt", text);
        desk.run("fit three.txt --out o --topics 2");
        desk.column("o/assignments.csv", "topic")
    };
    let mut reversed = topics("card refund\nrefund late\nparcel late");
    reversed.reverse();
    assert_eq!(topics("parcel late\nrefund late\ncard refund"), reversed);
}
