"""Rows that fit nothing, and rows with several topics."""

import statistics
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

from .harness import WORK, Bench, rows, table, tersely
from .teaching import FOLDER, Rows, with_known, write

WORD_FLOORS = {"clinc150-routing": 0.89, "curekart": 0.82, "sofmattress": 0.82}
SEEN_ROWS = 10_000
LEAST_THEME_ROWS = 30


def fit_on(content: Rows, *flags: object) -> None:
    tersely("fit", write(WORK / "train.csv", content), "--text", "text", "--out", FOLDER, *flags)


def teach_all(content: Rows, *flags: object) -> None:
    fit_on(content, "--known", "label", "--topics", len({row["label"] for row in content}), *flags)


def predict(content: Rows) -> Rows:
    file = write(WORK / "test.csv", content)
    tersely("predict", FOLDER, file, "--text", "text", "--out", WORK / "labels.csv")
    return list(rows(WORK / "labels.csv"))


def auroc(high: Sequence[float], low: Sequence[float]) -> float:
    """The chance that one of `high` is above one of `low`. A tie counts half."""
    low = sorted(low)
    ranks = (bisect_left(low, value) + bisect_right(low, value) for value in high)
    return statistics.fmean(ranks) / 2 / len(low)


def set_apart(labels: Rows) -> float:
    return statistics.fmean(row["flag"] == "off-topic" or not row["topic"] for row in labels)


def no_intent(bench: Bench, floors: dict[str, float], *flags: object) -> None:
    body = []
    for name, floor in floors.items():
        content = list(rows(bench.file(name)))
        teach_all([row for row in content if row["split"] == "train" and row["label"]], *flags)
        test = [row for row in content if row["split"] == "test"]
        labels = list(zip(test, predict(test), strict=True))
        fitting = [got for row, got in labels if row["label"]]
        others = [got for row, got in labels if not row["label"]]
        score = auroc(*([float(got["match"] or 0) for got in part] for part in (fitting, others)))
        bench.at_least(f"{name} {flags}: AUROC of match", score, floor)
        accuracy = statistics.fmean(
            got["name"] == row["label"] for row, got in labels if row["label"]
        )
        body.append([name, score, set_apart(others), set_apart(fitting), accuracy])
    header = ["Set", "AUROC", "No intent: set apart", "An intent: set apart", "Accuracy"]
    table(f"Test rows that fit no intent {flags or ''}", header, body)


def other_domain(bench: Bench, *flags: object) -> None:
    content = with_known(rows(bench.file("banking77")), 10)
    titles = list(rows(bench.file("stackoverflow")))
    body = []
    for kind, own_flags in [("untaught", []), ("ten known a class", ["--known", "known"])]:
        fit_on(content[:SEEN_ROWS], *own_flags, *flags)
        foreign, own = set_apart(predict(titles)), set_apart(predict(content[SEEN_ROWS:]))
        bench.at_least(f"{kind} {flags}: titles set apart", foreign, 0.7)
        bench.at_most(f"{kind} {flags}: unseen rows set apart", own, 0.1)
        body.append([kind, foreign, own])
    table(
        f"A model of banking77 {flags or ''}",
        ["Model", "stackoverflow set apart", "Its unseen rows"],
        body,
    )


def recall_and_f1(truths: Sequence[set[str]], guesses: Sequence[set[str]]) -> tuple[float, float]:
    """Recall on the rows with several themes, and F1 on all, both over pairs of row and theme."""
    pairs = list(zip(truths, guesses, strict=True))
    several = [(truth, guess) for truth, guess in pairs if len(truth) > 1]
    recall = sum(len(truth & guess) for truth, guess in several) / sum(
        len(truth) for truth, _ in several
    )
    hits = sum(len(truth & guess) for truth, guess in pairs)
    return recall, 2 * hits / sum(len(truth) + len(guess) for truth, guess in pairs)


def several_themes(bench: Bench, *flags: object) -> None:
    """Taught on every other row that has one of the common themes alone."""
    content = list(rows(bench.file("nhs-survey")))
    sizes = Counter(row["label"] for row in content if row["label"])
    common = {theme for theme, size in sizes.items() if size >= LEAST_THEME_ROWS}
    single = [row for row in content if row["label"] in common]
    teach_all(single[::2], *flags)
    test = single[1::2] + [
        row for row in content if len(set(row["themes"].split("|")) & common) > 1
    ]
    truths = [set(row["themes"].split("|")) & common for row in test]

    names = {row["topic"]: row["name"] for row in rows(FOLDER / "topics.csv")}
    labels = predict(test)
    alone = recall_and_f1(truths, [{row["name"]} - {""} for row in labels])
    ids = ([*row["topic"].split(), *row["also"].split()] for row in labels)
    further = recall_and_f1(truths, [{names[topic] for topic in own} for own in ids])
    bench.at_least(f"{flags}: recall with also", further[0], 0.42)
    bench.at_least(f"{flags}: F1 with also", further[1], alone[1])
    body = [["topic", *alone], ["topic and also", *further]]
    table(
        f"nhs-survey, {len(common)} themes {flags or ''}",
        ["Columns", "Recall on rows with several", "F1"],
        body,
    )


def run(bench: Bench) -> None:
    no_intent(bench, WORD_FLOORS)
    other_domain(bench)
    several_themes(bench)
