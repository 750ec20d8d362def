"""Planted trends and segments in banking77, and false findings where nothing is planted."""

import csv
import random
from collections import Counter
from datetime import date, timedelta

from .harness import WORK, Bench, fit, rows, table, tersely

PLANTED_RUNS = 10
EMPTY_RUNS = 100
TOPIC_ROWS = 300
DAYS = 182
LAST_MONTH = 30
SEGMENTS = ["north", "east", "south", "west"]
# How many times as common the topic is in the last month; with None it is seen only then.
CHANGES = {"rising": 2.0, "falling": 0.25, "new": None}
FOLDER = WORK / "fit"


def draw(
    texts: list[str], is_planted: list[bool], change: str | None, seed: int
) -> tuple[dict[str, str], set[tuple[str, str]]]:
    """The trend of each topic that has one, and the values and topics that differ."""
    chance = random.Random(seed)
    # The dates end on any day of a week or a month.
    first = date(2026, 1, 1) + timedelta(seed)
    late = CHANGES.get(change or "", 1.0)
    day_weights = [float(late is not None)] * (DAYS - LAST_MONTH) + [late or 1.0] * LAST_MONTH
    segment_weights = [2 if change == "segment" else 1, 1, 1, 1]
    planted_days = iter(chance.choices(range(DAYS), day_weights, k=len(texts)))

    file = WORK / "dated.csv"
    with file.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(["text", "date", "segment"])
        for text, planted in zip(texts, is_planted, strict=True):
            day = next(planted_days) if planted else chance.randrange(DAYS)
            (segment,) = chance.choices(SEGMENTS, segment_weights if planted else None)
            writer.writerow([text, first + timedelta(day), segment])
    tersely(
        "fit", file, "--text", "text", "--date", "date", "--segment", "segment", "--out", FOLDER
    )

    trends = {row["topic"]: row["trend"] for row in rows(FOLDER / "topics.csv") if row["trend"]}
    cells = rows(FOLDER / "segments.csv")
    return trends, {(row["value"], row["topic"]) for row in cells if row["significant"] == "true"}


def run(bench: Bench) -> None:
    texts = [row["text"] for row in rows(bench.file("banking77"))]
    fit(bench.file("banking77"))
    labels = [row["topic"] for row in rows(FOLDER / "assignments.csv")]
    sizes = Counter(filter(None, labels))
    topic = min(sizes, key=lambda topic: abs(sizes[topic] - TOPIC_ROWS))
    is_planted = [label == topic for label in labels]

    body = []
    for change in [*CHANGES, "segment"]:
        found = 0
        for seed in range(PLANTED_RUNS):
            trends, cells = draw(texts, is_planted, change, seed)
            found += trends.get(topic) == change or (
                change == "segment" and ("north", topic) in cells
            )
        bench.at_least(f"runs that find a planted {change}", found, 8)
        body.append([change, f"{found} of {PLANTED_RUNS}"])

    empty = [draw(texts, is_planted, None, seed) for seed in range(EMPTY_RUNS)]
    for kind, results in zip(["trend", "segment"], zip(*empty, strict=True), strict=True):
        false = sum(map(bool, results))
        bench.at_most(f"runs with a false {kind}", false, 10)
        body.append([f"nothing: any {kind}", f"{false} of {EMPTY_RUNS}"])
    table(f"banking77, a topic of {sizes[topic]} rows", ["Planted", "Runs that find it"], body)
