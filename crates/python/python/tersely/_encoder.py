"""A caller's own encoder."""

import os
from collections.abc import Callable
from pathlib import PurePath
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from . import _input


class Encoder(Protocol):
    """Such as a SentenceTransformer."""

    def encode(self, texts: list[str], /) -> Any:
        """A row of numbers for each text."""


Native = tuple[str, Callable[[list[str]], NDArray[np.float32]]]


def own_encoder(encoder: object) -> Any:
    """`encoder` if it is an object, and None if it is a name, a folder or nothing."""
    if encoder is None or isinstance(encoder, str | os.PathLike):
        return None
    if isinstance(encoder, type) or not callable(getattr(encoder, "encode", None)):
        raise TypeError(
            "encoder must be auto, a name, a folder, or an object with a method encode, "
            f"but is {encoder!r:.40}"
        )
    return encoder


def for_native(encoder: Encoder, rows: Any) -> Native:
    """The name by which a model knows `encoder` again, and its function."""

    def encode(texts: list[str]) -> NDArray[np.float32]:
        # The library asks for the width with no texts, which few encoders can answer.
        given = texts or [rows.first_text() or "text"]
        vectors = _input.matrix(encoder.encode(given), "the result of encoder.encode")
        if len(vectors) != len(given):
            raise ValueError(f"encoder.encode gave {len(vectors)} rows for {len(given)} texts")
        return vectors[: len(texts)]

    # That of a SentenceTransformer's weights.
    weights = PurePath(str(getattr(getattr(encoder, "tokenizer", None), "name_or_path", ""))).name
    return f"{type(encoder).__name__} {weights}".strip(), encode
