"""Known rows, corrections and splits: accuracy, and how well confidence is calibrated."""

import csv
import random
import shutil
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

from .harness import WORK, Bench, class_count, fit, rows, table, tersely

Rows = list[dict[str, str]]
FOLDER = WORK / "fit"
KNOWN_COUNTS = (2, 5, 10)
WORD_FLOORS = {
    "banking77": (0.54, 0.62, 0.67),
    "clinc150": (0.57, 0.68, 0.755),
    "massive": (0.375, 0.425, 0.51),
}
MOST_CALIBRATION_ERROR = 0.06
BINS = 10
CORRECTIONS = 100
PAIRS = 10


def write(file: Path, content: Sequence[dict[str, str]]) -> Path:
    with file.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, list(content[0]))
        writer.writeheader()
        writer.writerows(content)
    return file


def assignments() -> Rows:
    return list(rows(FOLDER / "assignments.csv"))


def with_known(content: Iterable[dict[str, str]], count: int) -> Rows:
    """The rows with a column `known`, which has the label of the first `count` of each class."""
    seen: Counter[str] = Counter()
    marked = []
    for row in content:
        seen[row["label"]] += 1
        marked.append(row | {"known": row["label"] if seen[row["label"]] <= count else ""})
    return marked


def calibration_error(outcomes: Sequence[tuple[float, bool]]) -> float:
    """Of each row's confidence, and whether it was right."""
    excess = [0.0] * BINS
    for confidence, is_right in outcomes:
        excess[min(int(confidence * BINS), BINS - 1)] += confidence - is_right
    return sum(map(abs, excess)) / len(outcomes)


def taught(file: Path, count: int, *flags: object) -> tuple[float, float]:
    """The accuracy and the calibration error on the rows that were not known."""
    content = with_known(rows(file), count)
    given = ["--known", "known", "--topics", class_count(file), *flags]
    fit(write(WORK / "known.csv", content), *given)
    others = [
        (row, got) for row, got in zip(content, assignments(), strict=True) if not row["known"]
    ]
    placed = [
        (float(got["confidence"]), got["name"] == row["label"])
        for row, got in others
        if got["topic"]
    ]
    return sum(is_right for _, is_right in placed) / len(others), calibration_error(placed)


def few_known(bench: Bench, floors: dict[str, tuple[float, float, float]], *flags: object) -> None:
    body = []
    for name, of_set in floors.items():
        results = [taught(bench.file(name), count, *flags) for count in KNOWN_COUNTS]
        for count, (accuracy, _), floor in zip(KNOWN_COUNTS, results, of_set, strict=True):
            bench.at_least(f"{name} {flags}, {count} known: accuracy", accuracy, floor)
        bench.at_most(f"{name} {flags}: calibration error", results[-1][1], MOST_CALIBRATION_ERROR)
        body.append(
            [name, *(accuracy for accuracy, _ in results), *(error for _, error in results)]
        )
    header = ["Set", *(f"Accuracy, {count}" for count in KNOWN_COUNTS)]
    header += [f"Calibration error, {count}" for count in KNOWN_COUNTS]
    table(f"Known rows of each class {flags or ''}", header, body)


def corrections(bench: Bench) -> None:
    """A topic stands for its commonest class. Wrong rows get the topic that has most of theirs."""
    file = bench.file("banking77")
    classes = [row["label"] for row in rows(file)]
    fit(file, "--topics", class_count(file))
    before = assignments()
    pairs = Counter((row["topic"], label) for row, label in zip(before, classes, strict=True))
    class_of = {topic: label for (topic, label), _ in reversed(pairs.most_common()) if topic}
    home = {
        label: topic
        for (topic, label), _ in reversed(pairs.most_common())
        if class_of.get(topic) == label
    }
    names = {row["topic"]: row["name"] for row in before}

    wrong = [at for at, row in enumerate(before) if class_of.get(row["topic"]) != classes[at]]
    chosen = set(random.Random(0).sample([at for at in wrong if classes[at] in home], CORRECTIONS))
    corrected = [
        row | {"name": names[home[classes[at]]]} if at in chosen else row
        for at, row in enumerate(before)
    ]
    output = tersely(
        "teach", FOLDER, write(WORK / "corrected.csv", corrected), "--known", "name"
    ).output
    after = assignments()

    def accuracy(labels: Rows) -> float:
        rest = (at for at in range(len(labels)) if at not in chosen)
        return statistics.fmean(class_of.get(labels[at]["topic"]) == classes[at] for at in rest)

    taken = sum(after[at]["topic"] == home[classes[at]] for at in chosen)
    bench.at_least("corrected rows that take their topic", taken, CORRECTIONS)
    bench.at_least(
        "the gain in accuracy from corrections", accuracy(after) - accuracy(before), 0.001
    )
    header = ["Taught", "Took their topic", "Others moved", "Accuracy before", "After"]
    table(
        "Corrections of banking77",
        header,
        [[output["taught"], taken, output["moved"], accuracy(before), accuracy(after)]],
    )


def splits(bench: Bench) -> None:
    fit(bench.file("stackoverflow"), "--topics", 20)
    before, pristine = assignments(), WORK / "pristine"
    shutil.rmtree(pristine, ignore_errors=True)
    shutil.copytree(FOLDER, pristine)
    shares, others_moved = [], 0
    for pair in random.Random(0).sample(list(combinations(map(str, range(20)), 2)), PAIRS):
        shutil.copytree(pristine, FOLDER, dirs_exist_ok=True)
        tersely("topics", FOLDER, "merge", *pair)
        tersely("topics", FOLDER, "split", pair[0])
        moves: dict[tuple[str, str], int] = defaultdict(int)
        for old, new in zip(before, assignments(), strict=True):
            if old["topic"] in pair:
                moves[old["topic"], new["topic"]] += 1
            else:
                others_moved += old["topic"] != new["topic"]
        straight = moves[pair[0], "20"] + moves[pair[1], "21"]
        shares.append(max(straight, sum(moves.values()) - straight) / sum(moves.values()))
    bench.at_least("rows that a split puts back", statistics.fmean(shares), 0.85)
    bench.at_most("other rows that a split moves", others_moved, 0)
    header = ["Mean share put back", "Least", "Other rows moved"]
    table(
        "Two topics of stackoverflow, merged and split",
        header,
        [[statistics.fmean(shares), min(shares), others_moved]],
    )


def run(bench: Bench) -> None:
    few_known(bench, WORD_FLOORS)
    corrections(bench)
    splits(bench)
