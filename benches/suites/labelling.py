"""The time of `predict`, against that of a release with no cleaning, match or further topics."""

import subprocess
from itertools import cycle, islice
from pathlib import Path

from .harness import TARGET, WORK, Bench, measure, rows, table, write_rows

RELEASE = "2ea6bae"
MOST_RATIO = 1.5
RUNS = 9
ROWS = 300_000
FITTED_ROWS = 20_000
TOPICS = 50


def released_command() -> Path:
    """Built from the history of this repository, once."""
    source = WORK / f"release-{RELEASE}"
    command = source / "target" / "release" / "tersely"
    if not command.exists():
        source.mkdir(exist_ok=True)
        archive = subprocess.run(["git", "archive", RELEASE], capture_output=True, check=True)
        subprocess.run(["tar", "x"], input=archive.stdout, cwd=source, check=True)
        build = ["cargo", "build", "--release", "-p", "tersely-cli", "--target-dir", "target"]
        subprocess.run(build, cwd=source, check=True)
    return command


def run(bench: Bench) -> None:
    commands = {"released": released_command(), "own": TARGET / "release" / "tersely"}
    body = []
    for name in ["banking77", "stackoverflow", "nhs-survey", "reddit-1m"]:
        content = list(islice(rows(bench.file(name)), ROWS))
        sample = write_rows(WORK / "sample.csv", content[:FITTED_ROWS])
        file = write_rows(WORK / "many.csv", islice(cycle(content), ROWS))
        shared = ["--text", "text", "--json", "--out"]
        for key, command in commands.items():
            measure([command, "fit", sample, "--topics", TOPICS, *shared, WORK / key])

        times: dict[str, list[float]] = {key: [] for key in commands}
        for key, command in list(commands.items()) * RUNS:
            call = [command, "predict", WORK / key, file, *shared, WORK / "labels.csv"]
            times[key].append(measure(call).seconds)
        released, own = min(times["released"]), min(times["own"])
        bench.at_most(f"{name}: time of predict against {RELEASE}", own / released, MOST_RATIO)
        body.append([name, released, own, own / released])
    header = ["Set", f"{RELEASE}, s", "Now, s", "Ratio"]
    table(f"predict on {ROWS:,} rows, best of {RUNS}", header, body)
