"""Updates of a model of stackoverflow that has not seen two of its tags."""

import random
import statistics
from collections import Counter
from pathlib import Path

from .harness import WORK, Bench, fit, rows, table, tersely, write_rows

Rows = list[dict[str, str]]
MODEL, UPDATED = WORK / "fit" / "model.tersely", WORK / "updated.tersely"
RUNS = 10


def labels(model: Path, content: Rows) -> list[str]:
    file = write_rows(WORK / "rows.csv", content)
    tersely("predict", model, file, "--text", "text", "--out", WORK / "labels.csv")
    return [row["topic"] for row in rows(WORK / "labels.csv")]


def update(content: Rows) -> list[str]:
    """The ids of the topics that it opens."""
    file = write_rows(WORK / "rows.csv", content)
    output = tersely("update", MODEL, file, "--text", "text", "--out", UPDATED).output
    return [str(topic) for topic in output["opened"]]


def trial(everything: Rows, seed: int) -> list[tuple[int, int, float]]:
    """For each kind of batch: the topics opened, the new tags with their own, the labels kept."""
    shuffled = random.Random(seed).sample(everything, len(everything))
    tags = sorted({row["label"] for row in everything})[2 * seed :][:2]
    known = [row for row in shuffled if row["label"] not in tags]
    held, old = known[:2000], known[2000:]
    new = [[row for row in shuffled if row["label"] == tag] for tag in tags]
    fit(write_rows(WORK / "old.csv", old), "--topics", 18, "--seed", seed)
    before = labels(MODEL, old)
    results = []
    few = new[0][:100] + new[1][:100]
    for batch in [new[0] + new[1], few, few + held, held]:
        opened = update(batch)
        commonest = {Counter(labels(UPDATED, tag)).most_common(1)[0][0] for tag in new}
        kept = statistics.fmean(a == b for a, b in zip(before, labels(UPDATED, old), strict=True))
        results.append((len(opened), len(commonest.intersection(opened)), kept))
    return results


def run(bench: Bench) -> None:
    everything = list(rows(bench.file("stackoverflow")))
    kinds = ["1,000 rows of each new tag", "100 of each", "100 of each among 2,000", "Nothing new"]
    trials = [trial(everything, seed) for seed in range(RUNS)]
    body = []
    for kind, results in zip(kinds, zip(*trials, strict=True), strict=True):
        opened, own, kept = zip(*results, strict=True)
        bench.at_least(f"{kind}: old rows that keep their label", min(kept), 0.9)
        if kind == "Nothing new":
            bench.at_least("runs that open nothing", opened.count(0), 9)
        else:
            # A new theme that is a twentieth of its batch may stay hidden now and then.
            floor = 2 * RUNS - (kind == kinds[2])
            bench.at_least(f"{kind}: tags with a topic of their own", sum(own), floor)
        body.append([kind, sum(opened), f"{sum(own)} of {2 * RUNS}", min(kept)])
    header = ["Batch", "Topics opened", "Tags with their own", "Fewest old labels kept"]
    table(f"Updates: {RUNS} runs, each without two other tags", header, body)
