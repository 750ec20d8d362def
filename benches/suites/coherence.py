"""C_V coherence beside gensim's, on one thread."""

import json
import re
import statistics
from collections import Counter, defaultdict

from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

from .harness import TARGET, WORK, Bench, measure, rows, seconds, table


def top_words(labels: list[str], texts: list[list[str]]) -> list[list[str]]:
    """For each class, ten words that are frequent in it and rare elsewhere."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for label, text in zip(labels, texts, strict=True):
        counts[label].update(set(text))
    total: Counter[str] = sum(counts.values(), Counter())
    ranked = (sorted((-n * n / total[w], w) for w, n in own.items()) for own in counts.values())
    return [[word for _, word in words[:10]] for words in ranked]


def run(bench: Bench) -> None:
    name = "20newsgroups"
    stop = set(bench.paper_stop_words(name).read_text().split())
    posts = list(rows(bench.file(name)))
    tokens = (re.findall(r"[a-z]{3,}", post["text"].lower()) for post in posts)
    texts = [[word for word in words if word not in stop] for words in tokens]
    topics = top_words([post["label"] for post in posts], texts)
    file = WORK / "coherence.json"
    file.write_text(json.dumps({"texts": texts, "topics": topics}))

    command = ["env", "RAYON_NUM_THREADS=1", TARGET / "release" / "coherence", file]
    runs = [measure(command).output for _ in range(3)]
    ours = statistics.median(run["seconds"] for run in runs)

    model = CoherenceModel(
        topics=topics, texts=texts, dictionary=Dictionary(texts), coherence="c_v", processes=1
    )
    scores: list[float] = []
    theirs = seconds(lambda: scores.extend(model.get_coherence_per_topic()))

    bench.at_least("C_V's speed over gensim's", theirs / ours, 10)
    # The means differ a little, as gensim undercounts repeated words in texts beyond one window.
    body = [
        ["tersely, vocabulary included, median of 3", ours, statistics.fmean(runs[0]["c_v"])],
        ["gensim, dictionary excluded", theirs, statistics.fmean(scores)],
    ]
    table(f"{name}, {len(topics)} topics of 10 words, one thread", ["", "Seconds", "C_V"], body)
