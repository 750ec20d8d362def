"""Plain DMM and the default fit beside GSDMM in the package topica."""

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
    ours, theirs, default = [], [], []
    for seed in range(7):
        model = topica.GSDMM(20, seed=seed)
        elapsed = seconds(lambda: model.fit(corpus))  # noqa: B023
        topics = model.doc_topic.argmax(axis=1)
        theirs.append(
            (elapsed, normalized_mutual_info_score(labels, topics, average_method="geometric"))
        )
        result = fit(file, *flags, "--seed", seed)
        ours.append((result.seconds, score(result).nmi))
        result = fit(file, "--topics", 20, "--seed", seed)
        default.append((result.seconds, score(result).nmi))

    medians = [
        [statistics.median(values) for values in zip(*runs, strict=True)]
        for runs in (ours, theirs, default)
    ]
    bench.at_least("DMM's speed over GSDMM's", medians[1][0] / medians[0][0], 3)
    bench.at_least("the default fit's speed over GSDMM's", medians[1][0] / medians[2][0], 1)
    body = [
        ["tersely fit, whole run, all cores", *medians[2]],
        ["tersely fit --method dmm, whole run, one thread", *medians[0]],
        ["topica GSDMM, fit only, one thread", *medians[1]],
    ]
    table("stackoverflow, K = 20, median of 7 seeds", ["", "Seconds", "NMI"], body)
