//! The words that each language needs, from `languages.txt`.

use std::sync::LazyLock;

/// Our own lists. The usual ones drop words such as `top`, `back` and `email`, which carry the meaning
/// of many support questions.
static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| parse(include_str!("languages.txt")));

#[derive(Debug, Default)]
pub(crate) struct Language {
    pub(super) code: &'static str,
    /// Its English name, if it can be detected.
    pub(super) name: Option<&'static str>,
    stop_words: Vec<&'static str>,
    /// The words to spare, if it takes the library's list too.
    spared_from_library: Option<Vec<&'static str>>,
    pub(super) negations: Vec<&'static str>,
    pub(crate) non_answers: Vec<&'static str>,
}

impl Language {
    pub(crate) fn all() -> &'static [Self] {
        &LANGUAGES
    }

    pub(super) fn with_code(code: &str) -> Option<&'static Self> {
        Self::all().iter().find(|language| language.code == code)
    }

    /// Its stop words as they are listed. Negations may be among them.
    pub(super) fn stop_words(&self) -> Vec<&'static str> {
        let mut words = self.stop_words.clone();
        if let Some(spared) = &self.spared_from_library {
            let listed = stop_words::lookup(self.code).unwrap_or_default();
            words.extend(listed.iter().filter(|word| !spared.contains(word)));
        }
        words
    }
}

/// The code of a language that is given by its code or its English name.
pub(super) fn code_of(language: &str) -> String {
    let language = language.to_lowercase();
    let named = Language::all().iter().find(|known| known.name == Some(&language));
    named.map_or(language, |known| known.code.to_owned())
}

fn parse(table: &'static str) -> Vec<Language> {
    let mut languages: Vec<Language> = Vec::new();
    for line in table.lines().filter(|line| !line.starts_with('#')) {
        if let Some(heading) = line.strip_prefix('[') {
            let mut names = heading.trim_end_matches(']').split(' ');
            let (code, name) = (names.next().unwrap_or_default(), names.next());
            languages.push(Language { code, name, ..Language::default() });
        } else if let Some(((key, list), language)) = line.split_once(':').zip(languages.last_mut())
        {
            let words = list.split_whitespace();
            match key {
                "stop" => language.stop_words.extend(words),
                "library" => language.spared_from_library.get_or_insert_default().extend(words),
                "negation" => language.negations.extend(words),
                "non-answer" => language.non_answers.extend(list.split(',').map(str::trim)),
                _ => unreachable!("languages.txt has the unknown key {key}"),
            }
        }
    }
    languages
}
