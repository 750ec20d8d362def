"""Sinkhorn beside POT: the same answers, and the time that each takes on one thread."""

import gzip
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
import ot
from threadpoolctl import threadpool_limits

from .harness import WORK, Bench, rows, seconds, table
from .race import ours as on_threads

Problem = tuple[Any, Any, Any]
TOLERANCE = 1e-9


def ours(problems: Sequence[Problem], regularization: float, *flags: str) -> Any:
    parts = [part.ravel() for a, b, cost in problems for part in (np.array(cost.shape), a, b, cost)]
    np.concatenate(parts).astype("<f8").tofile(WORK / "problems")
    return on_threads(1, "transport", WORK / "problems", regularization, TOLERANCE, *flags).output


def random_problem(n: int, m: int) -> Problem:
    random = np.random.default_rng(n * m)
    a, b = random.uniform(0.1, 1, n), random.uniform(0.1, 1, m)
    return a / a.sum(), b / b.sum(), random.uniform(0, 1, (n, m))


def text_pairs(bench: Bench, count: int) -> Iterator[Problem]:
    """Pairs of stackoverflow titles, with the cosine cost between their words' vectors."""
    with gzip.open(bench.vectors, "rt") as lines:
        vectors = {word: np.array(rest, float) for word, *rest in map(str.split, lines)}
    known = vectors.keys() - set(bench.paper_stop_words("stackoverflow").read_text().split())
    texts = []
    for row in rows(bench.file("stackoverflow")):
        if bag := Counter(
            word for word in re.findall(r"\w+", row["text"].lower()) if word in known
        ):
            unit = np.array([vectors[word] / np.linalg.norm(vectors[word]) for word in bag])
            texts.append((np.array(list(bag.values())) / bag.total(), unit))
    for (a, x), (b, y) in zip(texts[:count], texts[count : 2 * count], strict=True):
        yield a, b, 1 - x @ y.T


def agreement(bench: Bench) -> Iterator[list[object]]:
    for size, regularization in product(
        [(1, 1), (7, 3), (60, 40), (500, 500)], [1, 0.1, 0.01, 0.001]
    ):
        a, b, cost = problem = random_problem(*size)
        plan = ot.bregman.sinkhorn_log(a, b, cost, regularization, numItermax=10**6, stopThr=1e-8)
        result = ours([problem], regularization, "--plan")
        gaps = (
            abs(result["costs"][0] - (plan * cost).sum()),
            abs(result["plan"] - plan.ravel()).max(),
        )
        bench.at_most(f"gap to POT at {size}, {regularization}", max(gaps), 1e-6)
        yield [size, regularization, *(f"{gap:.0e}" for gap in gaps)]


def race(
    bench: Bench, name: str, problems: Sequence[Problem], regularization: float, floor: float
) -> list[object]:
    costs: list[float] = []

    def solve_all() -> None:
        costs[:] = [
            ot.sinkhorn2(*p, regularization, numItermax=10**6, stopThr=TOLERANCE) for p in problems
        ]

    with threadpool_limits(1):
        theirs = min(seconds(solve_all) for _ in range(3))
    result = ours(problems, regularization)
    bench.at_most(f"gap to POT on {name}", np.abs(np.subtract(costs, result["costs"])).max(), 1e-6)
    bench.at_least(f"speed over POT on {name}", theirs / result["seconds"], floor)
    each = [f"{1e6 * total / len(problems):,.1f}" for total in (result["seconds"], theirs)]
    return [name, *each, f"{theirs / result['seconds']:.1f}×"]


def run(bench: Bench) -> None:
    races = [
        race(bench, "short-text pairs, ε = 0.1", list(text_pairs(bench, 2000)), 0.1, 50),
        race(bench, "1,000 × 1,000, ε = 0.1", [random_problem(1000, 1000)], 0.1, 1.5),
        race(bench, "1,000 × 1,000, ε = 0.01", [random_problem(1000, 1000)], 0.01, 1.5),
    ]
    table("Sinkhorn in f64, one thread", ["Problem", "Tersely, µs", "POT, µs", "Speed"], races)
    table("Largest gap to POT's sinkhorn_log", ["Size", "ε", "Cost", "Plan"], agreement(bench))
