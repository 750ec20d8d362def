"""The jobs of a fit. The driver only ever holds a sample, a vocabulary and counts."""

from collections.abc import Iterable, Iterator
from itertools import islice
from operator import add
from typing import Any

from .. import _native

# The counts that one task adds up.
FAN_IN = 8
CHUNK_ROWS = 1 << 16


def task_threads(context: Any) -> int:
    return int(context.getConf().get("spark.task.cpus", "1"))


def commonest_unknown_words(texts: Any, model: _native.Model, least: int, most: int) -> list[str]:
    """Up to `most` words that the model lacks and `least` texts hold, from an RDD of texts."""
    shared, threads = texts.context.broadcast(model.to_bytes()), task_threads(texts.context)

    def count(rows: Iterator[str]) -> Iterator[tuple[str, int]]:
        known = _native.Model(shared.value)
        while chunk := list(islice(rows, CHUNK_ROWS)):
            yield from _native.unknown_words(known, _native.Rows.texts(chunk, None), threads)

    totals = (
        texts.mapPartitions(count).reduceByKey(add, FAN_IN).filter(lambda entry: entry[1] >= least)
    )
    commonest = (
        totals.takeOrdered(most, key=lambda entry: (-entry[1], entry[0])) if most > 0 else []
    )
    shared.unpersist()
    return [word for word, _ in commonest]


def make_parts(texts: Any, model: _native.Model) -> Any:
    """Each partition's number, with its bags of words and their graph.

    It can be made again, bit for bit.
    """
    shared, threads = texts.context.broadcast(model.to_bytes()), task_threads(texts.context)

    def make(index: int, rows: Iterable[str]) -> Iterator[tuple[int, bytes]]:
        # A shuffle delivers its rows in any order.
        yield (
            index,
            _native.make_part(
                _native.Model(shared.value), _native.Rows.texts(sorted(rows), None), threads
            ),
        )

    return texts.mapPartitionsWithIndex(make)


def one_pass(parts: Any, model: _native.Model) -> _native.Model:
    """The next model: every part's expected counts, added up in a tree of fixed shape."""
    shared, threads = parts.context.broadcast(model.to_bytes()), task_threads(parts.context)
    counts = parts.mapValues(
        lambda part: _native.count_part(_native.Model(shared.value), part, threads)
    )
    while (width := counts.getNumPartitions()) > 1:
        groups = counts.map(lambda entry: (entry[0] // FAN_IN, entry))
        counts = groups.groupByKey(-(-width // FAN_IN), int).mapValues(_add_in_order)
    [(_, total)] = counts.collect()
    shared.destroy()
    return _native.advance(model, total)


def _add_in_order(numbered: Iterable[tuple[int, bytes]]) -> bytes:
    first, *others = (counts for _, counts in sorted(numbered))
    return _native.add_counts(first, others)
