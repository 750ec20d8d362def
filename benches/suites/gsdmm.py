"""Plain DMM beside GSDMM in the package topica, on one thread."""

import re
import statistics

import topica
from sklearn.metrics import normalized_mutual_info_score

from .harness import Bench, fit, rows, score, seconds, table


def run(bench: Bench) -> None:
    file, stop_words = bench.file("stackoverflow"), bench.paper_stop_words("stackoverflow")
    stop = set(stop_words.read_text().split())
    texts = [(row["label"], re.findall(r"\w\w+", row["text"].lower())) for row in rows(file)]
    texts = [(label, [word for word in words if word not in stop]) for label, words in texts]
    labels, tokens = zip(*(text for text in texts if text[1]), strict=True)
    corpus = topica.Corpus.from_documents(list(tokens))

    flags = ["--topics", 20, "--method", "dmm", "--threads", 1, "--stop-words", stop_words]
    ours, theirs = [], []
    for seed in range(7):
        model = topica.GSDMM(20, seed=seed)
        elapsed = seconds(lambda: model.fit(corpus))  # noqa: B023
        topics = model.doc_topic.argmax(axis=1)
        theirs.append(
            (elapsed, normalized_mutual_info_score(labels, topics, average_method="geometric"))
        )
        result = fit(file, *flags, "--seed", seed)
        ours.append((result.seconds, score(result).nmi))

    medians = [
        [statistics.median(values) for values in zip(*runs, strict=True)] for runs in (ours, theirs)
    ]
    bench.at_least("DMM's speed over GSDMM's", medians[1][0] / medians[0][0], 3)
    body = [
        ["tersely fit --method dmm, whole run", *medians[0]],
        ["topica GSDMM, fit only", *medians[1]],
    ]
    table("stackoverflow, K = 20, one thread, median of 7 seeds", ["", "Seconds", "NMI"], body)
