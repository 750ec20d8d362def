//! The distance between two texts.

use ndarray::{ArrayView1, ArrayView2};

use super::space::Space;
use super::{Cost, MAX_WORDS, Text};
use crate::{Error, Estimate, Sinkhorn, Workspace};

/// Word Mover's Distance over a fixed vocabulary: the cost `⟨P, C⟩` of the entropic plan.
///
/// That is a little above the exact transport cost, so a text of several words is not quite at zero
/// from itself. Words without a vector are kept, at no cost to themselves and a typical cost to all
/// others: they are often the names that tell texts apart.
#[derive(Debug, Clone)]
pub struct WordMovers {
    pub(super) space: Space,
    sinkhorn: Sinkhorn,
}

/// The memory for comparing two texts. Reuse it, and comparing allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Scratch {
    costs: Vec<f32>,
    weights: Vec<f32>,
    workspace: Workspace<f32>,
}

impl Scratch {
    /// Empty scratch space.
    pub fn new() -> Self {
        Self::default()
    }
}

impl WordMovers {
    /// `vectors` has a row for each word id; a row of zeros is a word without a vector. The
    /// regularisation is a tenth of [`unrelated`](Self::unrelated), the tolerance 1e-3.
    ///
    /// # Errors
    /// If a vector is not finite.
    pub fn new(vectors: ArrayView2<'_, f32>, cost: Cost) -> Result<Self, Error> {
        let space = Space::new(vectors, cost)?;
        let sinkhorn =
            Sinkhorn::builder(0.1 * f64::from(space.unknown_cost)).tolerance(1e-3).build()?;
        Ok(Self { space, sinkhorn })
    }

    /// Solves with these settings instead.
    #[must_use]
    pub fn with_sinkhorn(self, sinkhorn: Sinkhorn) -> Self {
        Self { sinkhorn, ..self }
    }

    /// The number of word ids.
    pub fn vocabulary_size(&self) -> usize {
        self.space.vectors.count()
    }

    /// The distance between texts that have nothing in common: the cost to a word without a vector.
    pub fn unrelated(&self) -> f32 {
        self.space.unknown_cost
    }

    /// The distance from `a` to `b`. Swapping them changes it only within the solver's tolerance.
    ///
    /// # Errors
    /// If a text is empty, for which the distance is undefined, too long, or has a word out of range.
    pub fn distance(
        &self,
        a: Text<'_>,
        b: Text<'_>,
        scratch: &mut Scratch,
    ) -> Result<Estimate<f32>, Error> {
        let bound = self.relaxed_bound(a, b, scratch)?;
        self.solve(a, b, bound, scratch)
    }

    /// The same, or `None` without solving if the relaxed bound is above `cutoff`.
    ///
    /// # Errors
    /// As [`distance`](Self::distance).
    pub fn distance_within(
        &self,
        a: Text<'_>,
        b: Text<'_>,
        cutoff: f32,
        scratch: &mut Scratch,
    ) -> Result<Option<Estimate<f32>>, Error> {
        let bound = self.relaxed_bound(a, b, scratch)?;
        (bound <= cutoff).then(|| self.solve(a, b, bound, scratch)).transpose()
    }

    /// Relaxed WMD, a tight lower bound: every word moves to the nearest word of the other text, in
    /// whichever direction that costs more.
    ///
    /// # Errors
    /// As [`distance`](Self::distance).
    pub fn relaxed_bound(
        &self,
        a: Text<'_>,
        b: Text<'_>,
        scratch: &mut Scratch,
    ) -> Result<f32, Error> {
        self.check("a", a)?;
        self.check("b", b)?;
        let Scratch { costs, weights: least_in_column, .. } = scratch;
        self.space.costs(a.words, b.words, costs);
        least_in_column.clear();
        least_in_column.resize(b.words.len(), f32::MAX);
        let forward = a.mean(
            costs
                .chunks_exact(b.words.len())
                .map(|row| super::bounds::lower_to(least_in_column, row)),
        );
        Ok(forward.max(b.mean(least_in_column.iter().copied())))
    }

    /// Checks `text` as every comparison does; `side` names it in the error.
    ///
    /// # Errors
    /// As [`distance`](Self::distance).
    #[inline]
    pub fn check(&self, side: &'static str, text: Text<'_>) -> Result<(), Error> {
        let (words, counts, count) = (text.words.len(), text.counts.len(), self.vocabulary_size());
        if words != counts {
            Err(Error::UnevenText { words, counts })
        } else if words > MAX_WORDS {
            Err(Error::TextTooLong { words })
        } else if text.counts.iter().all(|&count| count == 0) {
            Err(Error::NoMass { side })
        } else {
            let stray = text.words.iter().find(|&&word| word as usize >= count);
            stray.map_or(Ok(()), |&word| Err(Error::WordOutOfRange { word, count }))
        }
    }

    /// Solves on the costs that `relaxed_bound` left in `scratch`.
    fn solve(
        &self,
        a: Text<'_>,
        b: Text<'_>,
        bound: f32,
        scratch: &mut Scratch,
    ) -> Result<Estimate<f32>, Error> {
        let Scratch { costs, weights, workspace } = scratch;
        weights.clear();
        weights.extend(a.counts.iter().chain(b.counts).map(|&count| count as f32));
        let (from, to) = weights.split_at(a.counts.len());
        let Ok(costs) = ArrayView2::from_shape((from.len(), to.len()), costs) else {
            unreachable!("there is a cost for each pair of words")
        };
        let solution =
            self.sinkhorn.solve(ArrayView1::from(from), ArrayView1::from(to), costs, workspace)?;
        // The tolerance lets a plan undercut the bound by a hair. Searches rely on the bound.
        Ok(Estimate { value: solution.cost().max(bound), converged: solution.report().converged })
    }
}
