//! Word Mover's Distance between the documents of a corpus.

use std::sync::atomic::{AtomicU64, Ordering};

use ot_sinkhorn::wmd::{Scratch, Text, WordMovers};

use crate::nearest::Nearest;
use crate::{Bag, Distance, DocId, Documents, Error, Graph, Knn, Query, WordCosine, WordQuery};

/// Word Mover's Distance, by which texts that share no word can still be neighbours.
///
/// Empty documents are unrelated to all, and so are two that are no nearer than words without a
/// vector would make them. A pair is solved with the lower id first, so it has one distance.
#[derive(Debug)]
pub struct Wmd<'a> {
    words: WordCosine<'a>,
    movers: &'a WordMovers,
    solved: AtomicU64,
}

impl<'a> Wmd<'a> {
    /// The distance between `documents`, whose word ids are those of `movers`.
    ///
    /// # Errors
    /// If `documents` breaks its contract, or one is too long or has a word that `movers` lacks.
    pub fn new(documents: &'a dyn Documents, movers: &'a WordMovers) -> Result<Self, Error> {
        let wmd = Self { words: WordCosine::new(documents)?, movers, solved: AtomicU64::new(0) };
        (0..wmd.point_count() as DocId).try_for_each(|id| wmd.check(documents.document(id)))?;
        Ok(wmd)
    }

    /// A query for a bag from outside the corpus, over the same word ids.
    ///
    /// # Errors
    /// If `bag` breaks its contract or is too long.
    pub fn query_bag<'q>(&'q self, bag: Bag<'q>) -> Result<WmdQuery<'q>, Error> {
        bag.validate(0, self.words.documents().vocabulary_size())?;
        self.check(bag)?;
        Ok(WmdQuery { distance: self, bag, id: DocId::MAX, scratch: Scratch::new(), solved: 0 })
    }

    /// The transport problems that its finished queries solved. Lower bounds spared all other pairs.
    pub fn solved_pairs(&self) -> u64 {
        self.solved.load(Ordering::Relaxed)
    }

    fn check(&self, bag: Bag<'_>) -> Result<(), Error> {
        if bag.is_empty() { Ok(()) } else { Ok(self.movers.check("a document", text(bag))?) }
    }

    /// Just short of unrelated, so that rounding cannot make such a pair neighbours.
    fn reach(&self) -> f32 {
        0.999 * self.movers.unrelated()
    }

    /// Solves the candidates in the order of their bounds, until no bound is low enough.
    fn search(
        &self,
        sweep: &Sweep,
        (sums, candidates): &mut (Vec<f64>, Vec<(f32, DocId)>),
        nearest: &mut Nearest,
    ) -> Result<(), Error> {
        let (documents, id) = (self.words.documents(), nearest.of());
        if documents.document(id).is_empty() {
            return Ok(());
        }
        let (bound, mut query) =
            (self.movers.relaxed_bound_from(text(documents.document(id)))?, self.query(id));
        // Any neighbours will do to set a first cutoff; those that share words are nearly the best.
        let mut first = Vec::new();
        query.propose_starts(nearest.capacity(), 0, &mut first);
        first.iter().try_for_each(|&other| nearest.measure(&mut query, other).map(drop))?;

        let cutoff = nearest.cutoff().min(self.reach());
        candidates.clear();
        for other in sweep.within(bound.least_costs(), cutoff, sums) {
            let least = bound.to(text(documents.document(other)), cutoff)?;
            if least <= cutoff && other != id && !first.contains(&other) {
                candidates.push((least, other));
            }
        }
        candidates.sort_unstable_by_key(|&(least, _)| least.to_bits());
        for &(least, other) in candidates.iter() {
            if least > nearest.cutoff() {
                break;
            }
            nearest.measure(&mut query, other)?;
        }
        Ok(())
    }
}

/// Every token of the corpus in one row, for sums over all documents with no branch between them.
struct Sweep {
    tokens: Vec<(u32, f32)>,
    ends: Vec<usize>,
}

impl Sweep {
    fn new(documents: &dyn Documents) -> Self {
        let (mut tokens, mut ends) = (Vec::new(), vec![0]);
        for bag in (0..documents.document_count() as DocId).map(|id| documents.document(id)) {
            let length = bag.token_count() as f32;
            tokens.extend(bag.iter().map(|(word, count)| (word, count as f32 / length)));
            ends.push(tokens.len());
        }
        Self { tokens, ends }
    }

