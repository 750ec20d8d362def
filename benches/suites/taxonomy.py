"""A fit with no flags: with an encoder, its names, small themes, and what it costs."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

import numpy as np

from .auto import SEEDS, judged, levels
from .embeddings import MINILM, encode
from .harness import WORK, Bench, Score, class_count, fit, rows, table, write_rows

FLOORS = {
    "banking77": Score(0.58, 0.80),
    "clinc150": Score(0.775, 0.908),
    "massive": Score(0.56, 0.72),
    "tweet": Score(0.82, 0.925),
    "stackoverflow": Score(0.62, 0.68),
}
NAMED = ["banking77", "clinc150", "dstc11-insurance"]
LEAST_PHRASES = 0.75
MOST_LOSS_OF_NAMES = 0.03
TIMED = ["banking77", "clinc150", "massive", "tweet", "stackoverflow", "agnews", "thucnews"]
MOST_TIME = 1.5
SMALL_THEME = 30


def by_meaning(bench: Bench, name: str) -> list[object]:
    runs = [levels(bench.file(name), seed, "--encoder", MINILM) for seed in range(SEEDS)]
    cells = judged(bench, f"{name} with MiniLM", runs, FLOORS[name])
    return [name, class_count(bench.file(name)), *cells]


def nearest(texts: Sequence[str], labels: Sequence[str]) -> list[str]:
    """The label whose embedding is nearest to that of each text."""
    spelt = [re.sub("_|(?<=[a-z])(?=[A-Z])", " ", label) for label in labels]
    content = ({"label": "", "text": text} for text in (*spelt, *texts))
    encode(MINILM, write_rows(WORK / "names.csv", content), WORK / "names.npy")
    of_labels, of_texts = np.split(np.load(WORK / "names.npy"), [len(labels)])
    return [labels[best] for best in (of_texts @ of_labels.T).argmax(axis=1)]


def name_scores(bench: Bench, name: str, seed: int) -> tuple[float, float, float]:
    """The share of names that begin with a phrase; that of names, and of keywords, which point to
    their topic's commonest class.
    """
    topics = fit(bench.file(name), "--seed", seed, "--keep-columns").output["topics"]
    members = defaultdict(list)
    for row in rows(WORK / "fit" / "assignments.csv"):
        members[row["topic"]].append(row)
    held = [members[str(topic["topic"])] for topic in topics]
    commonest = [Counter(row["label"] for row in own).most_common(1)[0][0] for own in held]
    labels = sorted({row["label"] for row in rows(bench.file(name))})

    def says(texts: Sequence[str]) -> float:
        pairs = zip(nearest(texts, labels), commonest, strict=True)
        return statistics.fmean(found == label for found, label in pairs)

    def is_phrase(text: str, own: Sequence[dict[str, str]]) -> bool:
        start = text.split(": ")[0].lower()
        return " " in start and any(start in row["text"].lower() for row in own)

    names = [topic["name"] for topic in topics]
    keywords = [" / ".join(topic["keywords"][:3]) for topic in topics]
    return statistics.fmean(map(is_phrase, names, held)), says(names), says(keywords)


def names_row(bench: Bench, name: str) -> list[object]:
    runs = [name_scores(bench, name, seed) for seed in range(SEEDS)]
    phrases, names, keywords = map(statistics.fmean, zip(*runs, strict=True))
    bench.at_least(f"phrases on {name}", phrases, LEAST_PHRASES)
    bench.at_least(f"what names say on {name}", names, keywords - MOST_LOSS_OF_NAMES)
    return [name, phrases, names, keywords]


def many_topics(bench: Bench) -> None:
    file = write_rows(WORK / "titles.csv", islice(rows(bench.file("stackoverflow")), 3000))
    sizes = [topic["size"] for topic in fit(file, "--topics", 100).output["topics"]]
    bench.at_least("topics that hold rows", sum(size > 0 for size in sizes), 100)
    body = [[len(sizes), min(sizes), statistics.median(sizes)]]
    table("3,000 titles with --topics 100", ["Topics", "Smallest", "Median size"], body)


def small_theme(bench: Bench, source: str, draw: int) -> list[object]:
    """Thirty rows of a class of `source`, beside three tags of stackoverflow."""
    titles, others = list(rows(bench.file("stackoverflow"))), list(rows(bench.file(source)))
    tags = sorted({row["label"] for row in titles})[4 * draw : 4 * draw + 3]
    theme = sorted({row["label"] for row in others})[4 * draw + 3]
    small = [row for row in others if row["label"] == theme][:SMALL_THEME]
    content = [*small, *(row for row in titles if row["label"] in tags)]
    fit(write_rows(WORK / "small-theme.csv", content))
    topics = [row["topic"] for row in rows(WORK / "fit" / "assignments.csv")]
    topic, held = Counter(topics[:SMALL_THEME]).most_common(1)[0]
    # A fourth tag shares most of its words with the other three, and is sometimes missed.
    if source != "stackoverflow":
        share = held / max(SMALL_THEME, topics.count(topic))
        bench.at_least(f"the small theme {theme}", share, 0.5)
    return [source, theme, held, topics.count(topic)]


def time_row(bench: Bench, name: str) -> list[object]:
    file = bench.file(name)
    topics = len(fit(file).output["topics"])
    pairs = [(fit(file).seconds, fit(file, "--topics", topics).seconds) for _ in range(SEEDS)]
    left_open, given = map(statistics.median, zip(*pairs, strict=True))
    bench.at_most(f"the time with no flags on {name}", left_open / given, MOST_TIME)
    return [name, topics, left_open, given, left_open / given]


def run(bench: Bench) -> None:
    header = ["Data", "Begin with a phrase", "Names", "Three keywords"]
    table(f"Names: mean of {SEEDS} seeds", header, (names_row(bench, name) for name in NAMED))
    many_topics(bench)
    sources = ("banking77", "stackoverflow")
    body = (small_theme(bench, source, draw) for source in sources for draw in range(4))
    table("A small theme", ["From", "Class", "Its rows in one topic", "That topic's rows"], body)
    header = ["Data", "Topics", "No flags, s", "K given, s", "Ratio"]
    table(f"Time: median of {SEEDS} pairs", header, (time_row(bench, name) for name in TIMED))
    header = ["Data", "Classes", "Topics", "Their ACC/NMI", "Groups", "Their ACC/NMI"]
    body = (by_meaning(bench, name) for name in FLOORS)
    table(f"Left open, with MiniLM: mean of {SEEDS} seeds", header, body)
