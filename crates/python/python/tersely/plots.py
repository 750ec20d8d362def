"""Plots for a notebook. Each is a Matplotlib `Figure`. They need the extra `plots`."""

import textwrap
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from matplotlib import colormaps, pyplot
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from sklearn.feature_extraction import DictVectorizer
from sklearn.manifold import TSNE

from . import _input
from ._estimator import Tersely
from ._results import Topic

__all__ = ["by_segment", "over_time", "sizes", "topic_map", "words"]

# In inches.
_WIDTH = 9.0
_ROW_HEIGHT = 0.3
_NAME_CHARACTERS = 42
_MAP_WORDS = 50
_MAP_PERPLEXITY = 8
# Labels keep this part of the map's width and height between them.
_LABEL_ROOM = (0.1, 0.06)
_LARGEST_DOT = 900
_PANELS_ACROSS = 3
_MOST_VALUES = 12
# A period with fewer rows does not set the scale.
_FEW_ROWS = 10
_FEW_SHARE = 0.25
_MARKS = {1: "▲ ", 0: "", -1: "▼ "}
_TREND_ORDER = {"new": 0, "rising": 1, "falling": 2}


def sizes(model: Tersely, *, count: int = 25) -> Figure:
    """The rows of the largest groups, each cut into its topics; or of topics, if there are none."""
    topics = _topics_of(model)
    bars: dict[tuple[int, str], list[int]] = {}
    for topic in sorted(topics, key=lambda topic: -topic.size):
        own = (topic.topic, topic.name)
        key = own if topic.group is None else (topic.group, topic.group_name or "")
        bars.setdefault(key, []).append(topic.size)
    largest = sorted(bars, key=lambda key: -sum(bars[key]))[: _input.whole(count, "count", 1)]

    figure, axes = _figure(1 + _ROW_HEIGHT * len(largest))
    for place, key in enumerate(largest):
        starts = np.cumsum([0, *bars[key][:-1]])
        axes.barh(place, bars[key], left=starts, color=_colour(key[0]), edgecolor="white")
    _label_rows(axes, (name for _, name in largest))
    axes.set_xlabel("Rows")
    return figure


def words(model: Tersely, topic: int, *, count: int = 15) -> Figure:
    """The words that a topic uses most."""
    _topics_of(model)
    table = model.topic_words(_input.topic_id(topic), count=count)
    figure, axes = _figure(1 + _ROW_HEIGHT * len(table))
    axes.barh(range(len(table)), table.weight, color=_colour(0))
    _label_rows(axes, table.word)
    axes.set_title(_plain(model.topic_table().name[topic]))
    axes.set_xlabel("Share of its words")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def topic_map(model: Tersely) -> Figure:
    """A dot for each topic, near those that share its words. Only nearness means something."""
    topics = sorted(_topics_of(model), key=lambda topic: -topic.size)
    roots: dict[int, dict[str, float]] = {topic.topic: {} for topic in model.topics_}
    for id, word, weight in model.topic_words(count=_MAP_WORDS).itertuples(index=False):
        roots[id][word] = weight**0.5
    places = np.zeros((len(topics), 2))
    if len(topics) > 1:
        vectors = DictVectorizer().fit_transform([roots[topic.topic] for topic in topics])
        perplexity = min(_MAP_PERPLEXITY, len(topics) / 3)
        layout = TSNE(perplexity=perplexity, metric="cosine", init="random", random_state=0)
        places = layout.fit_transform(vectors.toarray())

    figure, axes = _figure(_WIDTH * 0.8)
    areas = [_LARGEST_DOT * topic.size / max(topics[0].size, 1) for topic in topics]
    colours = [_colour(topic.group or 0) for topic in topics]
    axes.scatter(places[:, 0], places[:, 1], areas, colours, alpha=0.6, linewidths=0)
    room, taken = np.ptp(places, axis=0) * _LABEL_ROOM, np.empty((0, 2))
    for topic, place in zip(topics, places, strict=True):
        if (abs(taken - place) < room).all(axis=1).any():
            continue
        taken = np.vstack([taken, place])
        label = textwrap.fill(_plain(topic.name.split(":")[0]), 14, break_long_words=False)
        axes.annotate(label, place, ha="center", va="center", fontsize="x-small")
    groups = {topic.group: topic.group_name or "" for topic in topics if topic.group is not None}
    if groups:
        keys = [Patch(color=_colour(id), alpha=0.6) for id in groups]
        names = [_plain(name) for name in groups.values()]
        figure.legend(keys, names, loc="outside lower center", ncols=3, fontsize="x-small")
    axes.margins(0.1)
    axes.set_axis_off()
    return figure


