//! Settings that apply, or do not apply, together.

use crate::base::Method;

/// The part of a fit that a setting belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Group {
    General,
    Routing,
    Words,
    Priors,
    Iteration,
    Graph,
    Wmd,
    Embeddings,
    Smoothing,
    BatchGraph,
    Gnns,
    Online,
    Keywords,
    Normal,
    Stc,
}

impl Group {
    /// Whether `method` has a use for the group's settings.
    pub(super) fn applies_to(self, method: Method) -> bool {
        match self {
            Self::General | Self::Words => true,
            Self::Routing | Self::Priors => !method.is_sparse(),
            Self::Iteration => method != Method::OLapDmm,
            Self::Graph | Self::Wmd | Self::Embeddings | Self::Smoothing | Self::Gnns => {
                matches!(method, Method::LapDmm | Method::OLapDmm)
            }
            Self::BatchGraph => method == Method::LapDmm,
            Self::Online => method == Method::OLapDmm,
            Self::Keywords => matches!(method, Method::BstcP | Method::BstcN),
            Self::Normal => method == Method::BstcN,
            Self::Stc => method == Method::Stc,
        }
    }

    /// Its heading in a list of the settings.
    pub(super) fn heading(self) -> &'static str {
        match self {
            Self::General | Self::Routing => "Topics",
            Self::Words => "Words",
            Self::Priors | Self::Iteration => "Fitting",
            Self::Embeddings => "Meaning",
            Self::Graph | Self::Wmd => "Graph",
            Self::Smoothing | Self::BatchGraph | Self::Gnns => "Graph",
            Self::Online => "OLapDMM",
            Self::Keywords | Self::Normal | Self::Stc => "BSTC and STC",
        }
    }
}
