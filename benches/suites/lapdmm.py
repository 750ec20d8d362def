"""The LapDMM paper's experiments: clustering, coherence, classification and sensitivity."""

import json
import statistics
from collections.abc import Sequence
from itertools import islice

from .harness import TARGET, WORK, Bench, class_count, fit, measure, rows, table
from .models import Data, mean_scores, scores, tokens, whole
from .plots import curves

SETS = ["trec", "snippets", "stackoverflow"]
METHODS = ["lapdmm", "dmm", "btm", "lda", "nmf"]


def clustering(data: dict[str, Data], classes: dict[str, int]) -> None:
    def cell(name: str, method: str) -> str:
        return "{acc:.3f}/{nmi:.3f}".format(**mean_scores(data[name], method, classes[name], 3))

    body = [[method, *(cell(name, method) for name in SETS)] for method in METHODS]
    table("Clustering: ACC/NMI, ours as the mean of 3 seeds", ["Method", *SETS], body)


def over_topics(bench: Bench, data: dict[str, Data]) -> None:
    # BTM is left out: at these K its sampler takes longer than all the rest together.
    counts, methods = [40, 60, 100], ["lapdmm", "dmm", "lda"]
    for key, title in [("accuracy", "Classification accuracy"), ("c_v", "Coherence, C_V")]:
        panels = {
            name: {
                m: [scores(data[name], m, k, "--cross-validate")[key] for k in counts]
                for m in methods
            }
            for name in SETS
        }
        curves(key, title, "K", counts, panels)
    for name in SETS:
        lapdmm, dmm = (
            scores(data[name], m, 60, "--cross-validate")["accuracy"] for m in METHODS[:2]
        )
        bench.at_least(f"LapDMM's accuracy over DMM's on {name}", lapdmm - dmm, 0.001)


def sensitivity(data: dict[str, Data], classes: dict[str, int]) -> None:
    sweeps: list[tuple[str, str, str, Sequence[float]]] = [
        ("lapdmm", "neighbors", "R", [1, 3, 5, 9]),
        ("lapdmm", "rho", "ρ", [0.1, 0.3, 0.5, 0.9]),
        ("olapdmm", "restarts", "B", [1, 3, 5, 9]),
        ("olapdmm", "steps", "E", [1, 3, 5, 9]),
    ]
    for method, flag, axis, values in sweeps:
        lines = {
            name: [
                mean_scores(data[name], method, classes[name], 2, f"--{flag}", v)["nmi"]
                for v in values
            ]
            for name in SETS
        }
        curves(flag, f"NMI against {axis}, mean of 2 seeds", axis, values, {method: lines})


def online_coherence(bench: Bench) -> None:
    file, counts = bench.file("reddit-1m"), [50, 100, 150, 200]
    titles = [row["text"] for row in islice(rows(file), 200_000)]
    reference = tokens(titles, r"\w\w+", bench.paper_stop_words("reddit-1m"))
    flags = [
        "--sample",
        0,
        "--rate-offset",
        1,
        "--rate-exponent",
        0.5,
        "--beta",
        0.01,
        "--passes",
        1,
    ]

    def coherence(topics: int, graph: str) -> float:
        found = fit(file, "--topics", topics, "--graph", graph, *flags).output["topics"]
        task = {"texts": reference, "topics": [topic["words"][:10] for topic in found]}
        (WORK / "online.json").write_text(json.dumps(task))
        each = measure([TARGET / "release" / "coherence", WORK / "online.json"]).output["c_v"]
        return statistics.fmean(value for value in each if value is not None)

    graphs = {"olapdmm": "words", "online dmm": "none"}
    lines = {
        name: [coherence(topics, graph) for topics in counts] for name, graph in graphs.items()
    }
    curves("online", "Online coherence, C_V", "K", counts, {"reddit-1m": lines})


def run(bench: Bench) -> None:
    data = {name: whole(bench.file(name), bench.paper_stop_words(name)) for name in SETS}
    classes = {name: class_count(bench.file(name)) for name in SETS}
    clustering(data, classes)
    over_topics(bench, data)
    sensitivity(data, classes)
    online_coherence(bench)