def over_time(trends: Any, *, topics: Sequence[int] | None = None, count: int = 9) -> Figure:
    """The share of some `topics` in each period of a table of `trends`.

    By default those with a trend come first, and then the largest. A period that is partial or has
    few rows is pale, and does not set the scale.
    """
    table = _in_pandas(trends, "trends", ["topic", "period", "rows", "share", "partial", "trend"])
    totals = table.groupby("period")["rows"].sum()
    is_thin = (totals < max(_FEW_ROWS, _FEW_SHARE * totals.median())).to_numpy()
    table = table.assign(order=table.trend.map(_TREND_ORDER).fillna(len(_TREND_ORDER)))
    ranked = table.groupby("topic").agg(order=("order", "first"), rows=("rows", "sum"))
    ranked = ranked.sort_values(["order", "rows"], ascending=[True, False])
    shown = _chosen(topics, list(ranked.index), count)

    across = min(_PANELS_ACROSS, len(shown))
    down = -(-len(shown) // across)
    figure, panels = _figure(0.4 + 1.9 * down, nrows=down, ncols=across, squeeze=False)
    for panel in panels.flat[len(shown) :]:
        panel.remove()
    for id, panel in zip(shown, panels.flat, strict=False):
        own = table[table.topic == id].sort_values("period")
        shares = own.share.astype(float).fillna(0).to_numpy()
        is_pale = is_thin | own.partial.to_numpy(bool)
        for bar, pale in zip(
            panel.bar(range(len(own)), shares, color=_colour(0)), is_pale, strict=True
        ):
            bar.set_alpha(0.3 if pale else 1)
        panel.set_ylim(0, 1.1 * (shares[~is_pale].max(initial=0) or shares.max() or 1))
        panel.set_xticks([0, len(own) - 1], own.period.iloc[[0, -1]], fontsize="small")
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        trend = own.trend.dropna().iloc[:1]
        panel.set_title("\n".join([_plain(own.name.iloc[0], 34), *trend]), fontsize="small")
    return figure


def by_segment(
    segments: Any,
    *,
    column: str | None = None,
    topics: Sequence[int] | None = None,
    count: int = 15,
) -> Figure:
    """Each topic's share of the first values of one `column` in a table of `segments`.

    Only clear differences are coloured, and by default the topics with the most come first.
    """
    wanted = ["column", "value", "topic", "rows", "share", "lift", "significant"]
    table = _in_pandas(segments, "segments", wanted)
    name = table.column.iloc[0] if column is None else column
    table = table[table.column == name]
    if table.empty:
        raise ValueError(f"column is {column!r}, but segments has none of that name")
    # 1 for clearly more common, -1 for clearly less, and otherwise 0.
    direction = np.sign(table.lift.astype(float) - 1).fillna(0) * table.significant
    table = table.assign(direction=direction, weight=direction.clip(lower=0) * table["rows"])
    ranked = table.groupby("topic")[["weight", "rows"]].sum()
    shown = _chosen(topics, list(ranked.sort_values(["weight", "rows"]).index[::-1]), count)
    values = list(table.value.unique()[:_MOST_VALUES])
    cells = table.pivot(index="topic", columns="value")

    figure, axes = _figure(1.8 + _ROW_HEIGHT * len(shown))
    directions = cells["direction"].loc[shown, values].to_numpy(float)
    axes.imshow(directions, cmap="PuOr_r", vmin=-3, vmax=3, aspect="auto")
    for (row, place), share in np.ndenumerate(cells["share"].loc[shown, values].to_numpy(float)):
        mark = _MARKS[int(directions[row, place])]
        axes.text(place, row, f"{mark}{share:.1%}", ha="center", va="center", fontsize="x-small")
    axes.set_yticks(range(len(shown)), [_plain(own) for own in cells["name"].loc[shown, values[0]]])
    labels = [_plain(value or "(blank)", 20) for value in values]
    axes.set_xticks(range(len(values)), labels, rotation=30, ha="right")
    axes.set_title(f"Share by {_plain(name)}; ▲ and ▼ mark clear differences", fontsize="medium")
    return figure


def _topics_of(model: Tersely) -> list[Topic]:
    if not isinstance(model, Tersely):
        raise TypeError(f"model must be a Tersely, but is a {type(model).__name__}")
    if not (topics := [topic for topic in model.topics_ if not topic.flag]):
        raise ValueError("model has no topic that was not dropped")
    return topics


def _figure(height: float, **grid: Any) -> tuple[Figure, Any]:
    figure, axes = pyplot.subplots(figsize=(_WIDTH, height), layout="constrained", **grid)
    if "inline" in pyplot.get_backend():
        # A notebook would show it twice: as an open figure, and as the result of its cell.
        pyplot.close(figure)
    for panel in figure.axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _colour(number: int) -> Any:
    """Ten dark ones, and then the same light."""
    return colormaps["tab20"](2 * number % 20 + number // 10 % 2)


def _plain(text: str, most: int = _NAME_CHARACTERS) -> str:
    """Matplotlib would take what stands between two dollars for a formula."""
    short = text if len(text) <= most else f"{text[: most - 1]}…"
    return short.replace("$", r"\$")


def _label_rows(axes: Any, names: Iterable[str]) -> None:
    labels = [_plain(name) for name in names]
    axes.set_yticks(range(len(labels)), labels)
    axes.invert_yaxis()


def _in_pandas(table: Any, name: str, wanted: list[str]) -> Any:
    import pandas

    columns, wanted = _input.named_columns(table, ""), [*wanted, "name"]
    if not columns.keys() >= set(wanted):
        raise TypeError(f"{name} must be a table that the method {name} gave")
    frame = pandas.DataFrame({own: _input.column(columns[own], name) for own in wanted})
    if frame.empty:
        raise ValueError(f"{name} has no rows")
    return frame


def _chosen(topics: Sequence[int] | None, ranked: list[int], count: int) -> list[int]:
    if topics is None:
        return ranked[: _input.whole(count, "count", least=1)]
    if isinstance(topics, Integral):
        raise TypeError(f"topics must be a list of ids, but is {topics}")
    chosen = _input.column(topics, "topics")
    if not chosen or not set(chosen) <= set(ranked):
        raise ValueError(f"topics is {chosen}, but must be some of the table's")
    return chosen
