"""Prints pot.txt: POT's `sinkhorn_log` on the seeded problems of agreement.rs."""

import numpy as np
import ot


def uniform(stream, count):
    """The same numbers as `uniform` in agreement.rs."""
    values, state = [], stream
    for _ in range(count):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        values.append((state >> 11) / 2**53)
    return np.array(values)


print(
    f"# POT {ot.__version__}: rows, columns, regularisation, cost, then the plan's peak in each row"
)
for n, m in [(1, 1), (1, 7), (5, 3), (12, 12), (60, 40), (500, 500)]:
    a, b = uniform(1, n) + 0.1, uniform(2, m) + 0.1
    cost = uniform(3, n * m).reshape(n, m)
    for regularization in [1, 0.1, 0.01, 0.001]:
        plan = ot.bregman.sinkhorn_log(
            a / a.sum(), b / b.sum(), cost, regularization, numItermax=10**6, stopThr=1e-10
        )
        peaks = " ".join(f"{row.argmax()} {row.max():.10f}" for row in plan[:: max(1, n // 12)])
        print(n, m, regularization, f"{(plan * cost).sum():.10f}", peaks, flush=True)
