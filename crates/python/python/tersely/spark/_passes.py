"""The jobs of a fit. The driver only ever holds a sample, a vocabulary and counts."""

from collections.abc import Iterable, Iterator
from itertools import islice
from operator import add
from typing import Any, NamedTuple

from .. import _native

# The counts that one task adds up.
FAN_IN = 8
CHUNK_ROWS = 1 << 16


class Form(NamedTuple):
    """A word as the texts spell it."""

    is_new: bool
    word: str


def task_threads(context: Any) -> int:
    return int(context.getConf().get("spark.task.cpus", "1"))


def with_all_words(texts: Any, model: _native.Model, least: int, most: int) -> _native.Model:
    """The model with up to `most` more words that `least` of an RDD's texts hold.

    Each of its words is then in the form that is commonest there.
    """
    shared = texts.context.broadcast(model.to_bytes())
    threads = task_threads(texts.context)

    def count(rows: Iterator[str]) -> Iterator[tuple[Form, int]]:
        task_model = _native.Model(shared.value)
        while chunk := list(islice(rows, CHUNK_ROWS)):
            batch = _native.Rows.texts(chunk, None)
            known, unknown = _native.word_forms(task_model, batch, threads)
            for word, holders in unknown:
                yield Form(is_new=True, word=word), holders
            for word, holders in known:
                yield Form(is_new=False, word=word), holders

    def is_known(total: tuple[Form, int]) -> bool:
        form, _ = total
        return not form.is_new

    def is_worth_adding(total: tuple[Form, int]) -> bool:
        form, holders = total
        return form.is_new and holders >= least

    def commonest_first(total: tuple[Form, int]) -> tuple[int, str]:
        form, holders = total
        return -holders, form.word

    totals = texts.mapPartitions(count).reduceByKey(add, FAN_IN)
    known = totals.filter(is_known).collect()
    new = totals.filter(is_worth_adding).takeOrdered(most, key=commonest_first) if most > 0 else []
    shared.unpersist()
    wider = _native.add_words(model, [form.word for form, _ in new])
    return _native.respell(wider, [(form.word, holders) for form, holders in known + new])


def make_parts(texts: Any, model: _native.Model) -> Any:
    """Each partition's number, with its bags of words and their graph.

    It can be made again, bit for bit.
    """
    shared = texts.context.broadcast(model.to_bytes())
    threads = task_threads(texts.context)

    def make(index: int, rows: Iterable[str]) -> Iterator[tuple[int, bytes]]:
        # A shuffle delivers its rows in any order.
        batch = _native.Rows.texts(sorted(rows), None)
        yield index, _native.make_part(_native.Model(shared.value), batch, threads)

    return texts.mapPartitionsWithIndex(make)


def one_pass(parts: Any, model: _native.Model) -> _native.Model:
    """The next model: every part's expected counts, added up in a tree of fixed shape."""
    shared = parts.context.broadcast(model.to_bytes())
    threads = task_threads(parts.context)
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
