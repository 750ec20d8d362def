//! A caller's own way to split texts.

use tersely_corpus::Tokenizer;

use crate::base::Error;

/// Your own way to split texts into words, under a name.
///
/// Its words pass as [tokens](crate::Batch::tokens) do, but for empty ones. A model cannot save code,
/// so it saves the name, and refuses texts that come with another analyzer or with none. Change the
/// name when the splitting changes.
///
/// The words to [ignore](crate::Builder::ignore), keep or seed are split by the built-in rules, so they
/// cannot name a word such as `main.css`. Have the analyzer leave out what you do not want.
///
/// ```
/// use tersely::{Analyzer, Batch, Tersely};
///
/// let split = |text: &str, emit: &mut dyn FnMut(&str)| text.split('/').for_each(emit);
/// let analyzer = Analyzer::custom("paths-1", &split);
/// let paths = ["src/a.rs", "src/b.rs", "docs/a.md", "docs/b.md"];
/// let batch = Batch::texts(&paths).analyzer(&analyzer);
///
/// let fit = Tersely::builder().topics(2).build()?.fit_batch(&batch)?;
/// assert!(fit.model().vocabulary().id("a.rs").is_some());
/// assert!(fit.model().predict(&paths).is_err());
/// # Ok::<(), tersely::Error>(())
/// ```
#[derive(Clone)]
pub struct Analyzer<'a> {
    name: String,
    tokenizer: &'a dyn Tokenizer,
}

impl<'a> Analyzer<'a> {
    /// Splits texts with `tokenizer`, which may be a closure.
    pub fn custom(name: impl Into<String>, tokenizer: &'a dyn Tokenizer) -> Self {
        Self { name: name.into(), tokenizer }
    }

    /// The name that a model saves.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Calls `emit` with each word of `text`.
    pub(crate) fn split(&self, text: &str, emit: &mut dyn FnMut(&str)) {
        // `str::split` gives an empty piece for a blank text, which would earn it a topic.
        self.tokenizer.tokenize(text, &mut |word| {
            if !word.is_empty() {
                emit(word);
            }
        });
    }
}

impl std::fmt::Debug for Analyzer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Analyzer").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Refuses an analyzer other than the one `needed`. `None` is the built-in one.
pub(crate) fn require_analyzer(needed: Option<&str>, given: Option<&str>) -> Result<(), Error> {
    let show = |name: Option<&str>| match name {
        Some(name) => format!("the analyzer {name:?}"),
        None => "the built-in analyzer".to_owned(),
    };
    if needed == given {
        Ok(())
    } else {
        Err(Error::WrongAnalyzer { needed: show(needed), given: show(given) })
    }
}
