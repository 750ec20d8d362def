"""Whatever holds a caller's rows, as plain lists and arrays."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ._native import Rows

Csr = tuple[NDArray[np.uintp], NDArray[np.uint32], NDArray[np.uint32]]


def is_missing(value: Any) -> bool:
    """None, NaN, and the NA and NaT of pandas."""
    if isinstance(value, float | np.floating | np.datetime64):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def column(values: Any, name: str) -> list[Any]:
    """The cells of a list, an array, or a pandas, Polars or Arrow column or table of one column."""
    is_sequence = isinstance(values, Iterable) or hasattr(values, "shape")
    if isinstance(values, str | bytes | Mapping | Set) or not is_sequence:
        raise TypeError(f"{name} must have a cell for each row, but is a {type(values).__name__}")
    shape: tuple[int, ...] = getattr(values, "shape", ())
    if len(shape) == 2:
        if shape[1] != 1:
            raise ValueError(f"{name} has {shape[1]} columns; pass only the one that you mean")
        if hasattr(values, "column_names"):
            values = values.column(0)
        else:
            values = getattr(values, "iloc", values)[:, 0]
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(values, method) and getattr(getattr(values, "dtype", None), "kind", "") != "M":
            return list(getattr(values, method)())
    return list(values)


def sized(values: Any, name: str, count: int) -> list[Any]:
    """A column that must have a cell for each of so many rows."""
    given = column(values, name)
    if len(given) != count:
        raise ValueError(f"{name} has {len(given)} cells, but X has {count} rows")
    return given


def cells(values: Any, name: str, count: int) -> list[str] | None:
    """An optional column as text, blank where a cell is missing."""
    if values is None:
        return None
    return ["" if is_missing(cell) else str(cell) for cell in sized(values, name, count)]


def category(cell: Any) -> str:
    """As text. A column of whole numbers turns into floats as soon as one is missing."""
    if is_missing(cell):
        return ""
    is_whole = isinstance(cell, float | np.floating) and float(cell).is_integer()
    return str(int(cell) if is_whole else cell)


def known(values: Any, count: int) -> list[str]:
    """The name or the id of each row's topic, blank where it is not known."""
    given = sized(values, "known", count)
    for row, cell in enumerate(given):
        if not (is_missing(cell) or isinstance(cell, str | Real | np.bool_)):
            raise TypeError(f"known: row {row + 1} must be a name or an id, but is {cell!r:.40}")
    # That is the label of a row with no topic.
    return ["" if name.strip() == "-1" else name for name in map(category, given)]


def unless_blank(names: list[str]) -> list[str] | None:
    """A fold of a search may hold no known row, and must still be fitted."""
    if any(name.strip() for name in names):
        return names
    warnings.warn("known names the topic of no row, so the fit goes without", stacklevel=3)
    return None


def numbers(values: Any, name: str, count: int) -> list[float]:
    """NaN where a cell is missing."""
    given = sized(values, name, count)
    try:
        return [np.nan if is_missing(cell) else float(cell) for cell in given]
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must hold numbers: {error}") from None


def named_columns(values: Any, unnamed: str) -> dict[str, Any]:
    """The columns of a table or a dictionary, or else the one column that `values` is."""
    names = getattr(values, "column_names", None) or getattr(values, "columns", None)
    if isinstance(values, Mapping) or names is not None:
        return {str(name): values[name] for name in (values if names is None else names)}
    return {name_of(values, unnamed): values}


def name_of(values: Any, unnamed: str) -> str:
    name = getattr(values, "name", None)
    return unnamed if name is None or name == "" else str(name)


def index_of(values: Any) -> Any:
    """The index of a pandas column or table."""
    return values.index if hasattr(values, "iloc") else None


def require_same_order(X: Any, values: Any, name: str) -> None:
    if problem := _other_order(X, values, name):
        raise ValueError(problem)


def warn_of_other_order(X: Any, values: Any, name: str) -> None:
    """For the arguments of version 0.1.0, whose callers may count on positions."""
    if problem := _other_order(X, values, name):
        warnings.warn(problem, stacklevel=3)


def _other_order(X: Any, values: Any, name: str) -> str | None:
    """Cells go by their positions, which would mix up two Series that were sorted apart."""
    own, other = index_of(X), index_of(values)
    if own is None or other is None or len(own) != len(other):
        return None
    if own.equals(other) or set(own) != set(other):
        return None
    return (
        f"{name} has the index of X in another order; "
        f"pass {name}.loc[X.index] to go by the index, or {name}.to_numpy() to go by position"
    )


