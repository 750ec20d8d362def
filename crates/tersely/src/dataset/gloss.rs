//! What a lexicon keeps of the spellings that it has looked up.

use std::sync::Mutex;

use foldhash::HashMap;
use tersely_corpus::WordId;

/// What one spelling is to a lexicon.
#[derive(Clone, Copy)]
pub(super) struct Gloss {
    pub(super) id: Option<WordId>,
    /// Whether it is more than a stop word or a negation.
    pub(super) is_full: bool,
    /// Whether it has no id, though it is not left out on purpose.
    pub(super) is_unknown: bool,
}

#[derive(Default)]
pub(super) struct Seen {
    /// Most words fit in their keys, and are found with no further look into memory.
    pub(super) short: HashMap<[u64; 2], Gloss>,
    pub(super) long: HashMap<Box<str>, Gloss>,
}

/// Those that no thread is using. A copy has none, as a lexicon is copied in order to be changed.
#[derive(Default)]
pub(crate) struct IdleGlossaries(pub(super) Mutex<Vec<Seen>>);

impl Clone for IdleGlossaries {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for IdleGlossaries {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for IdleGlossaries {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("IdleGlossaries").finish_non_exhaustive()
    }
}
