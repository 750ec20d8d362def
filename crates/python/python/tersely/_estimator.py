"""The scikit-learn estimator."""

import os
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.metaestimators import available_if

from . import _input, _native
from ._assignments import Assignments, assignments_of
from ._blocks import scores
from ._editing import Editing
from ._encoder import Encoder, for_native, own_encoder
from ._exploring import Exploring
from ._reporting import Reporting
from ._results import topics_of
from ._running import OnProgress, encode, lock_of, running
from ._state import Words, is_mixture


@dataclass(eq=False, repr=False)
class Tersely(Editing, Exploring, Reporting, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Finds the topics in short texts.

    Each parameter is the flag of that name of `tersely fit`, and None leaves it to the preset.
    `options` takes any other, such as `{"batch_size": 512}`. `stop_words` is `auto`, `none`, a
    language or a list, `clean` is `auto`, `none` or a list of steps, `non_answers` is a list of
    texts, and `seed_words` maps names to lists of words. `progress` is a switch, or a function of
    the stage, the steps done and their total. `encoder` is `auto`, a name, a folder, or an object
    with a method `encode`.

    `X` holds texts or lists of tokens, in a list, an array, or a pandas, Polars or Arrow column.
    None and NaN are empty rows. It can also be a matrix of counts, whose columns `vocabulary`
    names. `embeddings` has a row for each row.

    A fit or `partial_fit` sets `labels_` (-1 for a row with no topic), `assignments_`,
    `examples_`, which has the positions of each topic's most typical rows, and `cleaning_`, which
    says what each step took out. With known rows, `disputed_` maps the positions of likely slips to
    the topics that suit them, and `worth_labelling_` has the rows to label next.
    """

    # Pickles name this, so it must outlast the layout of the package.
    __module__ = "tersely"
    # With metadata routing, a search hands each fold its own known rows and embeddings.
    __metadata_request__fit: ClassVar = {"embeddings": True, "known": True}
    __metadata_request__predict: ClassVar = {"embeddings": True}
    __metadata_request__predict_proba: ClassVar = {"embeddings": True}
    __metadata_request__transform: ClassVar = {"embeddings": True}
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
    encoder: str | os.PathLike[str] | Encoder | None = None
    encode: str | None = None
    kappa: float | None = None
    alpha: float | None = None
    beta: float | None = None
    max_iterations: int | None = None
    off_topic: float | None = None
    max_memory: int | None = None
    options: Mapping[str, Any] | None = None
    threads: int | None = None
    progress: bool | OnProgress | None = None

    def fit(
        self,
        X: Any,
        y: object = None,
        *,
        known: Any = None,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> "Tersely":
        """Finds the topics of `X`. `y` is never used.

        `known` names the topic of some rows; blanks, None, NaN and -1 are unknown. Other topics are
        found beside those.
        """
        if embeddings is None and len(getattr(y, "shape", ())) == 2 and _input.is_float(y):
            warnings.warn("y is never used; pass vectors as embeddings=", stacklevel=2)
        settings = self._settings()
        encoder = own_encoder(settings.get("encoder"))
        if encoder is not None:
            del settings["encoder"]
        columns = _input.column_names(X, vocabulary)
        rows = _input.rows(X, embeddings, columns)
        _input.require_same_order(X, known, "known")
        names = None if known is None else _input.unless_blank(_input.known(known, len(rows)))

        native = None if encoder is None else for_native(encoder, rows)
        with running(self.threads, self.progress, native) as run:
            fitted = _native.fit(encode(settings), rows, names, run)
        with lock_of(self):
            self._columns, self._encoder = columns, encoder
            self._take(fitted, X)
        return self

    @available_if(is_mixture)  # type: ignore[untyped-decorator]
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
            rows = self._rows(X, embeddings, columns)
            with self._running(rows) as run:
                fitted = _native.update(self._model, rows, run)
            self._columns = columns or self._columns
            self._take(fitted, X)
        return self

    def fit_predict(
        self,
        X: Any,
        y: object = None,
        *,
        known: Any = None,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> NDArray[np.int64]:
        """Fits `X`, and gives the topic of each row."""
        return self.fit(X, known=known, embeddings=embeddings, vocabulary=vocabulary).labels_

    def fit_transform(
        self,
        X: Any,
        y: object = None,
        *,
        known: Any = None,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> NDArray[np.float32]:
        """Fits `X`, and gives the features of each row."""
        X = list(X) if isinstance(X, Iterator) else X
        self.fit(X, known=known, embeddings=embeddings, vocabulary=vocabulary)
        return self.transform(X, embeddings=embeddings)

    def assign(
        self, X: Any, *, embeddings: ArrayLike | None = None, vocabulary: Words = None
    ) -> Assignments:
        """The topic of each row, with its confidence, its flag and all other columns."""
        model, rows = self._model, self._rows(X, embeddings, vocabulary)
        with self._running(rows) as run:
            return assignments_of(model, model.predict(rows, run), X)

    def predict(
        self, X: Any, *, embeddings: ArrayLike | None = None, vocabulary: Words = None
    ) -> NDArray[np.int64]:
        """The topic of each row, or -1 if it has no embedding and no word that the model knows."""
        return self.assign(X, embeddings=embeddings, vocabulary=vocabulary).topic

    @available_if(is_mixture)  # type: ignore[untyped-decorator]
    def predict_proba(
        self, X: Any, *, embeddings: ArrayLike | None = None, vocabulary: Words = None
    ) -> NDArray[np.float32]:
        """Rows × `topics_`: the probability of each. A row with no known word gets the prior.

        A merged topic has the sum of its parts, but never more than the row's own topic.
        """
        rows = self._rows(X, embeddings, vocabulary)
        with self._running(rows) as run:
            return self._model.probabilities(rows, run)

    def transform(
        self, X: Any, *, embeddings: ArrayLike | None = None, vocabulary: Words = None
    ) -> NDArray[np.float32]:
        """Rows × `topics_`, as input for a classifier: sparse codes, or a mixture's SW features."""
        rows = self._rows(X, embeddings, vocabulary)
        with self._running(rows) as run:
            return self._model.features(rows, run)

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
        _input.warn_of_other_order(X, y, "y")
        return scores(y, self.predict(X, embeddings=embeddings, vocabulary=vocabulary)).nmi

    def load_encoder(self, encoder: str | os.PathLike[str] | Encoder = "auto") -> "Tersely":
        """Downloads the encoder of the fit, loads it from a folder, or takes your own object again.

        A pretrained one that is on this machine is found without this.
        """
        if not isinstance(encoder, str | os.PathLike):
            self._encoder = own_encoder(encoder)
            return self
        with running(self.threads, self.progress) as run:
            self._model.load_encoder(os.fspath(encoder), run)
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file, as the command does."""
        self._model.save(_input.path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Tersely":
        """Opens a model file.

        Of the parameters, which matter only to a new fit, `topics` and `method` are set.
        """
        return cls._around(_native.Model.load(_input.path(path)))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The names of the columns of `transform`."""
        return np.array([f"topic{topic.topic}" for topic in self.topics_], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "clusterer"
        tags.transformer_tags.preserves_dtype = []
        # Texts come as one column, in which NaN is an empty row; a matrix holds counts.
        inputs = tags.input_tags
        inputs.one_d_array = inputs.string = inputs.allow_nan = True
        inputs.two_d_array = inputs.sparse = inputs.positive_only = True
        return tags

    @classmethod
    def _around(cls, model: _native.Model) -> "Tersely":
        estimator = cls(len(topics_of(model)), method=model.method())
        estimator._fitted, estimator._columns = model, None
        return estimator

    def _settings(self) -> dict[str, Any]:
        settings = {
            name: value
            for name, value in self.get_params(deep=False).items()
            if value is not None and name not in ("options", "threads", "progress")
        }
        if twice := sorted(settings.keys() & (self.options or {}).keys()):
            raise ValueError(f"{twice[0]} is set both as a parameter and in options")
        return {**settings, **(self.options or {})}
