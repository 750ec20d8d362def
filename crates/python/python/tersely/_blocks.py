"""The building blocks: neighbour graphs, transport and scores."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from . import _input, _native
from ._running import OnProgress, running


@dataclass(frozen=True, eq=False)
class Transport:
    """A solved transport problem."""

    cost: float
    plan: NDArray[np.float64]
    iterations: int
    converged: bool


@dataclass(frozen=True)
class Scores:
    """Agreement with known classes. NMI is normalised by the geometric mean."""

    acc: float
    nmi: float
    ari: float
    purity: float


def knn_graph(
    X: Any,
    neighbors: int = 9,
    *,
    exact: bool = True,
    threads: int | None = None,
    progress: bool | OnProgress | None = None,
) -> sparse.csr_array:
    """Rows × rows: the cosine distance to each row's nearest others, nearest first.

    `X` is a sparse matrix of word counts, or a dense one of vectors. Rows that share no word are
    never neighbours.
    """
    if neighbors < 0:
        raise ValueError(f"neighbors is {neighbors}, but must be from 1 to 1000")
    with running(threads, progress) as run:
        distances, ids, offsets = _native.knn_graph(
            (_input.csr(X), X.shape[1]) if sparse.issparse(X) else _input.matrix(X, "X"),
            neighbors,
            exact,
            run,
        )
    return sparse.csr_array(
        (distances, ids.astype(np.int64), offsets.astype(np.int64)), shape=(len(offsets) - 1,) * 2
    )


def sinkhorn(
    a: ArrayLike,
    b: ArrayLike,
    cost: ArrayLike,
    regularization: float,
    *,
    tolerance: float = 1e-9,
    max_iterations: int = 10_000,
) -> Transport:
    """Entropic optimal transport from the weights `a` to `b`, each scaled to sum 1."""
    a, b, cost = (np.asarray(values, dtype=np.float64) for values in (a, b, cost))
    if (a.ndim, b.ndim, cost.ndim) != (1, 1, 2):
        raise ValueError(
            f"a and b must be vectors and cost a matrix, not {a.shape}, {b.shape} and {cost.shape}"
        )
    return Transport(
        *_native.sinkhorn(a, b, cost, regularization, tolerance, max(max_iterations, 0))
    )


def scores(classes: Any, topics: Any) -> Scores:
    """Scores the rows that have a class. A topic that is missing or -1 is a row without one."""
    classes, topics = _input.column(classes, "classes"), _input.column(topics, "topics")
    if len(classes) != len(topics):
        raise ValueError(f"there are {len(classes)} classes for {len(topics)} rows")
    numbers: dict[Any, int] = {}
    pairs = [
        (name, topic)
        for name, topic in zip(classes, topics, strict=True)
        if not _input.is_missing(name) and str(name).strip()
    ]
    known = [numbers.setdefault(name, len(numbers)) for name, _ in pairs]
    found = [
        None if _input.is_missing(topic) or topic == -1 else numbers.setdefault(topic, len(numbers))
        for _, topic in pairs
    ]
    return Scores(*_native.scores(known, found))


def coherence(
    topics: Iterable[Sequence[str]],
    texts: Iterable[Sequence[str]],
    measure: Literal["pmi", "npmi", "umass", "c_v"] = "npmi",
) -> list[float | None]:
    """The coherence of each list of words in `texts`, which are lists of tokens.

    Words that no text holds are left out with a warning. A list with fewer than two left gets None.
    """
    lists = [
        [_input.column(words, name) for words in given]
        for given, name in [(topics, "a topic"), (texts, "a text")]
    ]
    values, missing = _native.coherence(lists[0], lists[1], measure)
    if missing:
        warnings.warn(f"no text has these words: {missing}", stacklevel=2)
    return values