def whole(value: Any, name: str, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, but is {value!r:.40}")
    if not least <= int(value) < 2**32:
        raise ValueError(f"{name} is {value}, but must be from {least} to {2**32 - 1}")
    return int(value)


def topic_id(value: Any, name: str = "topic") -> int:
    if isinstance(value, Integral) and not 0 <= int(value) < 2**32:
        raise ValueError(f"there is no topic {value}")
    return whole(value, name)


def text(value: Any, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, but is {value!r:.40}")
    return value


def path(value: Any) -> str | os.PathLike[str]:
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"path must be a string or a path, but is {value!r:.40}")
    return value


def is_float(values: Any) -> bool:
    return getattr(getattr(values, "dtype", None), "kind", "") == "f"


def is_counts(X: Any) -> bool:
    return bool(sparse.issparse(X)) or (
        isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "biuf"
    )


def csr(X: Any) -> Csr:
    matrix = sparse.csr_array(X, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    counts = matrix.data.astype(np.float64)
    wrong = counts[~((counts > 0) & (counts < 2**32) & (counts == np.round(counts)))]
    if wrong.size:
        raise ValueError(f"counts must be whole numbers from 0, not TF-IDF, but one is {wrong[0]}")
    return (
        matrix.indptr.astype(np.uintp),
        matrix.indices.astype(np.uint32),
        counts.astype(np.uint32),
    )


def matrix(values: ArrayLike, name: str) -> NDArray[np.float32]:
    # Parquet gives vectors as a column of lists, and an Arrow column has no shape.
    is_column = len(getattr(values, "shape", ())) == 1 or hasattr(values, "to_pylist")
    try:
        array = np.asarray(column(values, name) if is_column else values, dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name} must be a matrix of numbers: {error}") from None
    if array.ndim != 2:
        raise ValueError(f"{name} must be rows × columns, but the shape is {array.shape}")
    return array


def column_names(X: Any, vocabulary: Sequence[str] | None) -> list[str] | None:
    """The word of each column, if `X` is a matrix of counts. Unnamed ones go by their numbers."""
    if not is_counts(X):
        if vocabulary is not None:
            raise ValueError("vocabulary applies only to a matrix of counts")
        return None
    words = range(X.shape[1]) if vocabulary is None else column(vocabulary, "vocabulary")
    if len(words) != X.shape[1]:
        raise ValueError(
            f"the counts have {X.shape[1]} columns, but the vocabulary has {len(words)} words"
        )
    return [str(word) for word in words]


def rows(
    X: Any, embeddings: ArrayLike | None = None, vocabulary: Sequence[str] | None = None
) -> Rows:
    """Texts, lists of tokens, or counts whose columns `vocabulary` names."""
    vectors = None if embeddings is None else matrix(embeddings, "embeddings")
    if (words := column_names(X, vocabulary)) is not None:
        return Rows.counts(csr(X), words, vectors)
    given = column(X, "X")
    first = next((cell for cell in given if not is_missing(cell)), "")
    if isinstance(first, list | tuple | np.ndarray):
        tokens = [_tokens(cell, row) for row, cell in enumerate(given)]
        if _are_wrapped_texts(tokens):
            raise ValueError("each row is a list of one whole text; pass the texts themselves")
        return Rows.tokens(tokens, vectors)
    return Rows.texts(
        [
            cell if isinstance(cell, str) else _blank(cell, row, "a text")
            for row, cell in enumerate(given)
        ],
        vectors,
    )


def _tokens(cell: Any, row: int) -> list[str]:
    if isinstance(cell, list | tuple | np.ndarray) and all(
        isinstance(token, str) for token in cell
    ):
        return list(cell)
    return list(_blank(cell, row, "a list of strings"))


def _are_wrapped_texts(rows: list[list[str]]) -> bool:
    """As a table of one column gives them. A few rows may each be a token such as `new york`."""
    spaced = sum(len(row) == 1 and " " in row[0] for row in rows)
    return spaced > 1 and 2 * spaced > len(rows) and all(len(row) <= 1 for row in rows)


def _blank(cell: Any, row: int, expected: str) -> str:
    if not is_missing(cell):
        raise TypeError(f"X: row {row + 1} must be {expected} or missing, but is {cell!r:.40}")
    return ""
