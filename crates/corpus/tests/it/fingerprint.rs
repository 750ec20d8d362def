//! The hash that saved models hold.

use proptest::prelude::*;
use tersely_corpus::text::fingerprint;

proptest! {
    #[test]
    fn case_and_spacing_do_not_count(words in proptest::collection::vec("[a-zßéσж1.]{1,6}", 1..5), gap in "[ \t\r\n\u{a0}]{1,3}") {
        let plain = fingerprint(&words.join(" "));
        prop_assert_eq!(fingerprint(&format!("{gap}{}{gap}", words.join(&gap).to_uppercase())), plain);
        prop_assert_ne!(fingerprint(&(words.join(" ") + "x")), plain);
    }
}

#[test]
fn it_never_changes() {
    assert_eq!(fingerprint("Late pärcel"), 0xde75_6a4e_29e8_a19c);
}
