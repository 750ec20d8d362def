"""A million real titles with no setting but the number of topics, beside MiniBatchKMeans."""

import filecmp
import time
from collections.abc import Iterable
from itertools import islice

from sklearn.cluster import MiniBatchKMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score

from .harness import WORK, Bench, fit, rows, table, tersely

SCORED = 200_000


def predict(bench: Bench) -> None:
    model, out = WORK / "fit" / "model.tersely", WORK / "predicted.csv"
    run = tersely("predict", model, bench.file("reddit-1m"), "--text", "text", "--out", out)
    alone, page = (
        tersely("topics", model).peak_mib,
        (WORK / "fit" / "report.html").stat().st_size / 1e6,
    )
    bench.at_most("MiB to predict, beyond the model", run.peak_mib - alone, 300)
    bench.at_least(
        "predict repeats fit", filecmp.cmp(out, WORK / "fit" / "assignments.csv", False), 1
    )
    bench.at_most("MB of the report", page, 5)
    body = [
        [
            round(run.output["rows"] / run.seconds),
            round(run.peak_mib),
            round(alone),
            model.stat().st_size / 1e6,
            page,
        ]
    ]
    table(
        "Predicting reddit-1m",
        ["Rows a second", "MiB", "MiB for the model alone", "Model, MB", "Report, MB"],
        body,
    )


def run(bench: Bench) -> None:
    file = bench.file("reddit-1m")
    labels = [row["label"] for row in islice(rows(file), SCORED)]

    def nmi(topics: Iterable[object]) -> float:
        first = list(islice(topics, SCORED))
        return float(normalized_mutual_info_score(labels, first, average_method="geometric"))

    ours = fit(file, "--topics", 100)
    our_nmi = nmi(row["topic"] for row in rows(WORK / "fit" / "assignments.csv"))
    sizes = [topic["size"] / ours.output["rows"] for topic in ours.output["topics"]]
    bench.at_least("NMI on reddit", our_nmi, 0.23)
    bench.at_least("topics on reddit", len(sizes), 95)
    bench.at_most("largest topic on reddit", max(sizes), 0.1)
    bench.at_most("MiB on reddit", ours.peak_mib, 2048)

    predict(bench)

    began = time.perf_counter()
    vectors = TfidfVectorizer(stop_words="english").fit_transform(row["text"] for row in rows(file))
    clusters = list(MiniBatchKMeans(100, random_state=0).fit_predict(vectors))
    elapsed = time.perf_counter() - began
    shares = [clusters.count(cluster) / len(clusters) for cluster in set(clusters)]

    body = [
        [f"Tersely, {ours.peak_mib:.0f} MiB", ours.seconds, our_nmi, len(sizes), max(sizes)],
        ["MiniBatchKMeans on TF-IDF", elapsed, nmi(clusters), len(shares), max(shares)],
    ]
    header = ["", "Seconds", f"NMI, first {SCORED:,} rows", "Topics", "Largest share"]
    table("reddit-1m, K = 100", header, body)
