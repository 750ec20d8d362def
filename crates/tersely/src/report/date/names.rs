//! The words in dates, from the locale data of the GNU C library.

use std::sync::LazyLock;

use foldhash::HashMap;
use pure_rust_locales as locales;
use tersely_corpus::text::word_key;

/// A bit for each of [`LOCALES`].
pub(super) type Languages = u64;

/// The small words of dates that the locales' formats lack.
const FILLERS: &str = "st nd rd th of the on er le de del a feira º ª el il am den der г года год р року r roku \
    m d g gada ngày tháng thg năm";
const TIME_WORDS: &str = "at à las às alle um uhr om kl klo plkst в о ч lúc";
const QUARTER_WORDS: &str = "q qtr quarter";
const WEEK_WORDS: &str = "w wk week cw kw";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// From 1.
    Month(i8),
    /// From Sunday, which is 0.
    Weekday(i8),
    Quarter,
    Week,
    Filler,
    /// A word such as `at`, after which a bare number would be an hour.
    OfTime,
}

struct Locale {
    /// Lists of twelve: whole and short, inside a date and alone.
    months: [Option<&'static [&'static str]>; 4],
    weekdays: [&'static [&'static str]; 2],
    halves_of_the_day: &'static [&'static str],
    /// As for `strftime`.
    format: &'static str,
}

macro_rules! locales {
    ($($name:ident)*) => {
        &[$({
            use locales::$name::LC_TIME as time;
            Locale {
                months: [Some(time::MON), Some(time::ABMON), time::ALT_MON, time::AB_ALT_MON],
                weekdays: [time::DAY, time::ABDAY],
                halves_of_the_day: time::AM_PM,
                format: time::D_T_FMT,
            }
        }),*]
    };
}

/// One for each language that is detected, and more where regions have their own names.
const LOCALES: &[Locale] = locales!(
    af_ZA ar_EG ar_MA ar_SY ar_TN bg_BG bn_BD ca_ES cs_CZ da_DK de_AT de_DE el_GR en_US es_ES es_PE et_EE
    fa_IR fi_FI fil_PH fr_BE fr_FR he_IL hi_IN hr_HR hu_HU id_ID it_IT ja_JP ko_KR lt_LT lv_LV mr_IN nb_NO nl_NL
    pl_PL pt_BR ro_RO ru_RU sk_SK sl_SI sv_SE sw_KE ta_IN th_TH tr_TR uk_UA ur_PK vi_VN zh_CN zh_TW
);
const _: () = assert!(LOCALES.len() <= Languages::BITS as usize);

/// What each [`key`] means, and in which languages.
#[derive(Default)]
struct Names(HashMap<String, Vec<(Meaning, Languages)>>);

static NAMES: LazyLock<Names> = LazyLock::new(|| {
    let mut names = Names::default();
    for (place, locale) in LOCALES.iter().enumerate() {
        names.add_locale(locale, 1 << place);
    }
    let own = [
        (FILLERS, Meaning::Filler),
        (TIME_WORDS, Meaning::OfTime),
        (QUARTER_WORDS, Meaning::Quarter),
        (WEEK_WORDS, Meaning::Week),
    ];
    for (words, meaning) in own {
        words.split(' ').for_each(|word| names.add(word, meaning, Languages::MAX));
    }
    names
});

impl Names {
    fn add_locale(&mut self, locale: &Locale, language: Languages) {
        // Finnish joins letters to the month inside a date, as in `%Bta`.
        let inflected = locale
            .format
            .split(' ')
            .find(|part| part.contains("%B") && part.matches('%').count() == 1);
        for (month, name) in locale.months.iter().flatten().flat_map(|names| (1..).zip(*names)) {
            self.add(name, Meaning::Month(month), language);
        }
        for (month, name) in (1..).zip(locale.months[0].unwrap_or_default()) {
            self.add(
                &inflected.unwrap_or("%B").replace("%B", name),
                Meaning::Month(month),
                language,
            );
        }
        for (weekday, name) in locale.weekdays.iter().flat_map(|names| (0..).zip(*names)) {
            self.add(name, Meaning::Weekday(weekday), language);
        }
        for name in locale.halves_of_the_day {
            self.add(name, Meaning::Filler, language);
        }
    }

    /// A name such as `4月` is read by its number instead.
    fn add(&mut self, name: &str, meaning: Meaning, languages: Languages) {
        if name.contains(char::is_numeric) {
            return;
        }
        let meanings = self.0.entry(key(name)).or_default();
        match meanings.iter_mut().find(|(known, _)| *known == meaning) {
            Some((_, known)) => *known |= languages,
            None => meanings.push((meaning, languages)),
        }
    }
}

/// The letters of a name, whatever their case.
fn key(name: &str) -> String {
    let letters: String = name.chars().filter(|&c| !is_sign(c)).collect();
    word_key(&letters, None).into_owned()
}

/// What may stand between the parts of a date.
pub(super) fn is_sign(c: char) -> bool {
    c.is_whitespace() || ",./-_'’()（）@–،\u{200e}\u{200f}".contains(c)
}

/// What one or more words can mean.
pub(super) fn meanings(name: &str) -> Option<&'static [(Meaning, Languages)]> {
    NAMES.0.get(&key(name)).map(Vec::as_slice)
}

/// How many cells of a column each language can read.
#[derive(Debug, Clone, Default)]
pub(super) struct Votes(HashMap<Languages, u64>);

impl Votes {
    pub(super) fn add(&mut self, languages: Languages) {
        *self.0.entry(languages).or_default() += 1;
    }

    /// The most that any of `languages` has.
    pub(super) fn most(&self, languages: Languages) -> u64 {
        let bits = (0..LOCALES.len()).map(|place| 1 << place).filter(|bit| languages & bit != 0);
        let votes = |bit: Languages| {
            self.0.iter().filter(|&(set, _)| set & bit != 0).map(|(_, cells)| cells).sum()
        };
        bits.map(votes).max().unwrap_or(0)
    }
}
