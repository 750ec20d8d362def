//! All that a search knows about documents.

use crate::DocId;

/// A symmetric distance over a fixed set of points.
///
/// The calls sit in hot loops and cannot fail. A search checks what they return, and reports a NaN
/// or an id out of range as an error.
pub trait Distance: Sync {
    /// A point prepared for many comparisons. It owns whatever scratch space they need.
    type Query<'a>: Query
    where
        Self: 'a;

    /// The number of points.
    fn point_count(&self) -> usize;

    /// Prepares the point `id`, which is below [`point_count`](Self::point_count).
    fn query(&self, id: DocId) -> Self::Query<'_>;
}

/// One point, ready to be compared with the points of a [`Distance`].
pub trait Query {
    /// The distance to `other`, one of the [`Distance`]'s points, or `None` if the two are unrelated.
    ///
    /// It may also give `None` when the distance is surely above `cutoff`, so that a cheap lower
    /// bound can spare the real work.
    fn distance_to(&mut self, other: DocId, cutoff: f32) -> Option<f32>;

    /// Adds to `out` about `count` points that are likely to be near, for an approximate search to
    /// start from. If it adds none, as by default, the search starts at random.
    fn propose_starts(&mut self, _count: usize, _seed: u64, _out: &mut Vec<DocId>) {}
}

/// Lets a pointer stand for what it points to.
macro_rules! forward {
    (Distance for $($pointer:ty),+) => {$(
        impl<T: Distance + ?Sized> Distance for $pointer where Self: Sync {
            type Query<'a> = T::Query<'a> where Self: 'a;

            fn point_count(&self) -> usize {
                (**self).point_count()
            }

            fn query(&self, id: DocId) -> T::Query<'_> {
                (**self).query(id)
            }
        }
    )+};
    (Query for $($pointer:ty),+) => {$(
        impl<T: Query + ?Sized> Query for $pointer {
            fn distance_to(&mut self, other: DocId, cutoff: f32) -> Option<f32> {
                (**self).distance_to(other, cutoff)
            }

            fn propose_starts(&mut self, count: usize, seed: u64, out: &mut Vec<DocId>) {
                (**self).propose_starts(count, seed, out);
            }
        }
    )+};
}
forward!(Distance for &T, Box<T>, std::sync::Arc<T>);
forward!(Query for &mut T, Box<T>);

/// Makes a [`Distance`] of a closure.
///
/// ```
/// use docgraph::{FnDistance, Knn, Neighbors};
///
/// let years = [1999.0_f32, 2024.0, 2001.0];
/// let distance = FnDistance::new(3, |a, b| Some((years[a as usize] - years[b as usize]).abs()));
/// assert_eq!(Knn::new(1).brute_force(&distance)?.neighbors(0), [2]);
/// # Ok::<(), docgraph::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct FnDistance<F> {
    point_count: usize,
    distance: F,
}

impl<F: Fn(DocId, DocId) -> Option<f32> + Sync> FnDistance<F> {
    /// `distance` must be symmetric, and gives `None` for an unrelated pair.
    pub fn new(point_count: usize, distance: F) -> Self {
        Self { point_count, distance }
    }
}

/// The [`Query`] of a [`FnDistance`].
#[derive(Debug)]
pub struct FnQuery<'a, F> {
    from: DocId,
    distance: &'a F,
}

impl<F: Fn(DocId, DocId) -> Option<f32> + Sync> Distance for FnDistance<F> {
    type Query<'a>
        = FnQuery<'a, F>
    where
        F: 'a;

    fn point_count(&self) -> usize {
        self.point_count
    }

    fn query(&self, id: DocId) -> FnQuery<'_, F> {
        FnQuery { from: id, distance: &self.distance }
    }
}

impl<F: Fn(DocId, DocId) -> Option<f32>> Query for FnQuery<'_, F> {
    fn distance_to(&mut self, other: DocId, _cutoff: f32) -> Option<f32> {
        (self.distance)(self.from, other)
    }
}
