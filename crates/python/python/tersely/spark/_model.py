"""The fitted Spark model."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark.ml import Model
from pyspark.ml.util import (
    DefaultParamsReader,
    DefaultParamsWriter,
    MLReadable,
    MLReader,
    MLWritable,
    MLWriter,
)
from pyspark.sql import functions, types

from .. import _native
from . import _counting
from ._columns import HasColumns, column_of
from ._passes import task_threads

if TYPE_CHECKING:
    from .._estimator import Tersely


class SparkTerselyModel(Model, HasColumns, MLReadable["SparkTerselyModel"], MLWritable):
    """Labels the texts in `inputCol`.

    It adds `outputCol`, which is null for a row with no topic, and more columns of that name with
    the endings `_name`, `_confidence`, `_status`, `_flag`, `_group`, `_group_name`, `_match` and
    `_also`.
    """

    # Saved pipelines name this, so it must outlast the layout of the package.
    __module__ = "tersely.spark"

    def __init__(
        self, model: "Tersely | _native.Model", *, inputCol: str = "text", outputCol: str = "topic"
    ) -> None:
        """Wraps any fitted `Tersely` that goes by words or by stored vectors."""
        super().__init__()
        self._fitted = model if isinstance(model, _native.Model) else model._model
        self._set(inputCol=inputCol, outputCol=outputCol)

    def local(self) -> "Tersely":
        """The same model for one machine, which can list, rename and merge topics, and save an
        ordinary model file.
        """
        from .._estimator import Tersely

        return Tersely._around(self._fitted)

    def trends(self, dataset: Any, dateCol: str) -> Any:
        """As `Tersely.trends`, a pandas DataFrame. Spark counts, and the driver only tests.

        The column holds dates, timestamps, or strings that Spark can cast to dates.
        """
        day = column_of(dataset, dateCol, "dateCol").cast("string").try_cast("date")
        return _counting.trends(self._fitted, self._labelled(dataset, day))

    def segments(self, dataset: Any, segmentCol: str) -> Any:
        """As `Tersely.segments` for one column, a pandas DataFrame."""
        value = column_of(dataset, segmentCol, "segmentCol")
        if isinstance(dataset.schema[segmentCol].dataType, types.FractionalType):
            # As on one machine, 3.0 is the category 3, and NaN is blank.
            value = functions.regexp_replace(value.cast("string"), r"\.0+$|^NaN$", "")
        return _counting.segments(self._fitted, self._labelled(dataset, value), segmentCol)

    def _labelled(self, dataset: Any, value: Any) -> Any:
        """The rows that have a topic, with their `text` and their `value` as a string."""
        rows = dataset.select(
            self._text_column(dataset).alias("text"), value.cast("string").alias("value")
        )
        return SparkTerselyModel(self._fitted).transform(rows).dropna(subset="topic")

    def write(self) -> MLWriter:
        return _Writer(self)

    @classmethod
    def read(cls) -> "_Reader":
        return _Reader()

    def _transform(self, dataset: Any) -> Any:
        self._text_column(dataset)
        position, added = dataset.columns.index(self.getInputCol()), self._added_columns(dataset)
        context, headers = dataset.sparkSession.sparkContext, list(added)
        shared, threads = context.broadcast(self._fitted.to_bytes()), task_threads(context)

        def label(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            model = _native.Model(shared.value)
            for batch in batches:
                texts = [text or "" for text in batch.column(position).to_pylist()]
                labels = model.predict(_native.Rows.texts(texts, None), (threads, None, None))
                columns = [
                    _with_nulls(model.column(labels, name), kind)
                    for name, kind in _native.label_columns()
                ]
                yield pa.RecordBatch.from_arrays(
                    [*batch.columns, *columns], [*batch.schema.names, *headers]
                )

        # Spark would take a dot in a column's name for a path.
        plain = dataset.toDF(*(f"c{at}" for at in range(len(dataset.columns))))
        fields = [types.StructField(name, kind) for name, kind in added.items()]
        labelled = plain.mapInArrow(label, types.StructType([*plain.schema.fields, *fields]))
        return labelled.toDF(*dataset.columns, *added)


def _with_nulls(values: NDArray[Any], kind: str) -> pa.Array:
    """A column in which a null stands for -1, NaN or None."""
    if kind == "integer":
        return pa.array(values.astype(np.int32), mask=values < 0)
    if kind == "float":
        return pa.array(values, mask=np.isnan(values))
    return pa.array(values, pa.string())


class _Writer(MLWriter):
    def __init__(self, model: SparkTerselyModel) -> None:
        super().__init__()
        self.model = model

    def saveImpl(self, path: str) -> None:
        DefaultParamsWriter.saveMetadata(self.model, path, self.sparkSession)
        content = self.sparkSession.createDataFrame(
            [(self.model._fitted.to_bytes(),)], "model binary"
        )
        content.coalesce(1).write.parquet(os.path.join(path, "data"))


class _Reader(MLReader[SparkTerselyModel]):
    def load(self, path: str) -> SparkTerselyModel:
        metadata = DefaultParamsReader.loadMetadata(path, self.sparkSession)
        [row] = self.sparkSession.read.parquet(os.path.join(path, "data")).collect()
        model = SparkTerselyModel(_native.Model(bytes(row.model)))
        model._resetUid(metadata["uid"])
        DefaultParamsReader.getAndSetParams(model, metadata)
        return model
