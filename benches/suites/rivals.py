"""One job by one peer, in a process of its own: `python -m suites.rivals JOB FILE [ARGUMENT…]`.

It prints the seconds that the job took, without imports and compiling, and any labels.
"""

import json
import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from .harness import WORK, rows

THREADS = int(os.environ.get("OMP_NUM_THREADS", "1"))
Job = Callable[[], Any]


def counts(dump: Path) -> Any:
    """The bags that `probe tokens --dump` wrote."""
    documents, words, values = np.fromfile(dump, "<u4").reshape(-1, 3).T.astype(np.int32)
    return sparse.csr_matrix((values, (documents, words)))


def unit(dump: Path) -> Any:
    matrix = counts(dump).astype(np.float32)
    return sparse.csr_matrix(matrix.multiply(1 / np.sqrt(matrix.power(2).sum(axis=1))))


def tokenised(file: Path, stop_words: str) -> list[list[str]]:
    """A row with no word gets a stand-in, as some peers would drop it."""
    stop, pattern = set(Path(stop_words).read_text().split()), re.compile(r"\w\w+")
    texts = (pattern.findall(row["text"].lower()) for row in rows(file))
    return [[word for word in text if word not in stop] or ["_"] for text in texts]


def gsdmm(dump: Path, topics: str, seed: str) -> Job:
    import topica

    texts = [np.repeat(row.indices, row.data).astype(str).tolist() or ["_"] for row in counts(dump)]
    corpus, model = topica.Corpus.from_documents(texts), topica.GSDMM(int(topics), seed=int(seed))

    def job() -> Any:
        model.fit(corpus)
        return model.doc_topic.argmax(axis=1)

    return job


def topica_file(file: Path, stop_words: str) -> Job:
    import topica

    def job() -> Any:
        model = topica.GSDMM(20, seed=0)
        model.fit(topica.Corpus.from_documents(tokenised(file, stop_words)))
        return model.doc_topic.argmax(axis=1)

    return job


def tomotopy_file(file: Path, stop_words: str) -> Job:
    import tomotopy

    def job() -> Any:
        model = tomotopy.LDAModel(k=20, alpha=0.1, eta=0.01, seed=0)
        for text in tokenised(file, stop_words):
            model.add_doc(text)
        model.train(200, workers=THREADS)
        return np.argmax([document.get_topic_dist() for document in model.docs], axis=1)

    return job


def bitermplus_file(file: Path, stop_words: str) -> Job:
    import bitermplus
    from sklearn.feature_extraction.text import CountVectorizer

    def job() -> Any:
        counter, texts = CountVectorizer(analyzer=list), tokenised(file, stop_words)
        matrix = counter.fit_transform(texts)
        ids = [np.array([counter.vocabulary_[word] for word in text], np.int32) for text in texts]
        model = bitermplus.BTM(
            matrix, counter.get_feature_names_out(), T=20, alpha=0.1, beta=0.01, seed=1
        )
        model.fit(bitermplus.get_biterms(ids), iterations=50, verbose=False)
        return np.nan_to_num(model.transform(ids, verbose=False)).argmax(axis=1)

    return job


def nmf_file(file: Path, stop_words: str) -> Job:
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer

    def job() -> Any:
        weights = TfidfVectorizer(analyzer=list).fit_transform(tokenised(file, stop_words))
        return NMF(20, random_state=0).fit_transform(weights).argmax(axis=1)

    return job


def nmf_tokens(file: Path, topics: str) -> Job:
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer

    data = json.loads(file.read_text())
    weights = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(
        data["texts"][at] for at in data["train"]
    )
    return lambda: NMF(int(topics), init="nndsvda", max_iter=30, random_state=0).fit(weights)


def count_vectorizer(file: Path) -> Job:
    from sklearn.feature_extraction.text import CountVectorizer

    texts = [row["text"] for row in rows(file)]
    return lambda: CountVectorizer(stop_words="english").fit_transform(texts)


def sparse_dot_topn(dump: Path) -> Job:
    from sparse_dot_topn import sp_matmul_topn

    matrix = unit(dump)
    return lambda: sp_matmul_topn(matrix, matrix.T.tocsr(), top_n=10, n_threads=THREADS)


def pynndescent(dump: Path, neighbors: str) -> Job:
    from pynndescent import NNDescent

    def search(points: Any) -> Any:
        index = NNDescent(
            points, metric="cosine", n_neighbors=int(neighbors), random_state=0, n_jobs=THREADS
        )
        return index.neighbor_graph[1][:, 1:10]

    matrix = unit(dump)
    search(matrix[:2000])
    return lambda: search(matrix).astype("<f4").tofile(WORK / "distances")


def faiss(file: Path) -> Job:
    import faiss

    vectors = np.load(file)

    def job() -> None:
        faiss.normalize_L2(vectors)
        index = faiss.IndexFlatIP(vectors.shape[1])
        index.add(vectors)
        index.search(vectors, 10)

    return job


if __name__ == "__main__":
    job = globals()[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
    began = time.perf_counter()
    result = job()
    elapsed = time.perf_counter() - began
    print(
        json.dumps(
            {
                "seconds": elapsed,
                "labels": result.tolist() if isinstance(result, np.ndarray) else None,
            }
        )
    )
