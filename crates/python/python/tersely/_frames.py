"""Tables in the library that a caller uses: Polars if their input is, or else pandas."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

Library = Literal["pandas", "polars"]


def library_of(X: Any) -> Library:
    return "polars" if type(X).__module__.partition(".")[0] == "polars" else "pandas"


def frame(columns: Mapping[str, Any], library: Library = "pandas", index: Any = None) -> Any:
    """A column is a list or an array. In an array, -1 and NaN are missing, as None is."""
    if library == "polars":
        import polars

        return polars.DataFrame([_for_polars(name, cells) for name, cells in columns.items()])
    import pandas

    return pandas.DataFrame({name: _for_pandas(cells) for name, cells in columns.items()}, index)


def _for_pandas(cells: Any) -> Any:
    import pandas

    is_whole = isinstance(cells, np.ndarray) and cells.dtype.kind == "i"
    return pandas.arrays.IntegerArray(cells.copy(), cells < 0) if is_whole else cells


def _for_polars(name: str, cells: Any) -> Any:
    import polars

    if not isinstance(cells, np.ndarray):
        column = polars.Series(name, cells)
        return column.cast(polars.String) if column.dtype == polars.Null else column
    if cells.dtype.kind == "O":
        return polars.Series(name, cells.tolist(), polars.String)
    column = polars.Series(name, cells, nan_to_null=True)
    return column.replace(-1, None) if cells.dtype.kind == "i" else column
