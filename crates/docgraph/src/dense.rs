//! The cosine of dense vectors, such as sentence embeddings.

use ndarray::{ArrayView1, ArrayView2, Axis, s};
use rayon::prelude::*;
use tersely_numerics::{Quantized, Rows};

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

    /// A copy of the vectors of some `lists`, which are of consecutive points.
    fn vectors_of(&self, lists: &[Nearest]) -> Rows {
        let first = lists.first().map_or(0, |list| list.of() as usize);
        Rows::from_view(self.unit.view().slice(s![first..first + lists.len(), ..]))
    }

    /// Offers each pair of a point of `near` and a point of `far` to the lists of both, unless its `rough` cosine rules it out.
    fn compare(&self, near: &mut [Nearest], far: &mut [Nearest], rough: &Rows) {
        let slack = Quantized::most_error(self.unit.width());
        let floor = |list: &Nearest| match self.is_zero[list.of() as usize] {
            true => f32::INFINITY,
            false => 1.0 - list.cutoff() - slack,
        };
        let mut far_floors: Vec<f32> = far.iter().map(floor).collect();
        let mut hits = Vec::new();
        for (row, list) in near.iter_mut().enumerate() {
            let cosines = &rough.row(row)[..far.len()];
            reaching(cosines, floor(list), &far_floors, &mut hits);
            for &place in &hits {
                // The floor has risen since.
                if cosines[place] < floor(list).min(far_floors[place]) {
                    continue;
                }
                let other = &mut far[place];
                let Some(distance) = self.query(list.of()).distance_to(other.of(), f32::INFINITY)
                else {
                    continue;
                };
                list.offer(other.of(), distance);
                other.offer(list.of(), distance);
                far_floors[place] = floor(other);
            }
        }
    }

    /// Offers the pairs within `near`, and those with a `later` point. `rounded` has the block of `near`, then those of `later`.
    fn compare_block(&self, near: &mut [Nearest], later: &mut [Nearest], rounded: &[Quantized]) {
        let vectors = self.vectors_of(near);
        let offer_pairs = |lists: &mut [Nearest], far: &mut [Nearest], far_block: &Quantized| {
            let mut rough = Rows::zeros(lists.len(), far.len());
            far_block.multiply(&vectors, &mut rough);
            self.compare(lists, far, &rough);
        };
        let mut twin = near.to_vec();
        offer_pairs(near, &mut twin, &rounded[0]);

        // Each thread owns some later blocks and a copy of this one. Offers commute.
        let far_blocks = later.par_chunks_mut(BLOCK).zip(&rounded[1..]).with_min_len(4);
        let copies = far_blocks.fold(
            || near.to_vec(),
            |mut copy, (far, far_block)| {
                offer_pairs(&mut copy, far, far_block);
                copy
            },
        );
        for copy in copies.collect::<Vec<_>>() {
            for (list, copy) in near.iter_mut().zip(copy) {
                copy.iter().for_each(|(id, distance)| list.offer(id, distance));
            }
        }
    }
}

/// Sets `hits` to the places of the `cosines` that reach `floor` or their own of the `floors`.
fn reaching(cosines: &[f32], floor: f32, floors: &[f32], hits: &mut Vec<usize>) {
    /// Hits are rare, so this many are ruled out at once.
    const TOGETHER: usize = 16;
    let reaches = |(&cosine, &own): (&f32, &f32)| (cosine >= floor) | (cosine >= own);
    hits.clear();
    for (chunk, (cosines, floors)) in
        cosines.chunks(TOGETHER).zip(floors.chunks(TOGETHER)).enumerate()
    {
        let pairs = || cosines.iter().zip(floors);
        if pairs().fold(false, |any, pair| any | reaches(pair)) {
            let places = (chunk * TOGETHER..).zip(pairs());
            hits.extend(places.filter(|&(_, pair)| reaches(pair)).map(|(place, _)| place));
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
    /// The exact graph of dense cosine, by blocked matrix products that visit each pair once. Those are
    /// on a copy in 16-bit integers, and the pairs that they leave in doubt are measured again. It equals [`brute_force`](Self::brute_force).
    ///
    /// # Errors
    /// If a setting is out of range, or the search is cancelled.
    pub fn dense_cosine(mut self, distance: &DenseCosine) -> Result<Graph, Error> {
        self.validate()?;
        let count = distance.point_count();
        let mut lists: Vec<Nearest> =
            (0..count as DocId).map(|id| Nearest::for_point(id, self.neighbors)).collect();
        let round = |lists: &[Nearest]| Quantized::new(&distance.vectors_of(lists));
        let rounded: Vec<Quantized> = lists.par_chunks(BLOCK).map(round).collect();
        let blocks = rounded.len();
        for block in 0..blocks {
            let (near, later) =
                lists[block * BLOCK..].split_at_mut(BLOCK.min(count - block * BLOCK));
            distance.compare_block(near, later, &rounded[block..]);
            self.report(blocks.pow(2) - (blocks - block - 1).pow(2), blocks.pow(2))?;
        }
        let mut graph = Graph::empty();
        lists.iter().for_each(|list| graph.push(list.iter()));
        Ok(graph)
    }
}
