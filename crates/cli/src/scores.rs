//! Scoring assignments against a column of known classes.

use serde_json::{Value, json};
use tersely::corpus::Vocabulary;
use tersely::metrics::{Contingency, Error, Mean};

/// The class of each row; a blank cell has none.
#[derive(Debug, Default)]
pub(crate) struct Classes {
    names: Vocabulary,
    of_rows: Vec<Option<u32>>,
}

impl Classes {
    pub(crate) fn push(&mut self, label: &str) -> anyhow::Result<()> {
        let label = Some(label.trim()).filter(|label| !label.is_empty());
        self.of_rows.push(label.map(|label| self.names.insert(label)).transpose()?);
        Ok(())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Option<u32>> {
        self.of_rows.iter().copied()
    }

    /// The same as [`score`](Self::score) where scores are not the point, so that failing is a warning.
    pub(crate) fn score_or_warn(
        &self,
        topics: impl Iterator<Item = Option<u32>>,
        warnings: &mut Vec<String>,
    ) -> Option<Scores> {
        self.score(topics)
            .inspect_err(|error| warnings.push(format!("--label gives no scores: {error}")))
            .ok()
    }

    /// Scores the rows that have a class.
    pub(crate) fn score(&self, topics: impl Iterator<Item = Option<u32>>) -> Result<Scores, Error> {
        let classes = self.of_rows.iter().flatten();
        let topics =
            self.of_rows.iter().zip(topics).filter_map(|(class, topic)| class.map(|_| topic));
        let table = Contingency::new(classes.clone(), topics)?;
        Ok(Scores {
            rows: classes.count(),
            acc: table.accuracy()?,
            nmi: table.nmi(Mean::Geometric),
            ari: table.ari(),
            purity: table.purity(),
        })
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Scores {
    rows: usize,
    acc: f64,
    nmi: f64,
    ari: f64,
    purity: f64,
}

impl Scores {
    pub(crate) fn to_json(self) -> Value {
        json!({ "rows": self.rows, "acc": self.acc, "nmi": self.nmi, "ari": self.ari, "purity": self.purity })
    }
}

impl std::fmt::Display for Scores {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { rows, acc, nmi, ari, purity } = self;
        write!(
            f,
            "ACC {acc:.3}, NMI {nmi:.3}, ARI {ari:.3}, purity {purity:.3} on {rows} labelled rows"
        )
    }
}
