//! Keeping a model where it was, but for what new pins bring about.

use tersely_numerics::{Rows, add_scaled};

use crate::Model;
use crate::counts::column_sums;

/// A lesson's iterations would move documents even with no new pin, and lesson after lesson that would wear the topics down. So it
/// also runs without them, and only the difference counts.
pub(crate) struct Anchor {
    /// The model before the lesson, and the counts of just the lesson's documents under it.
    pub(super) before: Model,
    pub(super) own: Model,
    /// Each document's shares before the lesson, less those that it gets with no new pin.
    pub(super) undoing: Rows,
}

impl Anchor {
    /// Takes the drift out of `gamma`.
    pub(super) fn steady(&self, gamma: &mut Rows) {
        gamma.update(
            || (),
            |(), id, row| {
                add_scaled(row, 1.0, self.undoing.row(id));
                row.iter_mut().for_each(|share| *share = share.max(0.0));
                let total = row.iter().sum::<f32>().max(f32::MIN_POSITIVE);
                row.iter_mut().for_each(|share| *share /= total);
            },
        );
    }
}

/// `model` less the counts of `own`, as far as it holds them.
pub(super) fn less(mut model: Model, own: &Model) -> Model {
    let take = |counts: &mut [f32], own: &[f32]| {
        counts.iter_mut().zip(own).for_each(|(count, own)| *count = (*count - own).max(0.0));
    };
    model.counts.words.update(|| (), |(), word, row| take(row, own.counts.words.row(word)));
    take(&mut model.counts.sizes, &own.counts.sizes);
    model.counts.tokens = column_sums(&model.counts.words);
    if let Some((centroids, own)) = model.centroids.as_mut().zip(own.centroids.as_ref()) {
        centroids.sums.view_mut().scaled_add(-1.0, &own.sums.view());
    }
    model
}
