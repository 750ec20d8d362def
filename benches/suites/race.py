"""Running Tersely and a peer on the same cores, and setting the results side by side."""

import statistics
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.metrics import normalized_mutual_info_score

from .harness import TARGET, Bench, Run, measure, rows, table

THREADS = (1, 2)


class Result(NamedTuple):
    seconds: float
    peak_mib: float
    quality: float | None = None

    def __str__(self) -> str:
        quality = "" if self.quality is None else f", {self.quality:.3f}"
        return f"{self.seconds:.3g} s, {self.peak_mib:.0f} MiB{quality}"


class Race(NamedTuple):
    work: str
    peer: str
    threads: int
    ours: Result
    theirs: Result
    floor: float


def on(threads: int, *command: object) -> Run:
    pools = ("RAYON", "OMP", "OPENBLAS", "MKL", "NUMBA")
    return measure(["env", *(f"{pool}_NUM_THREADS={threads}" for pool in pools), *command])


def ours(threads: int, *args: object) -> Run:
    return on(threads, TARGET / "release" / "probe", *args)


def theirs(threads: int, *args: object) -> Run:
    return on(threads, sys.executable, "-Wignore", "-m", "suites.rivals", *args)


def result(run: Run, quality: float | None = None) -> Result:
    return Result(run.output["seconds"], run.peak_mib, quality)


def median(results: Iterable[Result]) -> Result:
    seconds, peaks, qualities = zip(*results, strict=True)
    quality = None if None in qualities else statistics.median(qualities)
    return Result(statistics.median(seconds), statistics.median(peaks), quality)


def nmi(file: Path, topics: Sequence[object]) -> float:
    labels = [row["label"] for row in rows(file)]
    return float(normalized_mutual_info_score(labels, topics, average_method="geometric"))


def judge(bench: Bench, title: str, races: Iterable[Race]) -> None:
    def row(race: Race) -> list[object]:
        ratio = race.theirs.seconds / race.ours.seconds
        bench.at_least(f"{race.work} over {race.peer}, {race.threads} threads", ratio, race.floor)
        return [race.work, race.threads, race.ours, race.peer, race.theirs, f"{ratio:.1f}×"]

    table(title, ["Work", "Threads", "Tersely", "Peer", "The peer's", "Speed"], map(row, races))
