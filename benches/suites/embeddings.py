"""The default preset with an encoder, beside k-means and Ward's method on the same vectors."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.metrics.pairwise import euclidean_distances

from .cleaning import dirty_copies
from .harness import (
    TARGET,
    WORK,
    Bench,
    Run,
    Score,
    class_count,
    mean,
    mean_score,
    measure,
    rows,
    table,
    write_rows,
)

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"
SEEDS = 3
FLOORS = {
    "clinc150": Score(0.73, 0.90),
    "massive": Score(0.55, 0.72),
    "banking77": Score(0.65, 0.81),
    "dstc11-banking": Score(0.86, 0.89),
    "dstc11-insurance": Score(0.66, 0.86),
    "curekart": Score(0.49, 0.66),
    "sofmattress": Score(0.61, 0.70),
    "stackoverflow": Score(0.846, 0.764),
    "snippets": Score(0.799, 0.692),
    "tweet": Score(0.870, 0.938),
    "googlenews": Score(0.856, 0.926),
    "agnews": Score(0.851, 0.640),
    "biomedical": Score(0.536, 0.457),
}
SAMPLE_FLOORS = {
    "clinc150": Score(0.68, 0.88),
    "massive": Score(0.51, 0.69),
    "banking77": Score(0.61, 0.775),
}
MOST_LOSS_BY_DIRT = 0.02
LEAST_MULTILINGUAL_NMI = 0.72


def encode(model: str, file: Path, out: Path, *flags: str) -> Run:
    return measure([TARGET / "release" / "encode", model, file, out, *flags])


def labelled(bench: Bench, name: str) -> Path:
    """The rows of a data set that have a class."""
    content = (row for row in rows(bench.file(name)) if row["label"])
    return write_rows(WORK / f"{name}-labelled.csv", content)


def embedded(bench: Bench, name: str) -> Path:
    """MiniLM's embeddings of those rows, which are kept from run to run."""
    out = WORK / f"{name}.npy"
    if not out.exists():
        encode(MINILM, labelled(bench, name), WORK / "partial.npy")
        (WORK / "partial.npy").rename(out)
    return out


def score_groups(file: Path, groups: NDArray[np.int32]) -> Score:
    labels = [row["label"] for row in rows(file)]
    counts = contingency_matrix(labels, groups)
    matched = counts[linear_sum_assignment(counts, maximize=True)].sum()
    nmi = normalized_mutual_info_score(labels, groups, average_method="geometric")
    return Score(matched / len(labels), nmi)


def peer_scores(file: Path, vectors: NDArray[np.float32]) -> list[Score]:
    """Those of k-means, and of Ward's method."""
    count = class_count(file)
    runs = (KMeans(count, random_state=seed).fit_predict(vectors) for seed in range(SEEDS))
    tree = linkage(squareform(euclidean_distances(vectors), checks=False), "ward")
    ward = score_groups(file, fcluster(tree, count, "maxclust"))
    return [mean(score_groups(file, groups) for groups in runs), ward]


def beside_peers(bench: Bench) -> None:
    results = {}
    for name, floor in FLOORS.items():
        file, vectors = labelled(bench, name), embedded(bench, name)
        own = mean_score(file, SEEDS, "--encoder", MINILM)
        given = mean_score(file, SEEDS, "--embeddings", vectors)
        bench.reaches(f"{name} with MiniLM", own, floor)
        results[name] = [own, given, *peer_scores(file, np.load(vectors))]

    means = [mean(column) for column in zip(*results.values(), strict=True)]
    for peer in means[2:]:
        bench.reaches("the mean, against a peer's", means[1], peer)
    header = ["Data", "--encoder", "--embeddings", "k-means", "Ward"]
    body = ([name, *scores] for name, scores in {**results, "mean": means}.items())
    table(f"ACC/NMI with MiniLM: mean of {SEEDS} seeds", header, body)


def other_encodings(bench: Bench) -> None:
    def row(name: str) -> list[object]:
        file = labelled(bench, name)
        sample = mean_score(file, SEEDS, "--encoder", MINILM, "--encode", "sample")
        bench.reaches(f"{name} with a sample", sample, SAMPLE_FLOORS[name])
        return [name, mean_score(file, SEEDS), sample, mean_score(file, SEEDS, "--encoder", MPNET)]

    header = ["Data", "Words", "MiniLM, --encode sample", "all-mpnet-base-v2"]
    table(f"ACC/NMI: mean of {SEEDS} seeds", header, map(row, SAMPLE_FLOORS))


def messy_texts(bench: Bench) -> None:
    copies = dict(dirty_copies(bench, "clinc150"))
    clean, dirty = (
        mean_score(copies[kind], SEEDS, "--encoder", MINILM).nmi for kind in ("clean", "everything")
    )
    bench.at_least("NMI on dirty clinc150", dirty, clean - MOST_LOSS_BY_DIRT)
    table("NMI on clinc150 with MiniLM", ["Clean", "With every kind of dirt"], [[clean, dirty]])

    ways = {"Words": [], "--encoder auto": ["--encoder", "auto"]}
    ways["With --encode sample"] = ["--encoder", "auto", "--encode", "sample"]
    scores = {way: mean_score(bench.file("xsid"), SEEDS, *flags).nmi for way, flags in ways.items()}
    bench.at_least("NMI on xsid", scores["--encoder auto"], LEAST_MULTILINGUAL_NMI)
    table("NMI on xsid, in five languages", list(scores), [list(scores.values())])


def run(bench: Bench) -> None:
    beside_peers(bench)
    other_encodings(bench)
    messy_texts(bench)
