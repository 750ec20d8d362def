//! Static models, in which a text's vector is the mean of its tokens' vectors.

use tersely_numerics::add_scaled;

use crate::error::Cause;
use crate::weights::{Table, Weights};

/// The name of the table in a model of model2vec, and in one of sentence-transformers.
const TABLES: [&str; 2] = ["embeddings", "embedding.weight"];

pub(crate) struct Lookup {
    table: Table,
    /// The row of each token, where tokens share rows. Otherwise it is empty.
    rows: Vec<f32>,
    /// The weight of each token. It is empty if all have the same.
    shares: Vec<f32>,
}

impl Lookup {
    pub(crate) fn load(weights: Weights) -> Result<Self, Cause> {
        let optional = |name| if weights.has(name) { weights.numbers(name) } else { Ok(vec![]) };
        let (rows, shares) = (optional("mapping")?, optional("weights")?);
        let name = TABLES.into_iter().find(|name| weights.has(name)).unwrap_or(TABLES[0]);
        Ok(Self { table: weights.into_table(name)?, rows, shares })
    }

    pub(crate) fn width(&self) -> usize {
        self.table.width
    }

    /// The sum of a text's tokens, which points the same way as their mean.
    pub(crate) fn run(&self, tokens: &[u32]) -> Result<Vec<f32>, Cause> {
        let mut sum = vec![0.0; self.width()];
        for token in tokens.iter().map(|&token| token as usize) {
            let row = self.rows.get(token).map_or(token, |&row| row as usize);
            let share = self.shares.get(token).copied().unwrap_or(1.0);
            add_scaled(&mut sum, share, &self.table.row(row)?);
        }
        Ok(sum)
    }
}
