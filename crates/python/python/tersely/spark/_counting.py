"""Trends and segments from Spark's own aggregation. The driver gets only counts."""

import json
import warnings
from typing import Any

from pyspark.sql import Window, functions

from .. import _native
from .._reporting import Columns, segments_frame, trends_frame

MOST_VALUES = 200
DRAWS = 1 << 53


def trends(model: _native.Model, rows: Any) -> Any:
    cells = _cells(rows)
    if undated := sum(cell.rows for cell in cells if cell.value is None):
        if undated == sum(cell.rows for cell in cells):
            raise ValueError("dateCol holds no date that Spark can read; use to_date with a format")
        warnings.warn(f"rows without a date, which the trends leave out: {undated}", stacklevel=3)
    return trends_frame(_tables(model, None, cells))


def segments(model: _native.Model, rows: Any, name: str) -> Any:
    value = functions.coalesce(functions.trim("value"), functions.lit(""))
    rows = rows.withColumn("value", value).persist()
    try:
        by_size = rows.groupBy("value").count().orderBy(functions.desc("count"), "value")
        commonest = [row.value for row in by_size.limit(MOST_VALUES).collect()]
        # All others become null, and are counted together.
        is_shown = functions.col("value").isin(commonest)
        cells = _cells(rows.withColumn("value", functions.when(is_shown, functions.col("value"))))
    finally:
        rows.unpersist()
    if any(cell.value is None for cell in cells):
        warnings.warn(f"the column {name!r} is cut to its commonest values", stacklevel=3)
    return segments_frame(_tables(model, name, cells))


def _cells(rows: Any) -> list[Any]:
    """The rows and the texts of each topic and value. A text counts at one of its rows."""
    spaced = functions.regexp_replace(functions.lower("text"), r"(?U)\s+", " ")
    key = functions.xxhash64(functions.trim(spaced)).alias("key")
    is_off_topic = functions.col("topic_flag").eqNullSafe("off-topic").alias("is_off_topic")
    place = ["topic", "value", "is_off_topic"]
    copies = rows.groupBy(key, "topic", "value", is_off_topic).count()

    # A text's places each draw a ticket, and the lowest wins. An exponential ticket over the count
    # wins as often as that place's share of the copies says. Hashes make the draw repeatable.
    chance = (functions.pmod(functions.xxhash64("key", *place), DRAWS) + 1) / DRAWS
    ticket = -functions.log(chance) / functions.col("count")
    is_drawn = ticket == functions.min(ticket).over(Window.partitionBy("key"))
    totals = [functions.sum("count").alias("rows"), functions.count_if("is_drawn").alias("texts")]
    return list(copies.withColumn("is_drawn", is_drawn).groupBy(*place).agg(*totals).collect())


def _tables(model: _native.Model, column: str | None, cells: list[Any]) -> dict[str, Columns]:
    notices, tables = _native.report_counts(model, column, [tuple(cell) for cell in cells])
    for notice in notices:
        warnings.warn(notice, stacklevel=4)
    return dict(json.loads(tables))
