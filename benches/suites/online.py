"""GNNS's recall, and OLapDMM beside the batch fit on the labelled sets."""

from pathlib import Path

from .harness import WORK, Bench, mean_score, probe, rows, table, write_rows
from .table6 import paper_flags

SETS = ["stackoverflow", "snippets"]
ONLINE = ["--method", "olapdmm"]
# The batch fits beside it have the paper preset, so both get the words as they stand.
PLAIN_WORDS = ["--stem", "none", "--clean", "none"]


def recall(bench: Bench, name: str, file: Path) -> list[object]:
    exact = probe("graph", file, "--approximate").output
    found = exact["approximate"]
    bench.at_least(f"recall on {name}", found["recall"], 0.8)
    return [name, found["recall"], found["seconds"], exact["seconds"]]


def quality(bench: Bench, name: str) -> list[object]:
    file = bench.file(name)
    words = [*PLAIN_WORDS, "--stop-words", bench.paper_stop_words(name)]
    batch = mean_score(file, 10, *paper_flags(bench, name))
    online = mean_score(file, 5, *ONLINE, *words)
    plain = mean_score(file, 5, *ONLINE, *words, "--graph", "none")
    by_class = write_rows(WORK / f"{name}-sorted.csv", sorted(rows(file), key=lambda r: r["label"]))
    in_order = mean_score(by_class, 5, *ONLINE, *words)
    bench.at_least(f"OLapDMM's NMI on {name}", online.nmi, max(batch.nmi - 0.03, plain.nmi + 0.001))
    bench.at_most(f"effect of sorting {name}", abs(in_order.nmi - online.nmi), 0.03)
    return [name, batch, online, in_order, plain]


def run(bench: Bench) -> None:
    files = {name: bench.file(name) for name in SETS} | {"reddit, 300,000": bench.reddit(300_000)}
    header = ["Data", "Recall@9", "Seconds", "Exact graph, seconds"]
    table("GNNS", header, (recall(bench, *pair) for pair in files.items()))

    header = ["Data", "LapDMM, paper preset", "OLapDMM", "OLapDMM, sorted by class", "Online DMM"]
    table("ACC/NMI, mean of 5 seeds", header, (quality(bench, name) for name in SETS))
