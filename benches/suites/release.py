"""Fits beside those of the first release, as whole processes from file to written results."""

import shutil
import statistics
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from .harness import (
    TARGET,
    WORK,
    Bench,
    Run,
    class_count,
    fit,
    measure,
    rows,
    score,
    table,
    tersely,
    write_rows,
)
from .labelling import released_command

MOST_NMI_LOSS = 0.01


def race(file: Path, runs: int, *flags: object) -> tuple[float, list[object], float]:
    """Our speed by the median times, the cells of a row, and the NMI that we gain."""

    def run(command: Path, seed: int) -> Run:
        columns = ["--text", "text", "--label", "label"]
        out = WORK / ("released" if command == released_command() else "own")
        # Only we would read an earlier model, to see whether it was edited.
        shutil.rmtree(out, ignore_errors=True)
        return measure(
            [command, "fit", file, *columns, *flags, "--seed", seed, "--json", "--out", out]
        )

    # Taking turns spreads a busy moment of the machine over both.
    commands = (released_command(), TARGET / "release" / "tersely")
    turns = [[run(command, seed) for command in commands] for seed in range(runs)]
    sides = list(zip(*turns, strict=True))
    theirs, ours = (statistics.median(run.seconds for run in side) for side in sides)
    their_nmi, our_nmi = (statistics.fmean(score(run).nmi for run in side) for side in sides)
    return (
        theirs / ours,
        [ours, theirs, f"{theirs / ours:.2f}×", our_nmi, their_nmi],
        our_nmi - their_nmi,
    )


def default(bench: Bench) -> Iterator[list[object]]:
    speeds = []
    for name in ["stackoverflow", "snippets", "banking77"]:
        file = bench.file(name)
        speed, cells, _ = race(file, 7, "--topics", class_count(file), "--threads", 1)
        speeds.append(speed)
        yield [name, *cells]
    bench.at_least("the default fit's speed", statistics.geometric_mean(speeds), 2)
    yield ["Their geometric mean", "", "", f"{statistics.geometric_mean(speeds):.2f}×", "", ""]


def paper(bench: Bench) -> Iterator[list[object]]:
    for name in ["trec", "stackoverflow"]:
        file = bench.file(name)
        flags = ["--preset", "paper", "--topics", class_count(file), "--threads", 1]
        speed, cells, _ = race(file, 3, *flags)
        bench.at_least(f"the paper preset's speed on {name}", speed, 4)
        yield [f"--preset paper on {name}", *cells]


def reddit(bench: Bench) -> Iterator[list[object]]:
    works = [
        ("100,000 Reddit titles, K = 500", bench.reddit(100_000), 500, 1, 3, 3.0),
        ("reddit-1m, K = 100, two threads", bench.file("reddit-1m"), 100, 2, 1, 1.3),
    ]
    for work, file, topics, threads, runs, floor in works:
        speed, cells, gain = race(file, runs, "--topics", topics, "--threads", threads)
        bench.at_least(f"the speed on {work}", speed, floor)
        bench.at_least(f"the NMI gained on {work}", gain, -MOST_NMI_LOSS)
        yield [work, *cells]


def change_of_method(bench: Bench) -> Iterator[list[object]]:
    """Files just under and over the size at which a fit goes online, on the rows of both."""
    under, over = 500_000, 530_000
    for topics in (40, 200):
        scores = {}
        for count in (under, over):
            summary = fit(bench.reddit(count), "--topics", topics, "--keep-columns").output
            shared = islice(rows(WORK / "fit" / "assignments.csv"), under)
            pairs = ({"label": row["label"], "text": row["topic"]} for row in shared)
            file = write_rows(WORK / "shared.csv", pairs)
            evaluation = tersely("evaluate", file, "--label", "label", "--predicted", "text")
            scores[summary["method"]] = evaluation.output["nmi"]
        batch, online = scores["lapdmm"], scores["olapdmm"]
        bench.at_most(
            f"the change of NMI with the method, K = {topics}", abs(batch - online), MOST_NMI_LOSS
        )
        yield [topics, batch, online]


def run(bench: Bench) -> None:
    header = ["Work", "Seconds", "The release's", "Speed", "NMI", "The release's"]
    body = (row for part in (default, paper, reddit) for row in part(bench))
    table("Beside the first release, on one thread unless stated", header, body)
    table("NMI on Reddit titles", ["K", "LapDMM", "OLapDMM"], change_of_method(bench))
