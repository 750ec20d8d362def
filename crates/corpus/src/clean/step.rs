//! The names of the steps.

/// One kind of cleaning. A [`Cleaner`](super::Cleaner) runs its steps in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Step {
    /// Keeps the visible text of markup, and decodes entities once.
    ///
    /// Blocks become lines, and those of a `<blockquote>` begin with `>`. A text that only mentions
    /// tags keeps them.
    ///
    /// ```
    /// # use tersely_corpus::clean::{Cleaner, Step};
    /// let cleaner = Cleaner::new(&[Step::Html]);
    /// assert_eq!(cleaner.clean("<div class=note>caf&eacute; closed<br></div>").text(), "café closed");
    /// assert_eq!(cleaner.clean("Centre a <div> if a < b").text(), "Centre a <div> if a < b");
    /// ```
    Html,
    /// Takes out quoted replies, the headers of forwarded mail, and `Re:` or `Fwd:`.
    ///
    /// The message that is forwarded stays. So does the whole text, if nothing else would.
    ///
    /// ```
    /// # use tersely_corpus::clean::{Cleaner, Step};
    /// let mail = "Re: still no card\nOn 3 May 2025, Jo wrote:\n> It is on its way.";
    /// assert_eq!(Cleaner::new(&[Step::Quotes]).clean(mail).text(), "still no card");
    /// ```
    Quotes,
    /// Takes out each `@name` that is not [kept](super::Cleaner::with_kept_handles). Addresses stay.
    ///
    /// ```
    /// # use tersely_corpus::clean::{Cleaner, Step};
    /// let post = "@shop_help mail jo@example.com";
    /// assert_eq!(Cleaner::new(&[Step::Handles]).clean(post).text(), " mail jo@example.com");
    /// ```
    Handles,
    /// Takes out [`Boilerplate`](super::Boilerplate). A text stays whole if nothing else would be left.
    Boilerplate,
    /// Leaves nothing of a text that is among the [`NonAnswers`](super::NonAnswers).
    NonAnswers,
}

impl Step {
    /// Every step, in order.
    pub const ALL: &[Self] =
        &[Self::Html, Self::Quotes, Self::Handles, Self::Boilerplate, Self::NonAnswers];

    /// `html`, `quotes`, `handles`, `boilerplate` or `non-answers`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Quotes => "quotes",
            Self::Handles => "handles",
            Self::Boilerplate => "boilerplate",
            Self::NonAnswers => "non-answers",
        }
    }

    /// The step of that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|step| step.as_str() == name)
    }
}

impl std::fmt::Display for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.as_str())
    }
}
