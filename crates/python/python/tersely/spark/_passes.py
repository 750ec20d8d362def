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


def with_all_words(texts: Any, model: _native.Model, least: int, most: int) -> _native.Model:
    """The model with up to `most` more words that `least` of an RDD's texts hold.

    Each of its words is then in the form that is commonest there.
    """
    shared, threads = texts.context.broadcast(model.to_bytes()), task_threads(texts.context)

    def count(rows: Iterator[str]) -> Iterator[tuple[tuple[bool, str], int]]:
        known = _native.Model(shared.value)
        while chunk := list(islice(rows, CHUNK_ROWS)):
            batch = _native.Rows.texts(chunk, None)
            for is_new, find in ((True, _native.unknown_words), (False, _native.known_forms)):
                yield from (((is_new, word), held) for word, held in find(known, batch, threads))

    totals = texts.mapPartitions(count).reduceByKey(add, FAN_IN)
    forms = totals.filter(lambda entry: not entry[0][0]).collect()
    unknown = totals.filter(lambda entry: entry[0][0] and entry[1] >= least)
    new = unknown.takeOrdered(most, key=lambda entry: (-entry[1], entry[0])) if most > 0 else []
    shared.unpersist()
    wider = _native.add_words(model, [word for (_, word), _ in new])
    return _native.respell(wider, [(word, held) for (_, word), held in forms + new])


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
