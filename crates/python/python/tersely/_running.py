"""Settings, threads and progress, as the native module takes them."""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

if TYPE_CHECKING:
    from . import _native
    from ._encoder import Native

OnProgress = Callable[[str, int, int], object]

# Kept apart from their estimators, which must pickle and clone.
_locks: "WeakKeyDictionary[object, threading.RLock]" = WeakKeyDictionary()


def lock_of(estimator: object) -> "threading.RLock":
    """What a change to `estimator` holds, from reading its model to replacing it."""
    return _locks.setdefault(estimator, threading.RLock())


def encode(settings: Mapping[str, Any]) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Iterable):
            return sorted(value)
        name = next((name for name, own in settings.items() if own is value), "a setting")
        raise TypeError(f"{name} cannot be of the type {type(value).__name__}")

    chosen = {name: value for name, value in settings.items() if value is not None}
    for name, value in chosen.items():
        if isinstance(value, float | np.floating) and not np.isfinite(value):
            raise ValueError(f"{name} is {value}, but must be finite")
    if chosen.get("topics") == "auto":
        del chosen["topics"]
    return json.dumps(chosen, default=plain)


@contextmanager
def running(
    threads: int | None, progress: bool | OnProgress | None, encoder: "Native | None" = None
) -> Iterator["_native._Run"]:
    """By default, progress shows on a terminal and in a notebook."""
    if threads is not None and not (isinstance(threads, Integral) and 1 <= int(threads) <= 1024):
        raise ValueError(f"threads is {threads!r}, but must be None or from 1 to 1024")
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    shown = False

    def show(stage: str, done: int, total: int) -> None:
        nonlocal shown
        shown, share = True, done / max(total, 1)
        print(
            f"\r{stage:7}[{'=' * round(30 * share):30}] {share:4.0%}",
            end="",
            file=sys.stderr,
            flush=True,
        )

    try:
        on_progress = progress if callable(progress) else show if progress else None
        yield int(threads or 0), on_progress, encoder
    finally:
        if shown:
            print(f"\r{'':44}\r", end="", file=sys.stderr, flush=True)
