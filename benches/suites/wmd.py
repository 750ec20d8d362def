"""LapDMM over the graph of Word Mover's Distance, against Table 6."""

from .harness import Bench, Score, class_count, fit, mean, probe, score, table
from .table6 import paper_flags

PAPER = {
    "trec": Score(0.484, 0.288),
    "snippets": Score(0.793, 0.653),
    "stackoverflow": Score(0.710, 0.645),
}


def run(bench: Bench) -> None:
    def row(name: str) -> list[object]:
        file = bench.file(name)
        flags = [*paper_flags(bench, name), "--topics", class_count(file), "--graph", "wmd"]
        runs = [fit(file, *flags, "--vectors", bench.vectors, "--seed", seed) for seed in range(5)]
        ours = mean(map(score, runs))
        if name == "stackoverflow":
            bench.reaches("LapDMM_W on stackoverflow", ours, Score(0.70, 0.64))
        return [name, ours, PAPER[name], f"{runs[0].output['vector_coverage']:.0%}"]

    header = ["Data", "LapDMM_W", "LapDMM_W, paper", "Tokens with a vector"]
    table("WMD graph: ACC/NMI, mean of 5 seeds", header, map(row, PAPER))

    graph = probe("graph", bench.file("stackoverflow"), "--vectors", bench.vectors).output
    solved = graph["solved"] / (graph["texts"] * (graph["texts"] - 1) / 2)
    bench.at_most("share of pairs that the WMD graph solves", solved, 0.02)
    print(
        f"\nThe stackoverflow graph solves {solved:.2%} of all pairs in {graph['seconds']:.1f} s."
    )
