"""What meaning costs: stored vectors beside words, and the growth of the graph of embeddings."""

import os
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

from .embeddings import MINILM, encode
from .harness import TARGET, WORK, Bench, Run, probe, rows, score, table, tersely

MOST_PREDICT_RATIO = 6
MOST_MODEL_MB = 20
MOST_FIT_RATIO = 10
MOST_FIT_MIB = 3072
# Predicting ten times the rows may take this much more memory.
MOST_MEMORY_RATIO = 1.25
GRAPH_ROWS = (20_000, 200_000)
MOST_GRAPH_RATIO = 15
LEAST_RECALL = 0.9
PAIRS = 9


def fit_into(name: str, file: Path, *flags: object) -> Run:
    return tersely("fit", file, "--text", "text", "--label", "label", "--out", WORK / name, *flags)


def predict(name: str, file: Path) -> Run:
    """Offline, and with an empty cache."""
    with tempfile.TemporaryDirectory() as empty:
        caches = dict.fromkeys(["XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"], empty)
        with patch.dict(os.environ, caches, HF_HUB_OFFLINE="1"):
            return tersely("predict", WORK / name, file, "--out", WORK / "predicted.csv")


def cpu_seconds(name: str, file: Path) -> float:
    """Those of the command alone, without its launcher's."""
    command = [TARGET / "release" / "tersely", "predict", WORK / name, file]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def stored_vectors(bench: Bench) -> None:
    file = bench.file("banking77")
    fit_into("words", file, "--topics", 77)
    fit_into("stored", file, "--topics", 77, "--encoder", MINILM, "--encode", "sample")
    predict("stored", file)
    pairs = zip(rows(WORK / "stored/assignments.csv"), rows(WORK / "predicted.csv"), strict=True)
    differing = sum(fitted != predicted for fitted, predicted in pairs)
    ratios = (cpu_seconds("stored", file) / cpu_seconds("words", file) for _ in range(PAIRS))
    ratio = statistics.median(ratios)
    megabytes = (WORK / "stored/model.tersely").stat().st_size / 1e6

    bench.at_most("rows that are predicted otherwise than fitted", differing, 0)
    bench.at_most("CPU time against a model of words", ratio, MOST_PREDICT_RATIO)
    bench.at_most("the model's MB", megabytes, MOST_MODEL_MB)
    header = ["Rows that differ from the fit", "CPU time against words", "MB"]
    table("Predicting banking77 with stored vectors", header, [[differing, ratio, megabytes]])


def a_million_titles(bench: Bench) -> None:
    file = bench.file("reddit-1m")
    words = fit_into("words", file, "--topics", 100)
    meaning = fit_into("stored", file, "--topics", 100, "--encoder", "auto")
    bench.at_most("time against words", meaning.seconds / words.seconds, MOST_FIT_RATIO)
    bench.at_most("the fit's MiB", meaning.peak_mib, MOST_FIT_MIB)
    bench.at_least("NMI against words", score(meaning).nmi, score(words).nmi)
    runs = {"Words": words, "--encoder auto": meaning}
    body = ([way, score(run).nmi, run.seconds, round(run.peak_mib)] for way, run in runs.items())
    table("reddit-1m in 100 topics", ["By", "NMI", "Seconds", "MiB"], body)

    tenth, whole = (predict("stored", part).peak_mib for part in (bench.reddit(100_000), file))
    bench.at_most("MiB to predict all", whole, MOST_MEMORY_RATIO * tenth)
    table("MiB to predict it", ["100,000 rows", "All"], [[round(tenth), round(whole)]])


def graph_growth(bench: Bench) -> None:
    """On MiniLM's embeddings of Reddit titles, which are kept from run to run."""
    results = []
    for count in GRAPH_ROWS:
        vectors = WORK / f"reddit-{count}.npy"
        if not vectors.exists():
            encode(MINILM, bench.reddit(count), WORK / "partial.npy")
            (WORK / "partial.npy").rename(vectors)
        results.append(probe("dense", vectors).output)
        bench.at_least(f"recall among {count} rows", results[-1]["recall"], LEAST_RECALL)
    ratio = results[1]["seconds"] / results[0]["seconds"]
    bench.at_most("the time of ten times the rows", ratio, MOST_GRAPH_RATIO)
    body = ([count, *result.values()] for count, result in zip(GRAPH_ROWS, results, strict=True))
    table("The approximate graph of embeddings", ["Rows", "Seconds", "Recall"], body)


def run(bench: Bench) -> None:
    stored_vectors(bench)
    a_million_titles(bench)
    graph_growth(bench)
