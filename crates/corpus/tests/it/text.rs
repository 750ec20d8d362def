//! The tokeniser and stop lists.

use proptest::prelude::*;
use tersely_corpus::Tokenizer;
use tersely_corpus::text::{StopList, WordTokenizer, normalize};

fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    WordTokenizer::new().tokenize(text, &mut |word| words.push(word.to_owned()));
    words
}

#[track_caller]
fn assert_words(text: &str, expected: &str) {
    assert_eq!(words(text).join(" "), expected);
}

#[test]
fn spellings_of_one_word_become_one() {
    assert_words("crème cre\u{300}me CRÈME", "crème crème crème");
    assert_words("ＳＳＤ ssd Straße STRASSE", "ssd ssd strasse strasse");
    assert_words("don’t don't DON´T", "don't don't don't");
    assert_words("pass\u{ad}word Printer™ İade", "password printer iade");
}

#[test]
fn tags_and_language_names_stay_whole() {
    assert_words("#outage c++, C#. @desk .NET", "#outage c++ c# @desk .net");
    assert_words("asp.net/node.js user_id v2.1 C#4.0", "asp.net node.js user_id v2.1 c# 4.0");
    assert_words("order #123 a+b done.Next...net", "order 123 a b done next net");
}

#[test]
fn addresses_add_no_words() {
    assert_words("see https://example.com/a?b=c#d now", "see now");
    assert_words("(www.example.com) or example.org/help, ok", "or ok");
    assert_words("mail jo.doe+x@example.co.uk, thanks", "mail thanks");
    assert_words("link:http://example.com fish &amp; chips&#39;", "link fish chips");
    assert_words(
        "bought on example.com and/or input/output",
        "bought on example.com and or input output",
    );
}

#[test]
fn clitics_leave_the_word() {
    assert_words("the printer's 'tray' l'imprimante I'll", "the printer tray imprimante i'll");
    assert_words("j'ai qu'est dell'ordine l'll", "ai est ordine l'll");
}

#[test]
fn other_scripts_stay_intact() {
    assert_words("Принтер сломался, नमस्ते दुनिया", "принтер сломался नमस्ते दुनिया");
}

#[test]
fn stop_lists_are_normalised_like_tokens() {
    let list = StopList::parse("\u{feff}The, DON’T\r\n# a comment\n#tag");
    assert!(list.iter().eq(["#tag", "don't", "the"]));
    assert!(StopList::for_language("German").unwrap().contains("und"));
    assert_eq!(StopList::for_language("klingon"), None);
    assert!(StopList::is_lone_character("é") && !StopList::is_lone_character("买"));
}

#[test]
fn english_spares_the_words_of_support_questions() {
    let list = StopList::english();
    assert!(list.contains("did") && !list.contains("top") && !list.contains("up"));
    assert!(!list.contains("didn't") && StopList::negations("en").contains("didn't"));
}

proptest! {
    #[test]
    fn any_text_gives_clean_words(text in "(\\PC|[ .'#@&;:/+_\\x00-\\x1f]|www|net|com){0,60}") {
        for word in words(&text) {
            prop_assert!(!word.is_empty());
            prop_assert!(!word.contains(|c: char| c.is_whitespace() || c.is_control()));
        }
    }

    #[test]
    fn normalising_twice_changes_nothing(text in "[a-zA-Zà-ÿΑ-ωＡ-Ｚ\u{300}-\u{308} ’]{0,30}") {
        prop_assert_eq!(normalize(&normalize(&text)), normalize(&text));
    }
}

#[test]
fn scripts_without_spaces_are_split_into_words() {
    assert!(words("电脑坏了")[0] == "电脑" && words("电脑很慢")[0] == "电脑");
    assert_words("买 SSD，买SSD", "买 ssd 买 ssd");
    assert_words("プリンターが故障", "プリンター が 故障");
    assert_words("ภาษาไทย", "ภาษา ไทย");
}
