"""Running Tersely, checking floors and printing tables."""

import csv
import gzip
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

TARGET = Path(os.environ["TERSELY_TARGET"]).resolve()
WORK = TARGET / "suites"
csv.field_size_limit(1 << 24)


class Run(NamedTuple):
    """One finished process that printed JSON."""

    output: Any
    seconds: float
    peak_mib: float


class Score(NamedTuple):
    acc: float
    nmi: float

    def __str__(self) -> str:
        return f"{self.acc:.3f}/{self.nmi:.3f}"


def measure(command: Sequence[object]) -> Run:
    """Runs a process, and gives its output, wall time and peak resident memory."""
    launcher = [sys.executable, "-S", "-I", Path(__file__).with_name("launch.py")]
    done = subprocess.run(
        [str(part) for part in (*launcher, *command)], capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr}")
    *_, output, usage = done.stdout.splitlines()
    return Run(json.loads(output), *map(float, usage.split()))


def tersely(*args: object) -> Run:
    return measure([TARGET / "release" / "tersely", *args, "--json"])


def fit(file: Path, *flags: object) -> Run:
    """`tersely fit` on a file with the columns `text` and `label`. Results land in `WORK/fit`."""
    return tersely("fit", file, "--text", "text", "--label", "label", "--out", WORK / "fit", *flags)


def probe(*args: object) -> Run:
    return measure([TARGET / "release" / "probe", *args])


def score(run: Run) -> Score:
    return Score(run.output["scores"]["acc"], run.output["scores"]["nmi"])


def mean(scores: Iterable[Score]) -> Score:
    return Score(*(statistics.fmean(values) for values in zip(*scores, strict=True)))


@cache
def mean_score(file: Path, seeds: int, *flags: object) -> Score:
    """The mean over seeds from 0, with as many topics as the file has classes."""
    given = ["--topics", class_count(file), *flags]
    return mean(score(fit(file, *given, "--seed", seed)) for seed in range(seeds))


def rows(file: Path) -> Iterator[dict[str, str]]:
    opener = gzip.open if file.suffix == ".gz" else open
    with opener(file, "rt", encoding="utf-8", newline="") as lines:
        yield from csv.DictReader(lines)


def write_rows(file: Path, content: Iterable[dict[str, str]]) -> Path:
    with file.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows(
            chain([("label", "text")], ((r["label"], r["text"]) for r in content))
        )
    return file


@cache
def class_count(file: Path) -> int:
    return len({row["label"] for row in rows(file)})


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def table(title: str, header: Sequence[str], body: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, a row as soon as it is known."""
    print(f"\n### {title}\n")
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in body:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)


@dataclass
class Bench:
    """The data folder, and the floors missed so far."""

    data: Path
    misses: list[str] = field(default_factory=list)

    def file(self, name: str) -> Path:
        return self.data / f"{name}.csv.gz"

    def reddit(self, count: int) -> Path:
        """A file of the first rows of reddit-1m."""
        return write_rows(WORK / f"reddit-{count}.csv", islice(rows(self.file("reddit-1m")), count))

    @property
    def vectors(self) -> Path:
        return self.data / "glove-50d-subset.txt.gz"

    def paper_stop_words(self, name: str) -> Path:
        """The question words carry trec's classes, and the paper's copy of that set keeps them."""
        return self.data / ("stopwords-questions.txt" if name == "trec" else "stopwords-en.txt")

    def at_least(self, what: str, value: float, floor: float) -> None:
        if not value >= floor:
            self.misses.append(f"{what}: {value:.4f} is below {floor:.4f}")

    def at_most(self, what: str, value: float, ceiling: float) -> None:
        if not value <= ceiling:
            self.misses.append(f"{what}: {value:.4f} is above {ceiling:.4f}")

    def reaches(self, what: str, value: Score, floor: Score) -> None:
        self.at_least(f"{what} ACC", value.acc, floor.acc)
        self.at_least(f"{what} NMI", value.nmi, floor.nmi)
