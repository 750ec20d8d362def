"""The default preset with the number of topics left open."""

import statistics

from .harness import Bench, class_count, fit, mean, score, table
from .quality import FLOORS

TARGETS = {"stackoverflow": 0.64, "snippets": 0.54, "tweet": 0.86, "googlenews": 0.88}


def run(bench: Bench) -> None:
    def row(name: str) -> list[object]:
        runs = [fit(bench.file(name), "--seed", seed) for seed in range(3)]
        nmi = mean(map(score, runs)).nmi
        bench.at_least(f"NMI on {name} with K left open", nmi, TARGETS.get(name, 0))
        chosen = statistics.median(len(run.output["topics"]) for run in runs)
        return [name, class_count(bench.file(name)), chosen, nmi]

    table("K left open, 3 seeds", ["Data", "Classes", "Median K", "Mean NMI"], map(row, FLOORS))
