"""The scikit-learn estimator."""

import os
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.metaestimators import available_if

from . import _input, _native
from ._blocks import scores
from ._results import Assignments, Removal, Report, Topic, assignments_of, topics_of
from ._running import OnProgress, encode, lock_of, running

Words = Sequence[str] | None


def _is_mixture(estimator: "Tersely") -> bool:
    return getattr(estimator, "method_", estimator.method) not in ("bstc-p", "bstc-n", "stc")


@dataclass(eq=False, repr=False)
class Tersely(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Finds the topics in short texts.

    Each parameter is the flag of that name of `tersely fit`, and None leaves it to the preset.
    `options` takes any other, such as `{"batch_size": 512}`. `stop_words` is `auto`, `none`, a
    language or a list, `clean` is `auto`, `none` or a list of steps, `non_answers` is a list of
    texts, and `seed_words` maps names to lists of words. `progress` is a switch, or a function of
    the stage, the steps done and their total.

    `X` holds texts or lists of tokens, in a list, an array, or a pandas, Polars or Arrow column.
    None and NaN are empty rows. It can also be a matrix of counts, whose columns `vocabulary`
    names. `embeddings` has a row for each row.

    A fit or `partial_fit` sets `labels_` (-1 for a row with no topic), `assignments_`,
    `examples_`, which has the positions of each topic's most typical rows, and `cleaning_`, which
    says what each step took out.
    """

    # Pickles name this, so it must outlast the layout of the package.
    __module__ = "tersely"
    # With scikit-learn's metadata routing, a search hands each fold its own embeddings.
    __metadata_request__fit: ClassVar = {"embeddings": True}
    __metadata_request__score: ClassVar = {"embeddings": True}

    topics: int | Literal["auto"] | None = None
    _: KW_ONLY
    groups: int | Literal["auto"] | None = None
    method: str | None = None
    preset: str | None = None
    seed: int | None = None
    clean: str | Collection[str] | None = None
    non_answers: Collection[str] | None = None
    stop_words: str | Collection[str] | None = None
    ignore: Collection[str] | None = None
    keep: Collection[str] | None = None
    seed_words: Mapping[str, Collection[str]] | None = None
    stem: str | None = None
    min_documents: int | None = None
    max_share: float | None = None
    max_words: int | None = None
    graph: str | None = None
    vectors: str | os.PathLike[str] | None = None
    neighbors: int | None = None
    rho: float | None = None
    encoder: str | os.PathLike[str] | None = None
    encode: str | None = None
    kappa: float | None = None
    alpha: float | None = None
    beta: float | None = None
    max_iterations: int | None = None
    max_memory: int | None = None
    options: Mapping[str, Any] | None = None
    threads: int | None = None
    progress: bool | OnProgress | None = None

    def fit(
        self,
        X: Any,
        y: object = None,
        *,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> "Tersely":
        """Finds the topics of `X`. `y` is never used."""
        settings = {
            name: value
            for name, value in self.get_params(deep=False).items()
            if value is not None and name not in ("options", "threads", "progress")
        }
        if twice := sorted(settings.keys() & (self.options or {}).keys()):
            raise ValueError(f"{twice[0]} is set both as a parameter and in options")
        columns = _input.column_names(X, vocabulary)
        rows = _input.rows(X, embeddings, columns)
        with running(self.threads, self.progress) as run:
            fitted = _native.fit(encode({**settings, **(self.options or {})}), rows, run)
        with lock_of(self):
            self._columns = columns
            return self._take(fitted)

    @available_if(_is_mixture)  # type: ignore[untyped-decorator]
    def partial_fit(
        self,
        X: Any,
        y: object = None,
        *,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> "Tersely":
        """Fits the first rows, and then learns from more: topics keep their ids and names, and new
        ones can open. Calls from several threads take turns.
        """
        with lock_of(self):
            if not self.__sklearn_is_fitted__():
                return self.fit(X, embeddings=embeddings, vocabulary=vocabulary)
            columns = None if vocabulary is None else _input.column_names(X, vocabulary)
            with running(self.threads, self.progress) as run:
                fitted = self._model.update(self._rows(X, embeddings, columns), run)
            self._columns = columns or self._columns
            return self._take(fitted)

    def fit_predict(
        self,
        X: Any,
        y: object = None,
        *,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> NDArray[np.int64]:
        """Fits `X`, and gives the topic of each row."""
        return self.fit(X, embeddings=embeddings, vocabulary=vocabulary).labels_

    def fit_transform(
        self,
        X: Any,
        y: object = None,
        *,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> NDArray[np.float32]:
        """Fits `X`, and gives the features of each row."""
        X = list(X) if isinstance(X, Iterator) else X
        return self.fit(X, embeddings=embeddings, vocabulary=vocabulary).transform(
            X, embeddings=embeddings
        )

    def assign(
        self, X: Any, *, embeddings: ArrayLike | None = None, vocabulary: Words = None
    ) -> Assignments:
        """The topic, confidence, status and flag of each row."""
        model = self._model
        with running(self.threads, self.progress) as run:
            labels = model.predict(self._rows(X, embeddings, vocabulary), run)
        return assignments_of(model, labels)

    def predict(
        self, X: Any, *, embeddings: ArrayLike | None = None, vocabulary: Words = None
    ) -> NDArray[np.int64]:
        """The topic of each row, or -1 if it has no embedding and no word that the model knows."""
        return self.assign(X, embeddings=embeddings, vocabulary=vocabulary).topic

    @available_if(_is_mixture)  # type: ignore[untyped-decorator]
    def predict_proba(
        self, X: Any, *, embeddings: ArrayLike | None = None, vocabulary: Words = None
    ) -> NDArray[np.float32]:
        """Rows × `topics_`: the probability of each. A row with no known word gets the prior.

        A merged topic has the sum of its parts, but never more than the row's own topic.
        """
        with running(self.threads, self.progress) as run:
            return self._model.probabilities(self._rows(X, embeddings, vocabulary), run)

    def transform(
        self, X: Any, *, embeddings: ArrayLike | None = None, vocabulary: Words = None
    ) -> NDArray[np.float32]:
        """Rows × `topics_`, as input for a classifier: sparse codes, or a mixture's SW features."""
        with running(self.threads, self.progress) as run:
            return self._model.features(self._rows(X, embeddings, vocabulary), run)

    def score(
        self,
        X: Any,
        y: Any = None,
        *,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> float:
        """The NMI between the topics of `X` and its known classes `y`."""
        if y is None:
            raise ValueError(
                "score needs the known classes as y; without them, score in your own way"
            )
        return scores(y, self.predict(X, embeddings=embeddings, vocabulary=vocabulary)).nmi

    def load_encoder(self, encoder: str | os.PathLike[str] = "auto") -> "Tersely":
        """Downloads the encoder of the fit, or loads it from a folder.

        One that is on this machine is found without this.
        """
        with running(self.threads, self.progress) as run:
            self._model.load_encoder(os.fspath(encoder), run)
        return self

    def rename(self, topic: int, name: str) -> "Tersely":
        """Gives a topic a name, which `partial_fit` keeps."""
        with lock_of(self):
            self._fitted = self._model.renamed(_ids([topic])[0], name)
        return self

    @available_if(_is_mixture)  # type: ignore[untyped-decorator]
    def merge(self, *topics: int) -> "Tersely":
        """Merges topics into the first.

        The other ids are never used again, and no other row moves. `labels_` follows, but the
        confidences in `assignments_` stay those of the fit.
        """
        with lock_of(self):
            self._fitted = self._model.merged(_ids(topics))
            if hasattr(self, "labels_"):
                merged = np.where(np.isin(self.labels_, topics), topics[0], self.labels_)
                self.assignments_: Assignments = replace(self.assignments_, topic=merged)
                self.examples_: dict[int, list[int]] = {
                    topic: rows
                    for topic, rows in self.examples_.items()
                    if topic == topics[0] or topic not in topics
                }
        return self

    def topic_table(self) -> Any:
        """`topics_` as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(self.topics_).set_index("topic")

    def report(
        self,
        X: Any,
        *,
        classes: Any = None,
        dates: Any = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        title: str = "your texts",
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> Report:
        """A page on the topics of `X`.

        Known `classes` add a confusion matrix, and `dates` the topics over time. `date_order`
        settles dates such as 03/04/25.
        """
        rows = self._rows(X, embeddings, vocabulary)
        known = _input.cells(classes, "classes", len(rows))
        days = _input.cells(dates, "dates", len(rows))
        with running(self.threads, self.progress) as run:
            html, notices = _native.report(self._model, rows, title, known, days, date_order, run)
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        return Report(html)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file, as the command does."""
        self._model.save(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Tersely":
        """Opens a model file.

        Of the parameters, which matter only to a new fit, `topics` and `method` are set.
        """
        return cls._around(_native.Model.load(path))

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

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The names of the columns of `transform`."""
        return np.array([f"topic{topic.topic}" for topic in self.topics_], dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return "_fitted" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "clusterer"
        tags.input_tags.string = tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    @classmethod
    def _around(cls, model: _native.Model) -> "Tersely":
        estimator = cls(len(topics_of(model)), method=model.method())
        estimator._fitted, estimator._columns = model, None
        return estimator

    @property
    def _model(self) -> _native.Model:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("this Tersely has no topics yet; call fit or load first")
        return self._fitted

    def _rows(self, X: Any, embeddings: ArrayLike | None, vocabulary: Words) -> _native.Rows:
        if _input.is_counts(X) and vocabulary is None:
            vocabulary = self._columns
            if vocabulary is None and not all(word.isdigit() for word in self.vocabulary_):
                raise ValueError("the model knows words by name; name the columns with vocabulary")
        return _input.rows(X, embeddings, vocabulary)

    def _take(self, fitted: "_native._Fitted") -> "Tersely":
        self._fitted, labels, notices, examples, removals = fitted
        self.cleaning_ = [Removal(*removal) for removal in removals]
        self.assignments_ = assignments_of(self._fitted, labels)
        self.examples_ = {
            topic.topic: rows for topic, rows in zip(self.topics_, examples, strict=True)
        }
        for notice in notices:
            warnings.warn(notice, stacklevel=3)
        return self


def _ids(topics: Sequence[int]) -> list[int]:
    for topic in topics:
        if not 0 <= topic < 2**32:
            raise ValueError(f"there is no topic {topic}")
    return list(topics)
