"""What a fitted estimator holds, and how its methods reach the model."""

import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import NotFittedError

from . import _encoder, _input, _native
from ._assignments import Assignments, after_edit, assignments_of
from ._results import Removal, Topic, topics_of
from ._running import OnProgress, running

Words = Sequence[str] | None
# For each topic, the positions of its most typical rows; and their texts.
Examples = tuple[dict[int, list[int]], dict[int, list[str]]]


def is_mixture(estimator: Any) -> bool:
    return getattr(estimator, "method_", estimator.method) not in ("bstc-p", "bstc-n", "stc")


def _examples(fitted: "_native._Fitted") -> Examples:
    examples = list(zip(topics_of(fitted["model"]), fitted["examples"], strict=True))
    positions = {topic.topic: [row for row, _ in rows] for topic, rows in examples}
    texts = {topic.topic: [text for _, text in rows] for topic, rows in examples}
    return positions, texts


class State:
    threads: int | None
    progress: bool | OnProgress | None
    assignments_: Assignments
    examples_: dict[int, list[int]]
    _fitted: _native.Model
    # The words of the columns, if it learned from counts.
    _columns: list[str] | None
    # The caller's own, if it learned with one.
    _encoder: Any = None
    # For each topic, the texts of its examples.
    _cited: dict[int, list[str]] | None = None

    @property
    def topics_(self) -> list[Topic]:
        """The topics, in the order of their ids."""
        return topics_of(self._model)

    @property
    def labels_(self) -> NDArray[np.int64]:
        """The topic of each row that it last learned from."""
        return self.assignments_.topic

    @property
    def method_(self) -> str:
        """The method that fitted it."""
        return self._model.method()

    @property
    def vocabulary_(self) -> list[str]:
        """The words that it knows."""
        return self._model.vocabulary()

    def __sklearn_is_fitted__(self) -> bool:
        return "_fitted" in vars(self)

    @property
    def _model(self) -> _native.Model:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("this Tersely has no topics yet; call fit or load first")
        return self._fitted

    def _rows(self, X: Any, embeddings: ArrayLike | None, vocabulary: Words) -> _native.Rows:
        model = self._model
        if _input.is_counts(X) and vocabulary is None:
            vocabulary = self._columns
            if vocabulary is None and not all(word.isdigit() for word in model.vocabulary()):
                raise ValueError("the model knows words by name; name the columns with vocabulary")
        return _input.rows(X, embeddings, vocabulary)

    def _running(self, rows: _native.Rows) -> "AbstractContextManager[_native._Run]":
        encoder = None if self._encoder is None else _encoder.for_native(self._encoder, rows)
        return running(self.threads, self.progress, encoder)

    def _cite(self, X: Any, embeddings: ArrayLike | None, vocabulary: Words) -> Examples:
        rows = self._rows(X, embeddings, vocabulary)
        with self._running(rows) as run:
            return _examples(_native.recount(self._model, rows, run))

    def _take(self, fitted: "_native._Fitted", X: Any) -> None:
        """Takes a model, with what it made of the rows `X`."""
        self._fitted = fitted["model"]
        self.assignments_ = assignments_of(self._fitted, fitted["labels"], X)
        self.examples_, self._cited = _examples(fitted)
        self.cleaning_ = [Removal(*removal) for removal in fitted["cleaning"]]
        self.moved_ = fitted["moved"]
        self.disputed_ = dict(fitted["disputed"])
        self.worth_labelling_ = fitted["worth_labelling"]
        for notice in fitted["warnings"]:
            warnings.warn(notice, stacklevel=3)

    def _take_edited(self, model: _native.Model) -> None:
        self._fitted = model
        if hasattr(self, "assignments_"):
            self.assignments_ = after_edit(self.assignments_, model)
            self.examples_ = {topic.topic: self.examples_[topic.topic] for topic in self.topics_}
