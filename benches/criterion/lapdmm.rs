//! The parts of a LapDMM fit, on 20,000 planted texts.
#![allow(missing_docs, clippy::unwrap_used, reason = "a benchmark has no callers")]

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use tersely::docgraph::{Knn, WordCosine};
use tersely_benches::{Kernels, Planted};

const TEXTS: usize = 20_000;

fn parts(criterion: &mut Criterion) {
    let corpus = Planted::new(20, 10_000, 0).unwrap().corpus(TEXTS).unwrap();
    let cosine = WordCosine::new(&corpus).unwrap();
    let graph = Knn::new(9).word_cosine(&cosine).unwrap();
    let mut group = criterion.benchmark_group("lapdmm");
    group.throughput(Throughput::Elements(TEXTS as u64)).sample_size(20);
    group.bench_function("graph", |bench| bench.iter(|| Knn::new(9).word_cosine(&cosine).unwrap()));

    for topics in [20, 100, 500] {
        let mut kernels = Kernels::new(&corpus, &graph, topics).unwrap();
        group.bench_function(BenchmarkId::new("cvb0", topics), |bench| {
            bench.iter(|| kernels.cvb0())
        });
        group.bench_function(BenchmarkId::new("smoothing", topics), |bench| {
            bench.iter(|| kernels.smooth())
        });
    }
}

criterion_group!(benches, parts);
criterion_main!(benches);
