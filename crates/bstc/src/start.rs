//! The first dictionary.

use rayon::prelude::*;
use tersely_numerics::{permutation, uniform};

use crate::lookup::Lookup;
use crate::matrix::Matrix;
use crate::solvers::normal::Normal;
use crate::solvers::{Data, Solver};
use crate::{Bstc, Start, Variant};

const CLUSTERING_ROUNDS: usize = 12;
const FACTORING_ROUNDS: usize = 6;
pub(crate) const ROUNDS: usize = CLUSTERING_ROUNDS + FACTORING_ROUNDS;
/// The share of the whole corpus in each first topic, so that no word starts at zero.
const CORPUS_SHARE: f64 = 0.01;
/// The same for the variants that model counts.
const CORPUS_SHARE_OF_COUNTS: f64 = 0.1;
/// A squared length or a cosine up to this is what rounding leaves of zero.
const NEARLY_ZERO: f64 = 1e-9;
/// Half the step between uniform numbers. It keeps one above zero, which has no logarithm.
const HALF_STEP: f64 = f64::EPSILON / 4.0;

/// BSTC-N's start on its data `x`. Documents are clustered by their plain TF-IDF rows, `y`.
pub(crate) fn normal(
    settings: &Bstc,
    y: &Matrix,
    x: &Data,
    go_on: &mut dyn FnMut() -> bool,
) -> Normal {
    if settings.start == Start::Random {
        return Normal::new(settings, unit_rows(&noise(settings, y.width())), y.height());
    }
    let clusters = cluster(settings, y, go_on);
    let sums = cluster_sums(&clusters, settings.topics, &x.by_document);
    let dictionary = unit_rows(&blend(&sums, &x.by_document, CORPUS_SHARE));
    let mut normal = Normal::new(settings, dictionary, y.height());
    for _ in (0..FACTORING_ROUNDS).take_while(|_| go_on()) {
        normal.factor(x);
    }
    normal
}

/// A start for the variants that model counts: topics × words, with rows that sum to 1.
pub(crate) fn counts(
    settings: &Bstc,
    y: Matrix,
    counts: &Matrix,
    idf: &[f64],
    go_on: &mut dyn FnMut() -> bool,
) -> Matrix {
    if settings.start == Start::Random {
        return blend(&noise(settings, y.width()), counts, 0.0);
    }
    let y = Data::new(y, Variant::Normal);
    let factored = normal(settings, &y.by_document, &y, go_on).by_word().transpose();
    let without_idf = factored.map(|_, word, value| value / idf[word]);
    blend(&without_idf, counts, CORPUS_SHARE_OF_COUNTS)
}

/// Topics × words of exponential draws.
fn noise(settings: &Bstc, words: usize) -> Matrix {
    Matrix::from_fn(settings.topics, words, |topic, row| {
        for (value, cell) in row.iter_mut().zip(topic * words..) {
            let draw = uniform(settings.seed, cell as u64) + HALF_STEP;
            *value = -draw.ln();
        }
    })
}

/// Each row scaled to sum 1, and mixed with `share` of the corpus's words. An empty row is all corpus.
fn blend(topics: &Matrix, corpus: &Matrix, share: f64) -> Matrix {
    let overall = corpus.column_sums();
    let total: f64 = overall.iter().sum();
    Matrix::from_fn(topics.height(), topics.width(), |topic, row| {
        let own = topics.row(topic).sum();
        let share = if own > 0.0 { share } else { 1.0 };
        row.iter_mut().zip(&overall).for_each(|(value, overall)| *value = share * overall / total);
        topics.row(topic).add_to(row, (1.0 - share) / own.max(f64::MIN_POSITIVE));
    })
}

fn unit_rows(matrix: &Matrix) -> Matrix {
    let lengths: Vec<f64> = matrix.rows().map(|row| row.squared_length().sqrt()).collect();
    matrix.map(|row, _, value| value / lengths[row])
}

fn cluster_sums(clusters: &[usize], count: usize, rows: &Matrix) -> Matrix {
    Matrix::from_entries(clusters.len(), count, |row| std::iter::once((clusters[row], 1.0)))
        .transpose()
        .product(rows)
}

