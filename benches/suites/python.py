"""A fit from Python beside the command's, on the same texts."""

import warnings

from tersely import Tersely

from .harness import WORK, Bench, fit, rows, seconds, table


def run(bench: Bench) -> None:
    warnings.simplefilter("ignore")
    files = {
        "stackoverflow": bench.file("stackoverflow"),
        "100,000 reddit titles": bench.reddit(100_000),
    }

    def row(name: str) -> list[object]:
        texts, model = [row["text"] for row in rows(files[name])], Tersely(20)
        runs = [
            (seconds(lambda: model.fit(texts)), fit(files[name], "--topics", 20).seconds)
            for _ in range(3)
        ]
        python, command = map(min, zip(*runs, strict=True))
        written = [int(row["topic"] or -1) for row in rows(WORK / "fit" / "assignments.csv")]
        bench.at_least(f"the same labels on {name}", model.labels_.tolist() == written, 1)
        bench.at_most(f"Python's time over the command's on {name}", python / command, 1.15)
        return [name, python, command, python / command]

    table(
        "K = 20, least of 3 runs", ["Data", "Python, s", "The command, s", "Ratio"], map(row, files)
    )
