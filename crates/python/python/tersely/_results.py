"""What a model gives back."""

import html
import json
import os
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native


@dataclass(frozen=True)
class Topic:
    """One topic. The fields are the columns of the command's `topics.csv`."""

    topic: int
    name: str
    size: int
    words: list[str]
    keywords: list[str]
    coherence: float | None
    distinct: int | None = None
    group: int | None = None
    group_name: str | None = None
    flag: str | None = None


@dataclass(frozen=True)
class Removal:
    """What one step of cleaning took out: the rows that it changed, and its commonest pieces."""

    __module__ = "tersely"

    step: str
    rows: int
    commonest: list[tuple[str, int]]


@dataclass(frozen=True, eq=False)
class Assignments:
    """An array of each, with a cell for each row.

    Unless its status is `ok`, a row has the topic -1. Its flag is None, `doubtful`,
    `off-topic` or `non-answer`.
    """

    __module__ = "tersely"

    topic: NDArray[np.int64]
    confidence: NDArray[np.float32]
    status: NDArray[np.object_]
    # Pickles of version 0.1.0 have none.
    flag: NDArray[np.object_] | None = None

    def to_pandas(self) -> Any:
        """The same as a DataFrame."""
        import pandas

        return pandas.DataFrame(vars(self))


@dataclass(frozen=True)
class Report:
    """One self-contained page. A notebook shows it inline."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page. An earlier file there stays whole until the new one is."""
        _native.save_report(path, self.html)

    def _repr_html_(self) -> str:
        frame = (
            'title="Topics" sandbox="allow-scripts" style="width: 100%; height: 700px; border: 0"'
        )
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'


def topics_of(model: _native.Model) -> list[Topic]:
    return [Topic(**columns) for columns in json.loads(model.topics())]


def assignments_of(model: _native.Model, labels: _native.Labels) -> Assignments:
    names = [column.name for column in fields(Assignments)]
    return Assignments(**{name: model.column(labels, name) for name in names})
