//! The names of the steps.

/// One kind of cleaning. A [`Cleaner`](super::Cleaner) runs its steps in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Step {
    /// [`strip_html`](super::strip_html).
    Html,
    /// [`strip_quotes`](super::strip_quotes).
    Quotes,
    /// [`strip_handles`](super::strip_handles).
    Handles,
    /// [`Boilerplate`](super::Boilerplate).
    Boilerplate,
    /// [`NonAnswers`](super::NonAnswers).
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
