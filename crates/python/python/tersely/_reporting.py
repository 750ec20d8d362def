"""The estimator's report, and its tables of trends, segments and means."""

import json
import warnings
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _frames, _input, _native
from ._results import Report
from ._state import State, Words

DateOrder = Literal["dmy", "mdy", "ymd"] | None
Columns = dict[str, list[Any]]


class Reporting(State):
    """A table is in Polars if `X` is, or else in pandas."""

    def report(
        self,
        X: Any,
        *,
        classes: Any = None,
        dates: Any = None,
        date_order: DateOrder = None,
        segments: Any = None,
        mean: Any = None,
        no_texts: bool = False,
        compare: bool = False,
        title: str = "your texts",
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> Report:
        """A page on the topics of `X`.

        Known `classes` add a confusion matrix, and `dates` the trends; `date_order` settles dates
        such as 03/04/25. `segments` is a column of categories, or a table or dictionary of several,
        and `mean` a column of numbers. With `no_texts` it shows none. `compare` sets new rows
        beside those of the fit.
        """
        rows = self._rows(X, embeddings, vocabulary)
        _input.warn_of_other_order(X, dates, "dates")
        facets = _facets(X, len(rows), dates, date_order, segments, mean)
        _input.warn_of_other_order(X, classes, "classes")
        facets["classes"] = _input.cells(classes, "classes", len(rows))
        facets["title"] = _input.text(title, "title")
        facets["no_texts"], facets["compare"] = bool(no_texts), bool(compare)
        html, findings, _ = self._analyze(rows, facets)
        return Report(html, findings)

    def trends(
        self,
        X: Any,
        dates: Any,
        *,
        date_order: DateOrder = None,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> Any:
        """The command's `trends.csv`, with the `name` and the `trend` of each topic."""
        rows = self._rows(X, embeddings, vocabulary)
        if dates is None:
            raise TypeError("dates must have a cell for each row, but is None")
        _input.require_same_order(X, dates, "dates")
        facets = _facets(X, len(rows), dates, date_order)
        return trends_frame(self._analyze(rows, facets)[2], _frames.library_of(X))

    def segments(
        self,
        X: Any,
        segments: Any,
        *,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> Any:
        """The command's `segments.csv`, with the `name` of each topic.

        `segments` is a column of categories, or a table or dictionary of several.
        """
        rows = self._rows(X, embeddings, vocabulary)
        facets = _facets(X, len(rows), segments=segments)
        if not facets["segments"]:
            raise ValueError("segments has no column")
        return segments_frame(self._analyze(rows, facets)[2], _frames.library_of(X))

    def means(
        self, X: Any, mean: Any, *, embeddings: ArrayLike | None = None, vocabulary: Words = None
    ) -> Any:
        """Each topic's `mean` of a column of numbers, with its 95% interval as `low` and `high`."""
        if mean is None:
            raise TypeError("mean must have a cell for each row, but is None")
        rows = self._rows(X, embeddings, vocabulary)
        topics = self._analyze(rows, _facets(X, len(rows), mean=mean))[2]["topics"]
        columns: dict[str, Any] = {name: topics[name] for name in ["topic", "name", "size"]}
        columns |= {name: np.array(topics[name], float) for name in ["mean", "low", "high"]}
        return _frames.frame(columns, _frames.library_of(X))

    def _analyze(
        self, rows: _native.Rows, facets: dict[str, Any]
    ) -> tuple[str, list[str], dict[str, Columns]]:
        with self._running(rows) as run:
            html, notices, findings, tables = _native.report(self._model, rows, facets, run)
        for notice in notices:
            warnings.warn(notice, stacklevel=3)
        return html, findings, json.loads(tables)


def _facets(
    X: Any,
    count: int,
    dates: Any = None,
    date_order: DateOrder = None,
    segments: Any = None,
    mean: Any = None,
) -> dict[str, Any]:
    """What the native report needs to know."""
    _input.require_same_order(X, mean, "mean")
    categories = []
    for name, cells in (
        {} if segments is None else _input.named_columns(segments, "segment")
    ).items():
        _input.require_same_order(X, cells, "segments")
        values = [_input.category(cell) for cell in _input.sized(cells, "segments", count)]
        categories.append((name, values))
    numbers = None if mean is None else _input.numbers(mean, "mean", count)
    return {
        "title": "",
        "classes": None,
        "dates": _input.cells(dates, "dates", count),
        "date_order": None if date_order is None else _input.text(date_order, "date_order"),
        "segments": categories,
        "mean": None if numbers is None else (_input.name_of(mean, "value"), numbers),
        "no_texts": True,
        "compare": False,
    }


def trends_frame(tables: dict[str, Columns], library: _frames.Library = "pandas") -> Any:
    return _frames.frame(_joined(tables["trends"], tables["topics"], "name", "trend"), library)


def segments_frame(tables: dict[str, Columns], library: _frames.Library = "pandas") -> Any:
    return _frames.frame(_joined(tables["segments"], tables["topics"], "name"), library)


def _joined(table: Columns, topics: Columns, *names: str) -> Columns:
    places = {id: place for place, id in enumerate(topics["topic"])}
    return table | {name: [topics[name][places[id]] for id in table["topic"]] for name in names}
