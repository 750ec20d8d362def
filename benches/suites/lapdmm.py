"""The LapDMM paper's experiments: clustering, coherence, classification and sensitivity."""

from collections.abc import Sequence

from .harness import Bench, class_count, table
from .models import Data, mean_scores, scores, whole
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


def run(bench: Bench) -> None:
    data = {name: whole(bench.file(name), bench.paper_stop_words(name)) for name in SETS}
    classes = {name: class_count(bench.file(name)) for name in SETS}
    clustering(data, classes)
    over_topics(bench, data)
    sensitivity(data, classes)
