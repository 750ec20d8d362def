"""Spark on 4 partitions and two executors, beside one machine."""

import json
import os
import resource
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any

from .cleaning import dirty_copies
from .harness import WORK, Bench, Run, fit, measure, rows, score, table, tersely, write_rows

ALL_DIRT = "everything"


def spark_fit(file: str, topics: str, sample: str, encoder: str | None = None) -> None:
    """Saves a model, and prints the seconds and the peak memory of Python on the driver, whose JVM
    has 2 GiB.
    """
    import pyspark
    from pyspark.sql import SparkSession
    from tersely.spark import SparkTersely

    home = str(Path(pyspark.__file__).parent)
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1",
        PYSPARK_PYTHON=sys.executable,
        SPARK_HOME=home,
        SPARK_SCALA_VERSION="2.13",
    )
    settings: dict[str, Any] = {
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "4",
        "spark.driver.memory": "2g",
    }
    with (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config(map=settings)
        .getOrCreate() as spark
    ):
        frame, began = (
            spark.read.csv(file, header=True, multiLine=True, escape='"'),
            time.perf_counter(),
        )
        estimator = SparkTersely(
            topics=int(topics), partitions=4, sampleSize=int(sample), encoder=encoder
        )
        model = estimator.fit(frame)
        model.local().save(WORK / "spark.tersely")
        python = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(json.dumps({"seconds": time.perf_counter() - began, "mib": python}))


@cache
def alone_on(file: Path, topics: int) -> Run:
    return fit(file, "--topics", topics)


def spread_nmi(file: Path, *settings: object) -> tuple[float, Any]:
    """That of a fit on Spark, and what the fit used."""
    usage = measure([sys.executable, "-Wignore", "-m", "suites.spark", file, *settings]).output
    columns = ["--text", "text", "--label", "label", "--out", WORK / "predicted.csv"]
    return score(tersely("predict", WORK / "spark.tersely", file, *columns)).nmi, usage


def dirt_and_meaning(bench: Bench) -> None:
    *_, dirty = (file for kind, file in dirty_copies(bench, "banking77") if kind == ALL_DIRT)
    cases: list[tuple[str, Path, int, list[str]]] = [
        ("dirty banking77", dirty, 77, []),
        ("clinc150, stored vectors", bench.file("clinc150"), 150, ["auto"]),
    ]
    body = []
    for name, file, topics, encoder in cases:
        flags = ["--encoder", *encoder, "--encode", "sample"] if encoder else []
        alone = score(fit(file, "--topics", topics, *flags)).nmi
        whole, part = (spread_nmi(file, topics, sample, *encoder)[0] for sample in (50_000, 2000))
        bench.at_least(f"Spark's NMI on {name}", whole, alone - 0.02)
        body.append([name, whole, part, alone])
    table("Spark, 4 partitions", ["Data", "NMI", "From a start of 2,000", "On one machine"], body)


def run(bench: Bench) -> None:
    dirt_and_meaning(bench)

    def ordered(name: str) -> Path:
        return write_rows(
            WORK / f"{name}-sorted.csv",
            sorted(rows(bench.file(name)), key=lambda row: row["label"]),
        )

    cases = [
        ("stackoverflow", bench.file("stackoverflow"), 20, 50_000),
        ("stackoverflow, sorted", ordered("stackoverflow"), 20, 50_000),
        ("stackoverflow, a start of 5,000", bench.file("stackoverflow"), 20, 5000),
        ("300,000 rows of reddit-1m", bench.reddit(300_000), 100, 50_000),
        ("reddit-1m", bench.file("reddit-1m"), 100, 50_000),
        ("reddit-1m, sorted", ordered("reddit-1m"), 100, 50_000),
    ]
    peaks = {}

    def row(name: str, file: Path, topics: int, sample: int) -> list[object]:
        spread, usage = spread_nmi(file, topics, sample)
        alone = alone_on(
            bench.file(name.split(",")[0]) if name.endswith("sorted") else file, topics
        )
        if sample == 50_000:
            bench.at_least(f"Spark's NMI on {name}", spread, score(alone).nmi - 0.02)
        peaks[name] = usage["mib"]
        megabytes = (WORK / "spark.tersely").stat().st_size / 1e6
        return [
            name,
            spread,
            score(alone).nmi,
            round(usage["seconds"]),
            round(alone.seconds),
            round(usage["mib"]),
            f"{megabytes:.1f}",
        ]

    header = [
        "Data",
        "NMI",
        "On one machine",
        "Seconds",
        "On one machine",
        "Driver's Python, MiB",
        "Model, MB",
    ]
    table("Spark, 4 partitions", header, (row(*case) for case in cases))
    bench.at_most(
        "the driver's growth", peaks["reddit-1m"] / peaks["300,000 rows of reddit-1m"], 1.5
    )


if __name__ == "__main__":
    spark_fit(*sys.argv[1:])