/// Spherical k-means from an even deal. A document is scored against its own cluster without itself,
/// or its rare words would hold it wherever it began.
fn cluster(settings: &Bstc, y: &Matrix, go_on: &mut dyn FnMut() -> bool) -> Vec<usize> {
    let order = permutation(y.height(), settings.seed);
    let mut clusters: Vec<usize> =
        order.into_iter().map(|place| place as usize % settings.topics).collect();
    let mut last_squares = Vec::new();
    for _ in (0..CLUSTERING_ROUNDS).take_while(|_| go_on()) {
        let sums = cluster_sums(&clusters, settings.topics, y);
        let mut squares: Vec<f64> = sums.rows().map(|row| row.squared_length()).collect();
        let next = nearest_clusters(y, &clusters, &sums, &squares);

        // Twin clusters would swap their documents for ever. A single move sets them apart.
        squares.sort_by(f64::total_cmp);
        if squares == last_squares {
            move_one(&mut clusters, &next, settings.topics);
        } else {
            clusters = next;
        }
        last_squares = squares;
    }
    clusters
}

/// Makes the first of the moves to `next` that leaves none of the `count` clusters empty.
fn move_one(clusters: &mut [usize], next: &[usize], count: usize) {
    let mut sizes = vec![0; count];
    clusters.iter().for_each(|&cluster| sizes[cluster] += 1);
    let mut moves = clusters.iter_mut().zip(next);
    if let Some((own, &wanted)) = moves.find(|(own, wanted)| **own != **wanted && sizes[**own] > 1)
    {
        *own = wanted;
    }
}

/// Where each document goes from its place in `clusters`, whose `sums` have the squared lengths `squares`.
fn nearest_clusters(y: &Matrix, clusters: &[usize], sums: &Matrix, squares: &[f64]) -> Vec<usize> {
    let scales: Vec<f64> =
        squares.iter().map(|square| square.max(NEARLY_ZERO).sqrt().recip()).collect();
    let by_word = sums.transpose();
    let by_word = Lookup::new(&by_word, y.stored());
    let init = || (vec![0.0; squares.len()], by_word.reader());
    let documents = clusters.par_iter().enumerate();
    let nearest = documents.map_init(init, |(scores, by_word), (document, &own)| {
        scores.fill(0.0);
        by_word.combine(y.row(document).iter(), scores);
        nearest_cluster(own, scores, squares[own], &scales)
    });
    nearest.collect()
}

/// The cluster for a document of unit length that is now in `own`, whose sum has the squared length `own_square`.
/// `products` are its dot products with the clusters' sums, and `scales` the inverses of their lengths.
#[inline]
fn nearest_cluster(own: usize, products: &mut [f64], own_square: f64, scales: &[f64]) -> usize {
    let square_without = own_square - 2.0 * products[own] + 1.0;
    let product_without = products[own] - 1.0;
    let own_cosine =
        if square_without > NEARLY_ZERO { product_without / square_without.sqrt() } else { 0.0 };
    // Its own cluster has been scored, and must not win by the product that includes the document.
    products[own] = 0.0;

    let mut best = own;
    let mut best_cosine = own_cosine.max(NEARLY_ZERO);
    for (cluster, (product, scale)) in products.iter().zip(scales).enumerate() {
        let cosine = product * scale;
        if cosine > best_cosine {
            best = cluster;
            best_cosine = cosine;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_for_counts_undoes_the_idf_and_takes_all_its_rounds() {
        let settings = Bstc::builder(Variant::Poisson, 1).build().unwrap();
        let even = |value: f64| Matrix::from_fn(5, 3, |_, row| row.fill(value));
        let mut rounds = 0;
        let mut go_on = || {
            rounds += 1;
            true
        };
        let start =
            counts(&settings, even(3f64.sqrt().recip()), &even(1.0), &[1.0, 2.0, 4.0], &mut go_on);
        for (found, sevenths) in start.to_dense().into_iter().zip([4.0, 2.0, 1.0]) {
            assert!((found - (0.9 * sevenths / 7.0 + 0.1 / 3.0)).abs() < 1e-6, "{found}");
        }
        assert_eq!(rounds, ROUNDS);
    }

    #[test]
    fn noise_has_a_mean_of_one_and_no_draw_twice() {
        let settings = Bstc::builder(Variant::Poisson, 20).build().unwrap();
        let mut draws: Vec<f64> = noise(&settings, 100).to_dense().into_iter().collect();
        assert!((draws.iter().sum::<f64>() / 2000.0 - 1.0).abs() < 0.1);
        draws.sort_by(f64::total_cmp);
        draws.dedup();
        assert_eq!(draws.len(), 2000);
    }
}
