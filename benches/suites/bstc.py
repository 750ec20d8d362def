"""The BSTC paper's experiments: coherence, sparsity, and accuracy against the share of labels."""

from itertools import islice
from statistics import median

from .harness import Bench, rows, table
from .models import Data, Scores, mean_scores, save, scores, split, tokens
from .plots import curves

METHODS = ["bstc-p", "bstc-n", "stc", "lda", "nmf"]
SHARES = [0.002, 0.01, 0.1, 1.0]
FLAGS = ["--shares", ",".join(map(str, SHARES))]
COLUMNS = ["pmi", "npmi", "diversity", "word_zeros", "code_zeros", "topic_zeros", "seconds"]
GROWTH_TURNS = 5
SPARSE = {"word_zeros": 0.93, "code_zeros": 0.85, "topic_zeros": 0.90, "diversity": 0.70}
FLOORS = {
    "20newsgroups": {
        "bstc-p": {"pmi": 1.55, "npmi": 0.21, "accuracy": 0.72, **SPARSE},
        "bstc-n": {"pmi": 2.15, "npmi": 0.25, "accuracy": 0.70, **SPARSE},
        "stc": {"pmi": 1.30, "accuracy": 0.70},
    },
    "snippets": {
        "bstc-p": {"pmi": 1.05, "accuracy": 0.78, **SPARSE},
        "bstc-n": {"pmi": 1.30, "accuracy": 0.74, **SPARSE},
        "stc": {"pmi": 0.98, "accuracy": 0.76},
    },
}


def report(bench: Bench, name: str, title: str, results: dict[str, Scores]) -> None:
    for method, result in results.items():
        result["accuracy"] = result["by_share"][-1]
        for score, floor in FLOORS[name].get(method, {}).items():
            bench.at_least(f"{score} of {method} on {name}", result[score], floor)
    keys = ["accuracy", *COLUMNS]
    body = ([method, *(result.get(key, "") for key in keys)] for method, result in results.items())
    table(f"{name}, {title}", ["Method", *keys], body)


def growth_once(method: str, small: Data, large: Data) -> list[float]:
    """The time and the memory of the large fit over those of the small one."""
    one, ten = (scores(part, method, 40, "--fit-only", threads=1) for part in (small, large))
    return [ten[key] / one[key] for key in ("seconds", "peak_mib")]


def growth(bench: Bench) -> None:
    titles = [row["text"] for row in islice(rows(bench.file("reddit-1m")), 100_000)]
    texts = tokens(titles, r"[a-z]{3,}", bench.paper_stop_words("reddit-1m"))
    parts = [save(f"titles-{n}", texts[:n], [], list(range(n))) for n in (10_000, 100_000)]
    body = []
    for method in METHODS[:2]:
        # The small fit takes a second, so one timing of it is too noisy to divide by.
        turns = [growth_once(method, *parts) for _ in range(GROWTH_TURNS)]
        ratios = [median(column) for column in zip(*turns, strict=True)]
        bench.at_most(f"growth of {method}", max(ratios), 13)
        body.append([method, *ratios])
    table("100,000 reddit titles over 10,000, K = 40", ["Method", "Time", "Memory"], body)


def run(bench: Bench) -> None:
    stop_words = bench.paper_stop_words("snippets")
    snippets = split(bench.file("snippets"), stop_words, 3)
    short = {method: mean_scores(snippets, method, 40, 3, *FLAGS) for method in METHODS}
    report(bench, "snippets", "K = 40, mean of 3 seeds", short)

    posts = split(bench.file("20newsgroups"), stop_words, 5)
    long = {method: dict(scores(posts, method, 120, *FLAGS)) for method in METHODS}
    for method in METHODS[:2]:
        long[method]["seconds"] = scores(posts, method, 120, "--fit-only", threads=1)["seconds"]
        bench.at_most(
            f"{method}'s time over LDA's", long[method]["seconds"] / long["lda"]["seconds"], 0.5
        )
    del long["stc"]["seconds"]
    report(bench, "20newsgroups", "K = 120, seconds on one thread", long)
    pmi = [long[method]["pmi"] for method in ("bstc-n", "bstc-p", "stc")]
    bench.at_least("PMI's order N > P > STC", min(pmi[0] - pmi[1], pmi[1] - pmi[2]), 0)

    sets = {"20newsgroups": long, "snippets": short}
    panels = {
        name: {m: result["by_share"] for m, result in found.items()} for name, found in sets.items()
    }
    curves("labels", "Accuracy against the share of labels", "Share", SHARES, panels)
    growth(bench)
