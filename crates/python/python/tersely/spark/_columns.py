"""The columns that the estimator and the model read and add."""

from typing import Any, TypeVar

from pyspark.ml.param.shared import HasInputCol, HasOutputCol
from pyspark.sql import functions, types

from .. import _input, _native

SPARK_TYPES = {
    "integer": types.IntegerType(),
    "float": types.FloatType(),
    "string": types.StringType(),
}
# A newer column yields its name to the input's, so that no program breaks for it.
FIRST_COLUMNS = ("topic", "name", "confidence", "status")
Stage = TypeVar("Stage", bound="HasColumns")


def column_of(dataset: Any, name: str, argument: str) -> Any:
    if _input.text(name, argument) not in dataset.columns:
        raise ValueError(
            f"{argument}: there is no column {name!r}; the columns are {dataset.columns}"
        )
    return functions.col(f"`{name.replace('`', '``')}`")


class HasColumns(HasInputCol, HasOutputCol):
    def setInputCol(self: Stage, value: str) -> Stage:
        """Names the column of texts."""
        return self._set(inputCol=value)

    def setOutputCol(self: Stage, value: str) -> Stage:
        """Names the column of topics."""
        return self._set(outputCol=value)

    def _text_column(self, dataset: Any) -> Any:
        name = self.getInputCol()
        column = column_of(dataset, name, "inputCol")
        if not isinstance(kind := dataset.schema[name].dataType, types.StringType):
            raise TypeError(
                f"the column {name!r} must hold strings, but holds {kind.simpleString()}"
            )
        return column

    def _added_columns(self, dataset: Any) -> dict[str, types.DataType]:
        out = self.getOutputCol()
        taken = {name.lower(): name for name in dataset.columns}
        added: dict[str, types.DataType] = {}
        for column, kind in _native.label_columns():
            name = out if column == "topic" else f"{out}_{column}"
            while name.lower() in taken:
                if column in FIRST_COLUMNS:
                    own = taken[name.lower()]
                    raise ValueError(f"there is a column {own!r} already; choose another outputCol")
                name = f"tersely_{name}"
            added[name] = SPARK_TYPES[kind]
        return added
