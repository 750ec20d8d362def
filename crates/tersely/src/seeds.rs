//! Topics that the user expects.

use serde::{Deserialize, Serialize};

use crate::corpus::WordId;
use crate::lexicon::Lexicon;
use crate::{Error, Notice};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SeedTopic {
    pub(crate) name: String,
    pub(crate) words: Vec<String>,
}

/// The ids of each topic's words. Those that no text has get a notice.
pub(crate) fn resolve(
    seeds: &[SeedTopic],
    lexicon: &Lexicon,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Vec<WordId>>, Error> {
    let ids = |seed: &SeedTopic| {
        let absent = seed.words.iter().filter(|word| lexicon.named(word).is_none());
        notices.extend(absent.map(|word| Notice::WordNotFound { word: word.clone() }));
        let ids: Vec<WordId> = seed.words.iter().filter_map(|word| lexicon.named(word)).collect();
        if ids.is_empty() { Err(Error::UnknownSeeds { name: seed.name.clone() }) } else { Ok(ids) }
    };
    seeds.iter().map(ids).collect()
}
