//! Settings that are a choice between names.

use serde::{Deserialize, Serialize};
use tersely_corpus::text::StopList;

use crate::base::choice;

choice! {
    /// The values of the settings that are left out.
    Preset {
        /// What measured best.
        Default = "default",
        /// What reproduces the method's paper.
        Paper = "paper",
    }
}

choice! {
    /// How likely each topic is before a text is read.
    Prior {
        /// All equally likely, which keeps every topic in use.
        Uniform = "uniform",
        /// In proportion to its size, which suits very uneven topics.
        Learned = "learned",
    }
}

choice! {
    /// What makes two texts neighbours.
    GraphKind {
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
    WordCost {
        /// One minus their cosine.
        Cosine = "cosine",
        /// The length of their difference.
        Euclidean = "euclidean",
    }
}

choice! {
    /// How neighbours are found.
    Search {
        /// The true nearest, in time that grows faster than the corpus.
        Exact = "exact",
        /// Most of them, by GNNS, in linear time.
        Approximate = "approximate",
    }
}

choice! {
    /// What an encoder reads in a fit.
    Encode {
        /// Every row. The model then needs the encoder to label more.
        All = "all",
        /// A thousand rows, and single words. The model stores vectors for those, and needs no encoder.
        Sample = "sample",
    }
}

/// The words to leave out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopWords {
    /// The built-in lists of the texts' languages, or that of English if they are unclear.
    #[default]
    Auto,
    /// This list. Whatever it holds, a text's lone letters and digits count only if they are
    /// [kept](crate::Builder::keep).
    List(StopList),
}

impl StopWords {
    /// The words that `name` stands for: `auto`, `none`, or a language with a built-in list.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "auto" => Some(Self::Auto),
            "none" => Some(Self::List(StopList::new())),
            language => StopList::for_language(language).map(Self::List),
        }
    }
}
