"""Many small updates, and those of a model of stackoverflow that has not seen two of its tags."""

import random
import statistics
from collections import Counter
from pathlib import Path

from .harness import WORK, Bench, fit, rows, score, table, tersely, write_rows

Rows = list[dict[str, str]]
MODEL, UPDATED = WORK / "fit" / "model.tersely", WORK / "updated.tersely"
RUNS = 10
WEEKS = 30
# What the same fit and updates gave at commit 2ea6bae.
RELEASED_NMI = 0.706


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


def weekly(bench: Bench) -> None:
    """A third of banking77, and the rest in batches."""
    content = list(rows(bench.file("banking77")))
    first, rest = content[: len(content) // 3], content[len(content) // 3 :]
    fit(write_rows(WORK / "old.csv", first), "--topics", 77)
    before = labels(MODEL, first)
    for week in range(WEEKS):
        batch = rest[week * len(rest) // WEEKS : (week + 1) * len(rest) // WEEKS]
        tersely("update", MODEL.parent, write_rows(WORK / "rows.csv", batch))
    after = [row["topic"] for row in rows(MODEL.with_name("assignments.csv"))]
    kept = statistics.fmean(old == new for old, new in zip(before, after, strict=False))
    file = write_rows(WORK / "rows.csv", content)
    nmi = score(
        tersely("predict", MODEL, file, "--label", "label", "--out", WORK / "labels.csv")
    ).nmi
    bench.at_least("weekly updates: first rows that keep their label", kept, 0.9)
    bench.at_least("weekly updates: NMI", nmi, RELEASED_NMI)
    table(
        f"banking77 in {WEEKS} updates",
        ["First rows that keep their label", "NMI on all"],
        [[kept, nmi]],
    )


def run(bench: Bench) -> None:
    weekly(bench)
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
