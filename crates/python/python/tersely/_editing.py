"""The estimator's edits and lessons."""

import warnings
from collections.abc import Callable, Mapping
from itertools import chain, zip_longest
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.metaestimators import available_if

from . import _input, _native
from ._results import NameRequest
from ._running import lock_of
from ._state import State, Words, is_mixture

MOST_EXAMPLES = 10
Self = TypeVar("Self", bound="Editing")
# A topic, with its name, its group and the name of that.
Line = tuple[int, str | None, int | None, str | None]


class Editing(State):
    """Each method changes the estimator, or nothing if it fails, and gives it back."""

    def rename(self: Self, topic: int, name: str) -> Self:
        """Gives a topic a name, which `partial_fit` keeps."""
        return self._edit(_native.rename, _input.topic_id(topic), _input.text(name, "name"))

    @available_if(is_mixture)  # type: ignore[untyped-decorator]
    def merge(self: Self, *topics: int) -> Self:
        """Merges topics into the first.

        The other ids are never used again, and no other row moves. `assignments_` follows, but its
        confidences and flags stay those of the fit.
        """
        return self._edit(_native.merge, [_input.topic_id(id, "topics") for id in topics])

    @available_if(is_mixture)  # type: ignore[untyped-decorator]
    def split(
        self: Self,
        topic: int,
        X: Any,
        *,
        into: int = 2,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> Self:
        """Refits a topic's rows into new topics with new ids. No other row moves.

        `X` must hold the topic's rows, and is usually all that was fitted. `labels_` is of `X`
        from then on.
        """
        id = _input.topic_id(topic)
        parts = _input.whole(into, "into", least=2)
        with lock_of(self):
            rows = self._rows(X, embeddings, vocabulary)
            with self._running(rows) as run:
                fitted = _native.split(self._model, id, parts, rows, run)
            before = sum(own.size for own in self.topics_)
            self._take(fitted, X)
        if (lost := before - sum(own.size for own in self.topics_)) > 0:
            notice = f"X lacks {lost} rows of topic {id}, which the sizes of its parts leave out"
            warnings.warn(notice, stacklevel=2)
        return self

    def move(self: Self, topic: int, group: int | str) -> Self:
        """Puts a topic in a group, by its id or its name. A new name opens one."""
        to = group if isinstance(group, str) else _input.whole(group, "group")
        return self._edit(_native.move_topic, _input.topic_id(topic), to)

    def drop(self: Self, topic: int, *, undo: bool = False) -> Self:
        """Marks a topic as noise. Its rows keep it, and are flagged `off-topic`."""
        return self._edit(_native.drop_topic, _input.topic_id(topic), bool(undo))

    def apply(self: Self, table: Any) -> Self:
        """Takes `name`, and `group_name` or `group`, from an edited `topic_table()`.

        It may also be any table with a column `topic`, or a dictionary from ids to names. Equal
        names merge, and a topic that is not listed stays as it is.
        """
        return self._edit(_native.apply, _lines(table))

    def name_with(
        self: Self,
        name: Callable[[NameRequest], str],
        X: Any = None,
        *,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> Self:
        """Asks `name` for that of each topic, and then of each group, that you have not named.

        The examples come from `X`, or else from the rows that it last learned from. A model that
        was loaded has none of those.
        """
        if not callable(name):
            raise TypeError(f"name must be a function, but is {name!r:.40}")
        cited = (self._cited or {}) if X is None else self._cite(X, embeddings, vocabulary)[1]

        def ask(
            kind: Literal["topic", "group"],
            id: int,
            so_far: str,
            keywords: list[str],
            topics: list[tuple[int, str]],
            neighbors: list[str],
        ) -> str:
            in_turn = zip_longest(*(cited.get(topic, []) for topic, _ in topics))
            examples = [text for text in chain(*in_turn) if text][:MOST_EXAMPLES]
            names = [own for _, own in topics]
            answer = name(NameRequest(kind, id, so_far, keywords, examples, neighbors, names))
            return _input.text(answer, "what name gives")

        return self._edit(_native.name_with, ask)

    def set_off_topic(self: Self, share: float) -> Self:
        """Sets the share of new rows like those of the fit that is flagged from now on."""
        return self._edit(_native.set_off_topic, *_input.numbers([share], "share", 1))

    @available_if(is_mixture)  # type: ignore[untyped-decorator]
    def teach(
        self: Self,
        X: Any,
        known: Any,
        *,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> Self:
        """Learns from the rows whose topics are `known`, by name or by id. A new name opens one.

        Blanks, None, NaN and -1 are unknown. Pass those rows too: the lesson spreads to them, and
        `moved_` says how many changed their topic. A taught text keeps its topic for good.
        """
        _input.require_same_order(X, known, "known")
        with lock_of(self):
            rows = self._rows(X, embeddings, vocabulary)
            topics = _input.known(known, len(rows))
            with self._running(rows) as run:
                self._take(_native.teach(self._model, rows, topics, run), X)
        return self

    def _edit(self: Self, edit: Callable[..., _native.Model], *arguments: Any) -> Self:
        with lock_of(self):
            self._take_edited(edit(self._model, *arguments))
        return self


def _lines(table: Any) -> list[Line]:
    if isinstance(table, Mapping) and "topic" not in table:
        table = {"topic": list(table), "name": list(table.values())}
    if getattr(_input.index_of(table), "name", None) == "topic":
        table = table.reset_index(drop="topic" in getattr(table, "columns", []))
    columns = _input.named_columns(table, "")
    if "topic" not in columns or columns.keys().isdisjoint(["name", "group", "group_name"]):
        raise ValueError("table needs the column topic, and one of name, group and group_name")
    ids = _input.column(columns["topic"], "table: topic")

    def texts(name: str) -> list[str | None]:
        given = _input.sized(columns.get(name, [None] * len(ids)), f"table: {name}", len(ids))
        if wrong := [cell for cell in given if np.ndim(cell) > 0]:
            raise TypeError(f"table: {name} must hold single values, but holds {wrong[0]!r:.40}")
        return [_input.category(cell).strip() or None for cell in given]

    lines: list[Line] = []
    rows = zip(texts("topic"), texts("name"), texts("group"), texts("group_name"), strict=True)
    for id, name, group, group_name in rows:
        if id is None or not id.isdecimal():
            raise ValueError(f"table: the topic {id!r} is no id")
        if name is None and "name" in columns:
            raise ValueError(f"table: the name of topic {id} is blank")
        group_id = None
        if group is not None and group.removeprefix("-").isdecimal():
            group_id = _input.whole(int(group), "table: group")
        elif group is not None:
            # A user may type a name where the id was.
            group_name = group
        lines.append((_input.topic_id(int(id)), name, group_id, group_name))
    return lines
