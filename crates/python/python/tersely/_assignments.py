"""The labels of some rows."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _frames, _input, _native
from ._results import topics_of

Texts = NDArray[np.object_]
FIRST_COLUMNS = ["topic", "confidence", "status"]
# As in the command's `assignments.csv`, after `row`.
COLUMNS = [
    "topic",
    "name",
    "confidence",
    "status",
    "mix",
    "flag",
    "group",
    "group_name",
    "match",
    "also",
]


@dataclass(frozen=True, eq=False)
class Assignments:
    """An array for each column of the command's `assignments.csv`, with a cell for each row.

    A blank cell is -1, NaN or None. Unless its status is `ok`, a row has the topic -1. Only the
    sparse methods have a `mix`.
    """

    __module__ = "tersely"

    topic: NDArray[np.int64]
    confidence: NDArray[np.float32]
    status: Texts
    # Pickles of version 0.1.0 have none of these.
    flag: Texts | None = None
    name: Texts | None = None
    group: NDArray[np.int64] | None = None
    group_name: Texts | None = None
    match: NDArray[np.float32] | None = None
    also: Texts | None = None
    mix: Texts | None = None
    _library: _frames.Library = field(default="pandas", repr=False)
    _index: Any = field(default=None, repr=False)

    def to_frame(self) -> Any:
        """All columns, in the library of the input (pandas or Polars) and with its index."""
        columns = {name: cells for name in COLUMNS if (cells := getattr(self, name)) is not None}
        rows = np.arange(1, len(self.topic) + 1, dtype=np.int64)
        return _frames.frame({"row": rows, **columns}, self._library, self._index)

    def to_pandas(self) -> Any:
        """The topic, the confidence and the status as a DataFrame, indexed by position."""
        import pandas

        return pandas.DataFrame({name: getattr(self, name) for name in FIRST_COLUMNS})


def assignments_of(model: _native.Model, labels: _native.Labels, X: Any) -> Assignments:
    columns: dict[str, Any] = {name: model.column(labels, name) for name in COLUMNS}
    origin = {"_library": _frames.library_of(X), "_index": _input.index_of(X)}
    return Assignments(**columns, **origin)


def after_edit(old: Assignments, model: _native.Model) -> Assignments:
    """The same rows under an edited `model`, as far as that follows without their texts."""
    topics = {topic.topic: topic for topic in topics_of(model)}
    ids, places = np.unique(old.topic, return_inverse=True)
    heirs = [topics.get(_heir(model, id)) for id in ids]

    def column(name: str, blank: Any, dtype: Any) -> NDArray[Any]:
        cells = [None if heir is None else getattr(heir, name) for heir in heirs]
        return np.array([blank if cell is None else cell for cell in cells], dtype)[places]

    new = replace(
        old,
        topic=column("topic", -1, np.int64),
        name=column("name", None, object),
        group=column("group", -1, np.int64),
        group_name=column("group_name", None, object),
    )
    return replace(new, flag=_flags(new, model), also=_further_topics(new, model))


def _flags(rows: Assignments, model: _native.Model) -> Texts | None:
    if rows.flag is None:
        return None
    placed = rows.topic >= 0
    matches = np.full(len(placed), np.nan) if rows.match is None else rows.match
    columns = [cells[placed].tolist() for cells in (rows.topic, matches, rows.confidence)]
    flags = rows.flag.copy()
    flags[placed] = model.flags(list(zip(*columns, strict=True)))
    return flags


def _further_topics(rows: Assignments, model: _native.Model) -> Texts | None:
    """`also` with the heirs of merged topics, and without a row's own or any that was dropped."""
    if rows.also is None:
        return None
    dropped = {topic.topic for topic in topics_of(model) if topic.flag}
    also = rows.also.copy()
    for row in np.flatnonzero(also):
        heirs = dict.fromkeys(_heir(model, int(id)) for id in also[row].split())
        kept = [str(id) for id in heirs if id != rows.topic[row] and id not in dropped]
        also[row] = " ".join(kept) or None
    return also


def _heir(model: _native.Model, id: int) -> int:
    heir = None if id < 0 else model.heir(id)
    return -1 if heir is None else heir
