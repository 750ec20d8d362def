//! A caller's own way to split texts.

use tersely_corpus::Tokenizer;

use crate::base::Error;

/// Your own way to split texts into words, under a name.
///
/// Its words pass as [tokens](crate::Batch::tokens) do. A model cannot save code, so it saves the
/// name, and refuses texts that come with another analyzer or with none. Change the name when the
/// splitting changes.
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
    pub(crate) tokenizer: &'a dyn Tokenizer,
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
