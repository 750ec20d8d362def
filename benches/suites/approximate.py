"""The approximate word graph of all of reddit-1m, beside pynndescent. Quality is recall@9."""

from collections.abc import Iterator

import numpy as np

from .harness import WORK, Bench
from .race import THREADS, Race, judge, ours, result, theirs
from .rivals import unit


def races(bench: Bench) -> Iterator[Race]:
    file, dump = bench.file("reddit-1m"), WORK / "bags"
    ours(2, "tokens", file, "--dump", dump, "--distinct")
    matrix = unit(dump)
    sample = np.random.default_rng(0).choice(matrix.shape[0], 1000, replace=False)
    cosines = (matrix[sample] @ matrix.T).tocsr()
    nearest = [1 - np.sort(row.data)[::-1][1:10] for row in cosines]

    def recall() -> float:
        """A neighbour counts as right if it is as near as the true last one."""
        found = np.fromfile(WORK / "distances", "<f4").reshape(-1, 9)[sample]
        hits = sum(
            np.sum(own <= true[-1] + 1e-5)
            for own, true in zip(found, nearest, strict=True)
            if len(true)
        )
        return float(hits / sum(map(len, nearest)))

    for threads in THREADS[::-1]:
        own = result(ours(threads, "graph", file, "--distances", WORK / "distances"), recall())
        peer = result(theirs(threads, "pynndescent", dump, 15), recall())
        bench.at_least("recall over pynndescent's", own.quality or 0, peer.quality or 0)
        yield Race(
            "Approximate word graph, reddit-1m", "pynndescent, 15 neighbours", threads, own, peer, 3
        )


def run(bench: Bench) -> None:
    judge(bench, "Approximate graphs: seconds, peak memory and recall", races(bench))
