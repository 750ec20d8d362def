"""Finds the topics in short texts: tickets, queries, headlines, posts.

>>> from tersely import Tersely
>>> Tersely(topics=2).fit_predict(["paper jam", "paper tray", "paper", "login failed"]).tolist()
[0, 0, 0, 1]
"""

from typing import TYPE_CHECKING

from ._native import VERSION

if TYPE_CHECKING:
    from ._assignments import Assignments
    from ._blocks import Scores, Transport, coherence, knn_graph, scores, sinkhorn
    from ._estimator import Tersely
    from ._results import NameRequest, Removal, Report, Topic

__version__ = VERSION
__all__ = [
    "Assignments",
    "NameRequest",
    "Removal",
    "Report",
    "Scores",
    "Tersely",
    "Topic",
    "Transport",
    "coherence",
    "knn_graph",
    "scores",
    "sinkhorn",
]

if not TYPE_CHECKING:
    # The command starts through this package, and should not wait a second for scikit-learn.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _assignments, _blocks, _estimator, _results

        modules = (_assignments, _blocks, _estimator, _results)
        return next(vars(module)[name] for module in modules if name in vars(module))

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
