"""The speed of counting words and of exact graphs, beside their peers."""

from collections.abc import Iterator

import numpy as np

from .harness import WORK, Bench
from .race import THREADS, Race, judge, median, ours, result, theirs

# Two cores share one memory, which the exact word graph waits for.
WORD_GRAPH_ON_TWO = 4
TURNS = 3


def races(bench: Bench) -> Iterator[Race]:
    everything, part, dump, dense = (
        bench.file("reddit-1m"),
        bench.reddit(300_000),
        WORK / "bags",
        WORK / "dense.npy",
    )
    ours(2, "tokens", part, "--dump", dump, "--distinct")
    np.save(dense, np.random.default_rng(0).standard_normal((20_000, 384), np.float32))
    jobs = [
        ("Tokenise and count reddit-1m", ["tokens", everything], "count_vectorizer", everything, 5),
        ("Exact word graph, 300,000 rows", ["graph", part], "sparse_dot_topn", dump, 7),
        ("Exact dense graph, 20,000 × 384", ["graph", dense], "faiss", dense, 0.8),
    ]
    for work, args, peer, given, floor in jobs:
        for threads in THREADS:
            # Taking turns spreads a busy moment of the machine over both sides.
            turns = [
                (result(ours(threads, *args)), result(theirs(threads, peer, given)))
                for _ in range(TURNS)
            ]
            own, other = map(median, zip(*turns, strict=True))
            least = WORD_GRAPH_ON_TWO if (peer, threads) == ("sparse_dot_topn", 2) else floor
            yield Race(work, peer, threads, own, other, least)


def run(bench: Bench) -> None:
    judge(bench, "Words and exact graphs: seconds and peak memory", races(bench))
