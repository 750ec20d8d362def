"""The Spark estimator."""

import warnings
from collections.abc import Callable
from typing import Any, Literal

from pyspark import StorageLevel
from pyspark.ml import Estimator
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsWritable
from pyspark.sql import functions

from .. import _input, _native
from .._running import encode, running
from . import _passes
from ._columns import HasColumns, column_of
from ._model import SparkTerselyModel

PARTITION_TEXTS = 250_000
BUCKETS = 1 << 40
# The parameters that go to the fit of the sample, with the names that they have there.
SETTINGS = {
    "topics": "topics",
    "groups": "groups",
    "seed": "seed",
    "encoder": "encoder",
    "offTopic": "off_topic",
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


def _count_or_auto(value: Any) -> Any:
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

    topics = _param(
        "topics", "the number of topics, or auto to choose it on the sample", _count_or_auto
    )
    groups = _param("groups", "the number of broad groups, or auto for a few", _count_or_auto)
    knownCol = _param(
        "knownCol", "a column that names the topic of some rows", TypeConverters.toString
    )
    encoder = _param("encoder", "auto, a name, or a folder on the driver", TypeConverters.toString)
    offTopic = _param("offTopic", "the share of usual rows to flag", TypeConverters.toFloat)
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
        groups: int | Literal["auto"] | None = None,
        knownCol: str | None = None,
        encoder: str | None = None,
        offTopic: float | None = None,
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
            known = self._known(dataset, chosen) if "knownCol" in chosen else None
            model, sample = _learn(texts, known, chosen)
        finally:
            texts.unpersist()
        sizes = SparkTerselyModel(model).transform(rows).groupBy("topic").count().dropna().collect()
        model = _native.finish(model, dict(sizes), sample)
        return SparkTerselyModel(model, inputCol=self.getInputCol(), outputCol=self.getOutputCol())

    def _known(self, dataset: Any, chosen: dict[str, Any]) -> dict[str, str]:
        """The topic of each text that has one, or of a sample of them. Of several, it is the last
        in the alphabet, as rows have no order.
        """
        topic = column_of(dataset, chosen["knownCol"], "knownCol")
        is_known = ~functions.trim(topic.cast("string")).isin("", "NaN")
        rows = dataset.where(is_known).groupBy(self._text_column(dataset).alias("text"))
        pairs = rows.agg(functions.max(topic).alias("known")).dropna()
        sampled = _sample(pairs, pairs.count(), chosen)
        names = _input.known([row.known for row in sampled], len(sampled))
        return {row.text: name for row, name in zip(sampled, names, strict=True)}


def _sample(texts: Any, count: int, chosen: dict[str, Any]) -> list[Any]:
    """About `sampleSize` of so many rows."""
    # Hashes, unlike random numbers, pick the same rows when a lost task runs again.
    bucket = functions.pmod(functions.xxhash64("text", functions.lit(chosen["seed"])), BUCKETS)
    return list(texts.where(bucket < BUCKETS * chosen["sampleSize"] / max(count, 1)).collect())


def _learn(
    texts: Any, known: dict[str, str] | None, chosen: dict[str, Any]
) -> tuple[_native.Model, _native.Rows]:
    """The model after the last pass over a DataFrame of distinct texts, and the sample that it
    started from.
    """
    count, seed = texts.count(), functions.lit(chosen["seed"])
    sampled = sorted({row.text for row in _sample(texts, count, chosen)}.union(known or {}))
    sample = _native.Rows.texts(sampled, None)
    names = None if known is None else _input.unless_blank([known.get(it, "") for it in sampled])
    settings = {name: chosen.get(param) for param, name in SETTINGS.items()}
    # The model then stores vectors for words, and the executors need no encoder.
    settings["encode"] = "sample" if "encoder" in chosen else None
    with running(threads=None, progress=False) as run:
        fitted = _native.fit(encode(settings), sample, names, run)
    model = fitted["model"]
    for notice in fitted["warnings"]:
        warnings.warn(f"in the sample: {notice}", stacklevel=4)
    if names is not None:
        # Passes would draw the topics away from their known rows.
        return model, sample

    partitions = chosen.get("partitions", -(-count // PARTITION_TEXTS))
    shuffled = texts.repartition(partitions, functions.xxhash64(seed, "text")).rdd.map(
        lambda row: row[0]
    )
    room = chosen["maxWords"] - len(model.vocabulary())
    model = _passes.with_all_words(shuffled, model, chosen["minDocuments"], room)
    parts = _passes.make_parts(shuffled, model).persist(StorageLevel.MEMORY_AND_DISK)
    try:
        for _ in range(chosen["passes"]):
            model = _passes.one_pass(parts, model)
    finally:
        parts.unpersist()
    return model, sample
