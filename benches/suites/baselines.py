"""The papers' baselines that we wrote, beside our models on the same tokens and seeds."""

from functools import partial

from .harness import Bench, class_count, table
from .models import mean_scores, split, whole

SEEDS = 3
SETS = ["trec", "snippets", "stackoverflow"]
BATCH = ["lapdmm", "dmm", "gpu-dmm", "gpu-pdmm", "ltm"]
ONLINE = ["olapdmm", "odmm", "ogpu-dmm", "ogpu-pdmm", "obtm", "oltm"]
ONLINE_TITLES = 50_000
ONLINE_TOPICS = [50, 100, 150, 200]
SPARSE = ["stcsg", "dsparsetm", "unigrams"]
SPARSE_SCORES = ["pmi", "npmi", "word_zeros", "code_zeros", "topic_zeros"]

# Nothing is timed here, and a sampler uses one core.
mean_of_seeds = partial(mean_scores, at_once=True)


def clustering(bench: Bench) -> None:
    def row(name: str, method: str) -> list[object]:
        data = whole(bench.file(name), bench.paper_stop_words(name))
        topics = class_count(bench.file(name))
        found = mean_of_seeds(data, method, topics, SEEDS, "--vectors", bench.vectors)
        return [name, method, found["acc"], found["nmi"], found["c_v"]]

    body = (row(name, method) for name in SETS for method in BATCH)
    table(f"Clustering: mean of {SEEDS} seeds", ["Data", "Method", "ACC", "NMI", "C_V"], body)


def online(bench: Bench) -> None:
    data = whole(bench.reddit(ONLINE_TITLES), bench.paper_stop_words("reddit-1m"))
    flags = ["--vectors", bench.vectors, "--proposed-starts"]

    def cell(method: str, topics: int) -> str:
        return "{c_v:.3f}, {nmi:.3f}".format(**mean_of_seeds(data, method, topics, SEEDS, *flags))

    body = ([method, *(cell(method, topics) for topics in ONLINE_TOPICS)] for method in ONLINE)
    title = f"C_V and NMI on {ONLINE_TITLES:,} Reddit titles: mean of {SEEDS} seeds"
    table(title, ["Method", *(f"K = {topics}" for topics in ONLINE_TOPICS)], body)


def sparse(bench: Bench) -> None:
    """On the data, topics and seeds of the suite `bstc`."""

    def row(name: str, least: int, topics: int, seeds: int, method: str) -> list[object]:
        data = split(bench.file(name), bench.paper_stop_words(name), least)
        found = mean_of_seeds(data, method, topics, seeds, "--shares", "1,0.01")
        return [name, method, *found["by_share"], *(found.get(key, "") for key in SPARSE_SCORES)]

    tasks = [("snippets", 3, 40, SEEDS), ("20newsgroups", 5, 120, 1)]
    header = ["Data", "Method", "Accuracy", "With 1% of the labels", *SPARSE_SCORES]
    table("Sparse models", header, (row(*task, method) for task in tasks for method in SPARSE))


def run(bench: Bench) -> None:
    clustering(bench)
    online(bench)
    sparse(bench)
