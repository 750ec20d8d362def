"""Dirty copies beside the clean texts, content that recurs, row order, and what cleaning costs."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

from .dirt import Dirt
from .harness import WORK, Bench, fit, mean_score, rows, table, write_rows

SEEDS = 3
# The rows of each set that are used, if not all.
SETS = {"banking77": None, "clinc150": None, "stackoverflow": 4000}
MOST_LOSS = 0.03
LEAST_GAIN = 0.05
MOST_TIME_RATIO = 1.05
DID_NOT_ANSWER = 1189
# What a long row is made of, and its lengths: nearly the most that a row may have, and an eighth.
LONG_ROWS = ["<div>", "<blockquote>", ">", "> late\n", "Re: ", "&amp;"]
LONG_BYTES = (16 << 20) - 1024
LENGTH_RATIO = 8


def dirty_copies(bench: Bench, name: str) -> Iterator[tuple[str, Path]]:
    """The clean file, and then one for each kind of dirt."""
    clean = list(islice(rows(bench.file(name)), SETS[name]))
    yield "clean", write_rows(WORK / f"{name}-clean.csv", clean)
    for kind, add_dirt in Dirt([row["text"] for row in clean]).kinds().items():
        dirty = ({**row, "text": add_dirt(row["text"])} for row in clean)
        yield kind, write_rows(WORK / f"{name}-{kind}.csv", dirty)


def dirt(bench: Bench) -> None:
    def row(name: str) -> list[object]:
        scores = {kind: mean_score(file, SEEDS).nmi for kind, file in dirty_copies(bench, name)}
        for kind, nmi in scores.items():
            bench.at_least(f"NMI on {name} with {kind}", nmi, scores["clean"] - MOST_LOSS)
        uncleaned = mean_score(WORK / f"{name}-everything.csv", 1, "--clean", "none").nmi
        return [name, *scores.values(), uncleaned]

    header = ["Data", "clean", *Dirt([]).kinds(), "everything, --clean none"]
    table(f"NMI of dirty copies: mean of {SEEDS} seeds", header, map(row, SETS))


def recurring_content(bench: Bench) -> None:
    def with_sentence(row: dict[str, str]) -> dict[str, str]:
        subject = row["label"].replace("_", " ").rstrip("?")
        return {**row, "text": f"I have a question about {subject}. {row['text']}"}

    file = bench.file("banking77")
    form = write_rows(WORK / "banking77-sentence.csv", map(with_sentence, rows(file)))
    bare, told = mean_score(file, SEEDS).nmi, mean_score(form, SEEDS).nmi
    bench.at_least("the gain from a form's sentence", told - bare, LEAST_GAIN)
    table("NMI on banking77 after a sentence of its class", ["Without", "With"], [[bare, told]])


def topics_as_sets(content: Iterable[dict[str, str]]) -> set[frozenset[str]]:
    fit(write_rows(WORK / "ordered.csv", content), "--topics", 77)
    texts = defaultdict(set)
    for row in rows(WORK / "fit" / "assignments.csv"):
        texts[row["topic"]].add(row["text"])
    return set(map(frozenset, texts.values()))


def row_order(bench: Bench) -> None:
    given = list(rows(bench.file("banking77")))
    orders = {"reversed": given[::-1], "shuffled": Random(0).sample(given, len(given))}
    topics = topics_as_sets(given)
    changed = {name: len(topics - topics_as_sets(order)) for name, order in orders.items()}
    bench.at_most("topics that change with the order of the rows", max(changed.values()), 0)
    table("Topics of banking77 whose rows change", list(changed), [list(changed.values())])


def non_answers(bench: Bench) -> None:
    fit(bench.file("nhs-survey"))
    assigned = rows(WORK / "fit" / "assignments.csv")
    apart = [row["text"] for row in assigned if row["flag"] == "non-answer" and not row["topic"]]
    count = apart.count("Did not answer")
    bench.at_least("rows of 'Did not answer' that are set apart", count, DID_NOT_ANSWER)
    table("Non-answers in nhs-survey", ["All", "Did not answer"], [[len(apart), count]])


def cost(bench: Bench) -> None:
    def row(name: str, topics: int, turns: int) -> list[object]:
        # Cleaning changes the texts, and with them the iterations. So each turn has its own seed.
        def turn(seed: int) -> tuple[float, float, float]:
            flags = ["--topics", topics, "--seed", seed, "--clean"]
            none, auto = (fit(bench.file(name), *flags, steps) for steps in ("none", "auto"))
            return none.seconds, auto.seconds / none.seconds, auto.peak_mib / none.peak_mib

        results = zip(*map(turn, range(turns)), strict=True)
        seconds, time, memory = map(statistics.median, results)
        bench.at_most(f"the time with cleaning on {name}", time, MOST_TIME_RATIO)
        return [name, seconds, time, memory]

    header = ["Data", "Seconds without", "Ratio of times", "Ratio of peak memory"]
    table("The cost of cleaning", header, [row("stackoverflow", 20, 61), row("reddit-1m", 100, 3)])


def long_rows(bench: Bench) -> None:
    def seconds(piece: str, size: int) -> float:
        texts = ["card late", "parcel lost\n" + piece * (size // len(piece))]
        file = write_rows(WORK / "long.csv", ({"label": "", "text": text} for text in texts))
        return min(float(fit(file).output["seconds"]["words"]) for _ in range(3))

    def row(piece: str) -> list[object]:
        short, long = seconds(piece, LONG_BYTES // LENGTH_RATIO), seconds(piece, LONG_BYTES)
        bench.at_most(f"the growth of the time on {piece!r}", long / short, 2 * LENGTH_RATIO)
        return [f"`{piece.strip()}`", short, long, long / short]

    header = ["Made of", "2 MiB, s", "16 MiB, s", "Ratio"]
    table("From a long row to its words", header, map(row, LONG_ROWS))


def run(bench: Bench) -> None:
    for part in (dirt, recurring_content, row_order, non_answers, cost, long_rows):
        part(bench)
