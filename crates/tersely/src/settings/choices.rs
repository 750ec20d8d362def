//! Settings that are a choice between names.

use serde::{Deserialize, Serialize};
use tersely_corpus::text::StopList;

/// An enum whose variants are parsed from, and shown as, the names that the command uses.
macro_rules! choice {
    ($(#[$doc:meta])* $type:ident as $setting:literal {
        $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)+
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$variant_doc])* #[serde(rename = $name)] $variant,)+
        }

        impl $type {
            /// The names that [`str::parse`] accepts.
            pub const NAMES: &'static [&'static str] = &[$($name),+];
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $name,)+ })
            }
        }

        impl std::str::FromStr for $type {
            type Err = crate::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                match name {
                    $($name => Ok(Self::$variant),)+
                    _ => Err(crate::Error::UnknownChoice {
                        name: $setting,
                        value: name.to_owned(),
                        choices: Self::NAMES,
                    }),
                }
            }
        }
    };
}

choice! {
    /// The model to fit.
    Method as "method" {
        /// A mixture in which each text leans towards the topics of its nearest neighbours.
        LapDmm = "lapdmm",
        /// The plain mixture from one random start: the baseline.
        Dmm = "dmm",
        /// LapDMM in mini-batches over an approximate graph, for millions of texts.
        OLapDmm = "olapdmm",
        /// A few topics for each text, by Poisson factorisation of its counts.
        BstcP = "bstc-p",
        /// A few topics for each text, by least squares on its TF-IDF.
        BstcN = "bstc-n",
        /// Sparse topical coding, the baseline of the two before.
        Stc = "stc",
    }
}

impl Method {
    /// Whether it gives each text a [mix](crate::Assignment::mix) of topics, not just one.
    pub fn is_sparse(self) -> bool {
        matches!(self, Self::BstcP | Self::BstcN | Self::Stc)
    }
}

choice! {
    /// The values of the settings that are left out.
    Preset as "preset" {
        /// What measured best.
        Default = "default",
        /// What reproduces the method's paper.
        Paper = "paper",
    }
}

choice! {
    /// How likely each topic is before a text is read.
    Prior as "prior" {
        /// All equally likely, which keeps every topic in use.
        Uniform = "uniform",
        /// In proportion to its size, which suits very uneven topics.
        Learned = "learned",
    }
}

choice! {
    /// What makes two texts neighbours.
    GraphKind as "graph" {
        /// The cosine of their word counts.
        Words = "words",
        /// Word Mover's Distance, which needs word vectors.
        Wmd = "wmd",
        /// The cosine of their [embeddings](crate::Batch::embeddings), which then also help to label them.
        Embeddings = "embeddings",
        /// Nothing, which makes OLapDMM plain online DMM.
        None = "none",
    }
}

choice! {
    /// The cost between two word vectors in Word Mover's Distance.
    WordCost as "wmd_cost" {
        /// One minus their cosine.
        Cosine = "cosine",
        /// The length of their difference.
        Euclidean = "euclidean",
    }
}

choice! {
    /// How neighbours are found.
    Search as "search" {
        /// The true nearest, in time that grows faster than the corpus.
        Exact = "exact",
        /// Most of them, by GNNS, in linear time.
        Approximate = "approximate",
    }
}

/// The words to leave out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopWords {
    /// The built-in list of the texts' language, or of English if that is unclear.
    #[default]
    Auto,
    /// This list. Whatever it holds, a text's lone letters and digits count only if they are
    /// [kept](crate::Builder::keep).
    List(StopList),
}
