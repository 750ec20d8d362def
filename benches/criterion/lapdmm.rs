//! The parts of a LapDMM fit, on 20,000 planted texts.
#![allow(missing_docs, clippy::unwrap_used, reason = "a benchmark has no callers")]

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use tersely::corpus::Documents;
use tersely::dmm_cvb::{Dmm, Smoothing, TopicPrior};
use tersely::docgraph::{Knn, Neighbors, WordCosine};
use tersely_benches::Planted;
use tersely_numerics::{Posterior, Rows};

const TEXTS: usize = 20_000;

fn parts(criterion: &mut Criterion) {
    let corpus = Planted::new(20, 10_000, 0).unwrap().corpus(TEXTS).unwrap();
    let cosine = WordCosine::new(&corpus).unwrap();
    let graph = Knn::new(9).word_cosine(&cosine).unwrap();
    let mut group = criterion.benchmark_group("lapdmm");
    group.throughput(Throughput::Elements(TEXTS as u64)).sample_size(20);
    group.bench_function("graph", |bench| bench.iter(|| Knn::new(9).word_cosine(&cosine).unwrap()));

    for topics in [20, 100, 500] {
        // Speed depends on how sharp γ is, so measure on a fit well under way.
        let dmm =
            Dmm::builder(topics).prior(TopicPrior::Uniform).max_iterations(15).build().unwrap();
        let fit = dmm.trainer(&corpus).graph(&graph, Smoothing::default()).fit().unwrap();
        let (gamma, counts) =
            (Rows::from_view(fit.gamma()), Rows::from_view(fit.model().word_counts().t()));
        let mut totals: Vec<f32> =
            fit.model().word_counts().rows().into_iter().map(|row| row.sum()).collect();
        totals.resize(counts.stride(), 0.0);
        let mut next = gamma.clone();

        group.bench_function(BenchmarkId::new("cvb0", topics), |bench| {
            bench.iter(|| {
                next.update(
                    || Posterior::new(&counts, &totals, 0.01, counts.count()),
                    |posterior, id, row| {
                        let bag = corpus.document(id as u32);
                        row[..topics].fill(1.0);
                        posterior.leave_one_out(bag.words, bag.counts, gamma.row(id), row);
                    },
                )
            });
        });
        group.bench_function(BenchmarkId::new("smoothing", topics), |bench| {
            bench.iter(|| {
                next.update(
                    || (),
                    |(), id, row| gamma.blend_with_mean(id, graph.neighbors(id as u32), 0.5, row),
                )
            });
        });
    }
}

criterion_group!(benches, parts);
criterion_main!(benches);
