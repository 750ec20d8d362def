"""The default preset with MiniLM's embeddings, beside k-means on the same."""

from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score

from .harness import TARGET, WORK, Bench, Run, Score, class_count, mean_score, measure, rows, table

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
FLOORS = {
    "stackoverflow": Score(0.76, 0.72),
    "snippets": Score(0.79, 0.69),
    "tweet": Score(0.82, 0.92),
    "googlenews": Score(0.80, 0.91),
    "agnews": Score(0.80, 0.60),
    "biomedical": Score(0.45, 0.40),
    "banking77": Score(0.64, 0.80),
}


def encode(file: Path, out: Path) -> Run:
    return measure([TARGET / "release" / "encode", MODEL, WORK / "models", file, out])


def embedded(bench: Bench, name: str) -> Path:
    """The embeddings of a data set, which are kept from run to run."""
    out = WORK / f"{name}.npy"
    if not out.exists():
        encode(bench.file(name), WORK / "partial.npy")
        (WORK / "partial.npy").rename(out)
    return out


def run(bench: Bench) -> None:
    wins = []

    def row(name: str) -> list[object]:
        file, vectors = bench.file(name), embedded(bench, name)
        ours = mean_score(file, 5, "--embeddings", vectors)
        labels, matrix = [row["label"] for row in rows(file)], np.load(vectors)
        groups = (
            KMeans(class_count(file), random_state=seed).fit_predict(matrix) for seed in range(5)
        )
        theirs = np.mean(
            [normalized_mutual_info_score(labels, g, average_method="geometric") for g in groups]
        )
        bench.reaches(f"{name} with MiniLM", ours, FLOORS[name])
        wins.append(ours.nmi > theirs)
        return [name, ours, float(theirs)]

    table("With MiniLM: mean of 5 seeds", ["Data", "ACC/NMI", "NMI of k-means"], map(row, FLOORS))
    bench.at_least("sets won against k-means", sum(wins), 6)