    /// The non-empty documents over whose tokens the mean of `costs` may be within `cutoff`.
    fn within<'a>(
        &'a self,
        costs: &[f32],
        cutoff: f32,
        sums: &'a mut Vec<f64>,
    ) -> impl Iterator<Item = DocId> + 'a {
        sums.resize(self.tokens.len() + 1, 0.0);
        let mut sum = 0.0;
        for (slot, &(word, weight)) in sums[1..].iter_mut().zip(&self.tokens) {
            sum += f64::from(weight * costs[word as usize]);
            *slot = sum;
        }
        let limit = f64::from(cutoff) * 1.001 + 1e-6;
        let spans = (0..).zip(self.ends.windows(2));
        spans.filter_map(move |(id, span)| {
            (sums[span[1]] - sums[span[0]] <= limit && span[1] > span[0]).then_some(id)
        })
    }
}

fn text(bag: Bag<'_>) -> Text<'_> {
    Text { words: bag.words, counts: bag.counts }
}

impl Distance for Wmd<'_> {
    type Query<'q>
        = WmdQuery<'q>
    where
        Self: 'q;

    fn point_count(&self) -> usize {
        self.words.point_count()
    }

    fn query(&self, id: DocId) -> WmdQuery<'_> {
        WmdQuery {
            distance: self,
            bag: self.words.documents().document(id),
            id,
            scratch: Scratch::new(),
            solved: 0,
        }
    }
}

/// The [`Query`] of a [`Wmd`].
#[derive(Debug)]
pub struct WmdQuery<'a> {
    distance: &'a Wmd<'a>,
    bag: Bag<'a>,
    id: DocId,
    scratch: Scratch,
    solved: u64,
}

impl Query for WmdQuery<'_> {
    fn distance_to(&mut self, other: DocId, cutoff: f32) -> Option<f32> {
        let (own, theirs) = (self.bag, self.distance.words.documents().document(other));
        if own.is_empty() || theirs.is_empty() {
            return None;
        }
        let (a, b) = if self.id < other { (own, theirs) } else { (theirs, own) };
        let reach = self.distance.reach();
        match self.distance.movers.distance_within(
            text(a),
            text(b),
            cutoff.min(reach),
            &mut self.scratch,
        ) {
            Ok(solved) => solved
                .map(|solved| solved.value)
                .inspect(|_| self.solved += 1)
                .filter(|&value| value <= reach),
            // The texts were checked, so the solver broke down. The search reports a NaN.
            Err(_) => Some(f32::NAN),
        }
    }

    /// Documents that share words are near by this distance too. Walks find the others.
    fn propose_starts(&mut self, count: usize, seed: u64, out: &mut Vec<DocId>) {
        WordQuery::new(&self.distance.words, self.bag, self.id).propose_starts(count, seed, out);
    }
}

impl Drop for WmdQuery<'_> {
    fn drop(&mut self) {
        self.distance.solved.fetch_add(self.solved, Ordering::Relaxed);
    }
}

impl Knn<'_> {
    /// The exact graph of Word Mover's Distance. It equals [`brute_force`](Self::brute_force), but
    /// takes only a cheap lower bound for most pairs. Time is still quadratic.
    ///
    /// # Errors
    /// If a setting is out of range, the solver breaks down, or the search is cancelled.
    pub fn wmd(self, distance: &Wmd<'_>) -> Result<Graph, Error> {
        let sweep = Sweep::new(distance.words.documents());
        self.search_each(distance.point_count(), Default::default, |scratch, nearest| {
            distance.search(&sweep, scratch, nearest)
        })
    }
}

#[cfg(test)]
#[test]
fn a_sweep_keeps_the_documents_whose_mean_cost_is_low() {
    let counts = ndarray::array![[3, 1], [0, 0], [1, 1], [1, 0]];
    let sweep = Sweep::new(&crate::Corpus::from_dense(counts.view()).unwrap());
    assert_eq!(sweep.within(&[0.2, 1.0], 0.4, &mut Vec::new()).collect::<Vec<_>>(), [0, 3]);
}
