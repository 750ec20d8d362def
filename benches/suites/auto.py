"""The default preset by words, with the numbers of topics and groups left open."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .harness import WORK, Bench, Score, class_count, fit, mean, rows, score, table, tersely

SEEDS = 5
FLOORS = {
    "banking77": Score(0.48, 0.71),
    "clinc150": Score(0.45, 0.76),
    "massive": Score(0.42, 0.565),
    "tweet": Score(0.76, 0.90),
    "stackoverflow": Score(0.62, 0.66),
    "googlenews": Score(0, 0.88),
    "snippets": Score(0, 0),
    "agnews": Score(0, 0),
    "biomedical": Score(0, 0),
}
# The classes of these sets are broad. One level must come within .02 of the NMI of topics chosen by
# modularity, which is what these are.
BY_MODULARITY = {"stackoverflow": 0.704, "snippets": 0.576, "agnews": 0.462}
MOST_LOSS = 0.02
COARSE_FLOORS = {"clinc150": 0.36, "massive": 0.46}
MOST_SPREAD = 0.15


class Levels(NamedTuple):
    """The topics and the groups of one fit."""

    topics: int
    groups: int
    of_topics: Score
    of_groups: Score


def group_score(classes: str) -> Score:
    """That of the groups of the last fit, which kept its columns."""
    assignments = WORK / "fit" / "assignments.csv"
    scores = tersely("evaluate", assignments, "--label", classes, "--predicted", "group").output
    return Score(scores["acc"], scores["nmi"])


def levels(file: Path, seed: int, *flags: object) -> Levels:
    run = fit(file, "--seed", seed, "--keep-columns", *flags)
    topics, groups = len(run.output["topics"]), len(run.output["groups"])
    return Levels(topics, groups, score(run), group_score("label"))


def judged(bench: Bench, what: str, runs: Sequence[Levels], floor: Score) -> list[object]:
    """Checks the seeds of one data set, and gives the cells of its row."""
    of_topics = mean(run.of_topics for run in runs)
    bench.reaches(f"{what} with K left open", of_topics, floor)
    counts = [run.topics for run in runs]
    if what.startswith("banking77"):
        spread = max(counts) / min(counts) - 1
        bench.at_most(f"the spread of topics on {what}", spread, MOST_SPREAD)
    bench.at_least(f"groups on {what}", min(run.groups for run in runs), 2)
    bench.at_most(f"groups on {what}", max(run.groups for run in runs), 25)
    topics = "-".join(map(str, sorted({min(counts), max(counts)})))
    return [topics, of_topics, runs[0].groups, mean(run.of_groups for run in runs)]


def open_row(bench: Bench, name: str) -> list[object]:
    runs = [levels(bench.file(name), seed) for seed in range(SEEDS)]
    if name in BY_MODULARITY:
        fine, broad = mean(run.of_topics for run in runs), mean(run.of_groups for run in runs)
        floor = BY_MODULARITY[name] - MOST_LOSS
        bench.at_least(f"the better level's NMI on {name}", max(fine.nmi, broad.nmi), floor)
    return [name, class_count(bench.file(name)), *judged(bench, name, runs, FLOORS[name])]


def coarse_row(bench: Bench, name: str) -> list[object]:
    file = bench.file(name)
    count = len({row["coarse"] for row in rows(file)})

    def nmi(*flags: object) -> float:
        scores = []
        for seed in range(SEEDS):
            fit(file, "--seed", seed, "--keep-columns", "--groups", count, *flags)
            scores.append(group_score("coarse"))
        return mean(scores).nmi

    joined = nmi()
    bench.at_least(f"the groups' NMI on {name}", joined, COARSE_FLOORS[name])
    return [name, count, joined, nmi("--topics", count)]


def run(bench: Bench) -> None:
    header = ["Data", "Classes", "Topics", "Their ACC/NMI", "Groups", "Their ACC/NMI"]
    table(f"Left open: mean of {SEEDS} seeds", header, (open_row(bench, name) for name in FLOORS))
    header = ["Data", "Coarse classes", "That many groups", "A direct fit"]
    body = (coarse_row(bench, name) for name in COARSE_FLOORS)
    table(f"NMI against the coarse classes: mean of {SEEDS} seeds", header, body)
