"""The Python package beside BERTopic, on the same vectors and with the defaults of each."""

import json
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from .harness import Bench, measure, rows, table

SETS = ["banking77", "clinc150", "stackoverflow"]
TIMED = ["banking77", "stackoverflow"]
# UMAP compiles other code for fewer than 4,096 rows.
WARMING_ROWS = 4200


def by_tersely(texts: list[str], vectors: Any) -> tuple[list[int], float]:
    from tersely import Tersely

    began = time.perf_counter()
    topics = Tersely().fit_predict(texts, embeddings=vectors)
    return topics.tolist(), time.perf_counter() - began


def by_bertopic(texts: list[str], vectors: Any) -> tuple[list[int], float]:
    from bertopic import BERTopic

    BERTopic().fit(texts[:WARMING_ROWS], vectors[:WARMING_ROWS])
    began = time.perf_counter()
    model = BERTopic()
    topics, _ = model.fit_transform(texts, vectors)
    topics = model.reduce_outliers(texts, topics) if -1 in topics else topics
    return [int(topic) for topic in topics], time.perf_counter() - began


TOOLS = {"Tersely": by_tersely, "BERTopic": by_bertopic}


def run(bench: Bench) -> None:
    from .embeddings import embedded, labelled, score_groups

    body = []
    for name in SETS:
        file, vectors, nmi = labelled(bench, name), embedded(bench, name), {}
        times = {}
        for tool in TOOLS:
            done = measure([sys.executable, "-m", "suites.rival", tool, file, vectors])
            topics, seconds = done.output
            score = score_groups(file, np.array(topics))
            nmi[tool], times[tool] = score.nmi, seconds
            body.append(
                [name, tool, len(set(topics)), score, f"{seconds:.1f}", round(done.peak_mib)]
            )
        bench.at_least(f"NMI on {name}, beside BERTopic's", nmi["Tersely"], nmi["BERTopic"])
        if name in TIMED:
            bench.at_least(f"the speed on {name}", times["BERTopic"] / times["Tersely"], 2.5)
    table("Beside BERTopic", ["Data", "Tool", "Topics", "ACC/NMI", "Seconds", "MiB"], body)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    tool, file, vectors = sys.argv[1:]
    print(json.dumps(TOOLS[tool]([row["text"] for row in rows(Path(file))], np.load(vectors))))
