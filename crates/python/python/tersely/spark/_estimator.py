"""The Spark estimator."""

import warnings
from collections.abc import Callable
from typing import Any, Literal

from pyspark import StorageLevel
from pyspark.ml import Estimator
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsWritable
from pyspark.sql import functions

from .. import _native
from .._running import encode
from . import _passes
from ._columns import HasColumns
from ._model import SparkTerselyModel

PARTITION_TEXTS = 250_000
BUCKETS = 1 << 40
# The parameters that go to the fit of the sample, with the names that they have there.
SETTINGS = {
    "topics": "topics",
    "seed": "seed",
    "clean": "clean",
    "nonAnswers": "non_answers",
    "stopWords": "stop_words",
    "ignore": "ignore",
    "keep": "keep",
    "stem": "stem",
    "minDocuments": "min_documents",
    "maxWords": "max_words",
}


def _param(name: str, doc: str, converter: Callable[[Any], Any] = TypeConverters.toInt) -> Any:
    return Param(Params._dummy(), name, doc, converter)


def _topics(value: Any) -> Any:
    return value if value == "auto" else TypeConverters.toInt(value)


class SparkTersely(
    Estimator[SparkTerselyModel],
    HasColumns,
    DefaultParamsReadable["SparkTersely"],
    DefaultParamsWritable,
):
    """Finds the topics of the texts in `inputCol`, by LapDMM over partitions.

    The same rows and parameters give the same model, however the rows are ordered or partitioned.
    """

    __module__ = "tersely.spark"

    topics = _param("topics", "the number of topics, or auto to choose it on the sample", _topics)
    seed = _param("seed", "the seed of every random choice")
    clean = _param("clean", "auto, none or a list of steps", TypeConverters.identity)
    nonAnswers = _param("nonAnswers", "more texts to set apart", TypeConverters.toListString)
    stopWords = _param("stopWords", "auto, none, a language or a list", TypeConverters.identity)
    ignore = _param("ignore", "more words to leave out", TypeConverters.toListString)
    keep = _param("keep", "words to keep, whatever the stop words say", TypeConverters.toListString)
    stem = _param(
        "stem", "auto, none, or the language whose forms count as one", TypeConverters.toString
    )
    minDocuments = _param("minDocuments", "leave out words that fewer distinct texts hold")
    maxWords = _param("maxWords", "the most words, which bounds the driver's memory")
    sampleSize = _param("sampleSize", "about how many distinct texts the driver fits as a start")
    partitions = _param(
        "partitions",
        f"the partitions to shuffle into; by default one for {PARTITION_TEXTS:,} texts",
    )
    passes = _param("passes", "the passes over all texts")

    def __init__(
        self,
        *,
        inputCol: str = "text",
        outputCol: str = "topic",
        topics: int | Literal["auto"] | None = None,
        seed: int = 0,
        clean: str | list[str] | None = None,
        nonAnswers: list[str] | None = None,
        stopWords: str | list[str] = "auto",
        ignore: list[str] | None = None,
        keep: list[str] | None = None,
        stem: str | None = None,
        minDocuments: int = 1,
        maxWords: int = 200_000,
        sampleSize: int = 50_000,
        partitions: int | None = None,
        passes: int = 5,
    ) -> None:
        given = {
            name: value
            for name, value in locals().items()
            if name not in ("self", "__class__") and value is not None
        }
        super().__init__()
        self._set(**given)

    def setParams(self, **params: Any) -> "SparkTersely":
        """Changes any of the parameters."""
        return self._set(**params)

    def _fit(self, dataset: Any) -> SparkTerselyModel:
        chosen = {param.name: value for param, value in self.extractParamMap().items()}
        for name in ("sampleSize", "partitions", "passes", "maxWords"):
            if chosen.get(name, 1) < 1:
                raise ValueError(f"{name} is {chosen[name]}, but must be at least 1")
        # Better to hear of a clash now than after the fit.
        self._added_columns(dataset)
        rows = dataset.select(self._text_column(dataset).alias("text"))
        texts = rows.dropna().distinct().persist(StorageLevel.DISK_ONLY)
        try:
            model, sample = _learn(texts, chosen)
        finally:
            texts.unpersist()
        sizes = SparkTerselyModel(model).transform(rows).groupBy("topic").count().dropna().collect()
        model = _native.finish(model, dict(sizes), sample)
        return SparkTerselyModel(model, inputCol=self.getInputCol(), outputCol=self.getOutputCol())


def _learn(texts: Any, chosen: dict[str, Any]) -> tuple[_native.Model, _native.Rows]:
    """The model after the last pass over a DataFrame of distinct texts, and the sample that it
    started from.
    """
    count, seed = texts.count(), functions.lit(chosen["seed"])
    # Hashes, unlike random numbers, pick the same rows when a lost task runs again.
    is_sampled = functions.pmod(functions.xxhash64("text", seed), BUCKETS) < BUCKETS * chosen[
        "sampleSize"
    ] / max(count, 1)
    sample = _native.Rows.texts(sorted(row.text for row in texts.where(is_sampled).collect()), None)
    settings = encode({name: chosen.get(param) for param, name in SETTINGS.items()})
    model, _, notices, _, _ = _native.fit(settings, sample, (0, None))
    for notice in notices:
        warnings.warn(f"in the sample: {notice}", stacklevel=4)

    partitions = chosen.get("partitions", -(-count // PARTITION_TEXTS))
    shuffled = texts.repartition(partitions, functions.xxhash64(seed, "text")).rdd.map(
        lambda row: row[0]
    )
    room = chosen["maxWords"] - len(model.vocabulary())
    model = _native.add_words(
        model, _passes.commonest_unknown_words(shuffled, model, chosen["minDocuments"], room)
    )
    parts = _passes.make_parts(shuffled, model).persist(StorageLevel.MEMORY_AND_DISK)
    try:
        for _ in range(chosen["passes"]):
            model = _passes.one_pass(parts, model)
    finally:
        parts.unpersist()
    return model, sample
