//! The cosine of dense vectors, such as sentence embeddings.

use ndarray::{ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;
use tersely_numerics::Rows;

use crate::error::node_count;
use crate::nearest::Nearest;
use crate::{Distance, DocId, Error, Graph, Knn, Query};

/// Vectors on each side of one matrix product; one side should stay in a core's own cache.
const BLOCK: usize = 192;

/// One minus the cosine of two vectors. A vector of zeros is unrelated to all.
#[derive(Debug, Clone)]
pub struct DenseCosine {
    pub(crate) unit: Rows,
    pub(crate) is_zero: Vec<bool>,
}

impl DenseCosine {
    /// Copies `vectors`, which has a row for each point.
    ///
    /// # Errors
    /// If a value is not finite.
    pub fn new(vectors: ArrayView2<'_, f32>) -> Result<Self, Error> {
        node_count(vectors.nrows())?;
        Ok(Self {
            unit: unit_rows(vectors)?,
            is_zero: vectors.rows().into_iter().map(|row| row.iter().all(|&x| x == 0.0)).collect(),
        })
    }

    /// A query for a vector from outside.
    ///
    /// # Errors
    /// If it has another width, or a value is not finite.
    pub fn query_vector(&self, vector: ArrayView1<'_, f32>) -> Result<DenseQuery<'_>, Error> {
        if vector.len() != self.unit.width() {
            return Err(Error::Width { actual: vector.len(), expected: self.unit.width() });
        }
        Ok(DenseQuery {
            points: self,
            outside: Some(Self::new(vector.insert_axis(Axis(0)))?),
            id: 0,
        })
    }

    /// The points that have a direction, among those of `lists`.
    fn ids(&self, lists: &[Nearest]) -> Vec<DocId> {
        lists.iter().map(Nearest::of).filter(|&id| !self.is_zero[id as usize]).collect()
    }

    /// Offers each pair of a point of `near` and a point of `far` to the lists of both.
    fn compare(&self, near: &mut [Nearest], far: &mut [Nearest], cosines: &mut Vec<f32>) {
        let (left, right) = (self.ids(near), self.ids(far));
        cosines.resize(left.len() * right.len(), 0.0);
        self.unit.products(&left, &self.unit, &right, cosines);
        let mut far_cutoffs: Vec<f32> =
            right.iter().map(|&b| far[b as usize % BLOCK].cutoff()).collect();
        for (&a, cosines) in left.iter().zip(cosines.chunks_exact(right.len().max(1))) {
            let list = &mut near[a as usize % BLOCK];
            for ((&b, &cosine), far_cutoff) in right.iter().zip(cosines).zip(&mut far_cutoffs) {
                if 1.0 - cosine <= list.cutoff() || 1.0 - cosine <= *far_cutoff {
                    list.offer(b, distance(cosine));
                    far[b as usize % BLOCK].offer(a, distance(cosine));
                    *far_cutoff = far[b as usize % BLOCK].cutoff();
                }
            }
        }
    }
}

/// A copy of `vectors` with rows of unit length, if all their values are finite.
pub(crate) fn unit_rows(vectors: ArrayView2<'_, f32>) -> Result<Rows, Error> {
    if let Some(row) = vectors.rows().into_iter().position(|row| row.iter().any(|x| !x.is_finite()))
    {
        return Err(Error::NonFiniteVector { row });
    }
    let mut unit = Rows::from_view(vectors);
    unit.normalize();
    Ok(unit)
}

#[inline]
pub(crate) fn distance(cosine: f32) -> f32 {
    (1.0 - cosine).max(0.0)
}

impl Distance for DenseCosine {
    type Query<'a> = DenseQuery<'a>;

    fn point_count(&self) -> usize {
        self.unit.count()
    }

    fn query(&self, id: DocId) -> DenseQuery<'_> {
        DenseQuery { points: self, outside: None, id }
    }
}

/// The [`Query`] of a [`DenseCosine`].
#[derive(Debug)]
pub struct DenseQuery<'a> {
    points: &'a DenseCosine,
    outside: Option<DenseCosine>,
    id: DocId,
}

impl Query for DenseQuery<'_> {
    fn distance_to(&mut self, other: DocId, _cutoff: f32) -> Option<f32> {
        let (own, mut cosine) = (self.outside.as_ref().unwrap_or(self.points), [0.0]);
        own.unit.products(&[self.id], &self.points.unit, &[other], &mut cosine);
        (!own.is_zero[self.id as usize] && !self.points.is_zero[other as usize])
            .then(|| distance(cosine[0]))
    }
}

impl Knn<'_> {
    /// The exact graph of dense cosine, by blocked matrix products that visit each pair once.
    /// It equals [`brute_force`](Self::brute_force).
    ///
    /// # Errors
    /// If a setting is out of range, or the search is cancelled.
    pub fn dense_cosine(mut self, distance: &DenseCosine) -> Result<Graph, Error> {
        self.validate()?;
        let count = distance.point_count();
        let mut lists: Vec<Nearest> =
            (0..count as DocId).map(|id| Nearest::for_point(id, self.neighbors)).collect();
        let blocks = count.div_ceil(BLOCK);
        for block in 0..blocks {
            let (near, later) =
                lists[block * BLOCK..].split_at_mut(BLOCK.min(count - block * BLOCK));
            distance.compare(near, &mut near.to_vec(), &mut Vec::new());
            // Each thread owns some later blocks and a copy of this one. Offers commute.
            let compare = |(mut copy, mut cosines): (Vec<Nearest>, Vec<f32>),
                           far: &mut [Nearest]| {
                distance.compare(&mut copy, far, &mut cosines);
                (copy, cosines)
            };
            let shares = later
                .par_chunks_mut(BLOCK)
                .with_min_len(4)
                .fold(|| (near.to_vec(), Vec::new()), compare);
            for (copy, _) in shares.collect::<Vec<_>>() {
                for (list, copy) in near.iter_mut().zip(copy) {
                    copy.iter().for_each(|(id, distance)| list.offer(id, distance));
                }
            }
            self.report(blocks.pow(2) - (blocks - block - 1).pow(2), blocks.pow(2))?;
        }
        let mut graph = Graph::empty();
        lists.iter().for_each(|list| graph.push(list.iter()));
        Ok(graph)
    }
}
