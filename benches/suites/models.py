"""Tokens that every tool shares, and the same scores for our models and the baselines."""

import json
import os
import re
import statistics
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import bitermplus
import numpy as np
import tomotopy
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from threadpoolctl import threadpool_limits

from .harness import TARGET, WORK, measure, rows

Scores = dict[str, Any]
Fitted = tuple[list[list[str]], Any, Any, float]
"""Each topic's words, each row's features and its weights over topics, and the fit's seconds."""


@dataclass(frozen=True, eq=False)
class Data:
    file: Path
    texts: list[list[str]]
    train: list[int]

    @property
    def is_long(self) -> bool:
        return statistics.fmean(map(len, self.texts)) > 50


def save(name: str, texts: list[list[str]], labels: list[str], train: list[int]) -> Data:
    file = WORK / f"{name}.json"
    file.write_text(json.dumps({"texts": texts, "labels": labels, "train": train}))
    return Data(file, texts, train)


def tokens(texts: Sequence[str], pattern: str, stop_words: Path) -> list[list[str]]:
    stop = set(stop_words.read_text().split())
    return [
        [word for word in re.findall(pattern, text.lower()) if word not in stop] for text in texts
    ]


@cache
def whole(file: Path, stop_words: Path) -> Data:
    """As in the LapDMM paper: every row with a word, and every word."""
    content = list(rows(file))
    texts = tokens([row["text"] for row in content], r"\w\w+", stop_words)
    labels = [row["label"] for row, text in zip(content, texts, strict=True) if text]
    return save(f"{file.name}-whole", list(filter(None, texts)), labels, list(range(len(labels))))


@cache
def split(file: Path, stop_words: Path, least: int) -> Data:
    """As in the BSTC paper: a training part, whose rare and common words are dropped."""
    content = list(rows(file))
    texts = tokens([row["text"] for row in content], r"[a-z]{3,}", stop_words)
    parts = (row.get("split", "train" if at % 5 else "test") for at, row in enumerate(content))
    train = [at for at, part in enumerate(parts) if part == "train"]
    held = Counter(word for at in train for word in set(texts[at]))
    texts = [[word for word in text if least <= held[word] <= len(train) / 2] for text in texts]
    return save(f"{file.name}-split", texts, [row["label"] for row in content], train)


def top_words(weights: Any, vocabulary: Any) -> list[list[str]]:
    return [[str(vocabulary[at]) for at in np.argsort(-row)[:15] if row[at] > 0] for row in weights]


def lda(data: Data, topics: int) -> Fitted:
    began = time.perf_counter()
    model = tomotopy.LDAModel(k=topics, alpha=0.1, eta=0.01, seed=0)
    for at in data.train:
        if data.texts[at]:
            model.add_doc(data.texts[at])
    model.train(200 if data.is_long else 500, workers=1)
    elapsed = time.perf_counter() - began
    vocabulary = list(model.used_vocabs)
    weights = np.array([model.get_topic_word_dist(topic) for topic in range(topics)])
    counts = CountVectorizer(analyzer=list, vocabulary=vocabulary).transform(data.texts)
    parts = (counts[at : at + 100] for at in range(0, len(data.texts), 100))
    features = np.vstack(
        [fold_in(part, np.ascontiguousarray(weights.T), model.alpha) for part in parts]
    )
    return top_words(weights, vocabulary), features, features, elapsed


def fold_in(counts: Any, by_word: Any, alpha: Any) -> Any:
    """LDA's topic shares by 30 EM steps.

    tomotopy's own inference copies the model for each text.
    """
    shares = np.ones((counts.shape[0], len(alpha)), np.float32)
    ratios, words = counts.astype(np.float32), by_word[counts.indices]
    for _ in range(30):
        owners = np.repeat(shares, np.diff(counts.indptr), axis=0)
        ratios.data = (counts.data / np.einsum("ij,ij->i", owners, words)).astype(np.float32)
        shares = shares * (ratios @ by_word) + alpha
    return shares.astype(float) / shares.sum(axis=1, keepdims=True)


def nmf(data: Data, topics: int) -> Fitted:
    tf_idf = TfidfVectorizer(analyzer=list, sublinear_tf=True)
    training = tf_idf.fit_transform(data.texts[at] for at in data.train)
    began = time.perf_counter()
    model = NMF(topics, init="nndsvda", max_iter=30 if data.is_long else 100, random_state=0).fit(
        training
    )
    elapsed = time.perf_counter() - began
    features = model.transform(tf_idf.transform(data.texts))
    return top_words(model.components_, tf_idf.get_feature_names_out()), features, features, elapsed


def btm(data: Data, topics: int) -> Fitted:
    counter = CountVectorizer(analyzer=list)
    counts = counter.fit_transform(data.texts)
    vocabulary = counter.get_feature_names_out()
    ids = [np.array([counter.vocabulary_[word] for word in text], np.int32) for text in data.texts]
    began = time.perf_counter()
    model = bitermplus.BTM(counts, vocabulary, T=topics, alpha=0.1, beta=0.01, seed=1)
    model.fit(bitermplus.get_biterms(ids), iterations=50, verbose=False)
    elapsed = time.perf_counter() - began
    features, weights = (
        np.nan_to_num(model.transform(ids, kind, verbose=False)) for kind in ("sum_w", "sum_b")
    )
    return top_words(model.matrix_topics_words_, vocabulary), features, weights, elapsed


BASELINES = {"lda": lda, "nmf": nmf, "btm": btm}


@cache
def scores(data: Data, method: str, topics: int, *flags: object, threads: int = 0) -> Scores:
    """Fits a model of ours or a baseline, and scores it. Other packages always get one thread."""
    probe = [
        "env",
        f"RAYON_NUM_THREADS={threads}",
        TARGET / "release" / "probe",
        "model",
        data.file,
    ]
    if method not in BASELINES:
        run = measure([*probe, method, topics, *flags])
        return {**run.output, "peak_mib": run.peak_mib}
    with threadpool_limits(1):
        words, features, weights, elapsed = BASELINES[method](data, topics)
    given = {
        "words": words,
        "features": features.round(7).tolist(),
        "topics": weights.argmax(1).tolist(),
    }
    (WORK / "baseline.json").write_text(json.dumps(given))
    return {**measure([*probe, WORK / "baseline.json", topics, *flags]).output, "seconds": elapsed}


def mean_scores(
    data: Data, method: str, topics: int, seeds: int, *flags: object, at_once: bool = False
) -> Scores:
    """The mean over seeds of each score. Other packages run once.

    Running the seeds `at_once` spoils their times.
    """
    count = 1 if method in BASELINES else seeds
    with ThreadPoolExecutor(os.cpu_count() if at_once else 1) as pool:
        jobs = [
            pool.submit(scores, data, method, topics, *flags, "--seed", s) for s in range(count)
        ]
    runs = [job.result() for job in jobs]
    return {key: np.mean([run[key] for run in runs], axis=0).tolist() for key in runs[0]}
