"""What a model gives back."""

import html
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from . import _native


@dataclass(frozen=True)
class Topic:
    """One topic. The fields are the columns of the command's `topics.csv`."""

    topic: int
    name: str
    size: int
    words: list[str]
    keywords: list[str]
    coherence: float | None
    distinct: int | None = None
    group: int | None = None
    group_name: str | None = None
    flag: str | None = None


@dataclass(frozen=True)
class Removal:
    """What one step of cleaning took out: the rows that it changed, and its commonest pieces."""

    __module__ = "tersely"

    step: str
    rows: int
    commonest: list[tuple[str, int]]


@dataclass(frozen=True)
class NameRequest:
    """What `name_with` knows about the topic or the group that is to be named."""

    kind: Literal["topic", "group"]
    id: int
    name: str
    keywords: list[str]
    examples: list[str]
    # The names of the likest topics, or of the other groups.
    neighbors: list[str]
    # The name of the topic itself, or those of the group, the largest first.
    topics: list[str]


@dataclass(frozen=True)
class Report:
    """One self-contained page, with its findings as sentences. A notebook shows it inline."""

    html: str = field(repr=False)
    findings: Sequence[str] = ()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page. An earlier file there stays whole until the new one is."""
        _native.save_report(path, self.html)

    def _repr_html_(self) -> str:
        frame = (
            'title="Topics" sandbox="allow-scripts" style="width: 100%; height: 700px; border: 0"'
        )
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'


def topics_of(model: _native.Model) -> list[Topic]:
    return [Topic(**columns) for columns in json.loads(model.topics())]
