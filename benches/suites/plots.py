"""Line plots as SVG."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt

from .harness import WORK, table

Lines = Mapping[str, Sequence[float]]


def curves(
    name: str, title: str, axis: str, steps: Sequence[float], panels: Mapping[str, Lines]
) -> None:
    """Prints a table, and writes `name.svg` with a panel for each entry of `panels`."""
    body = (
        [panel, label, *values]
        for panel, lines in panels.items()
        for label, values in lines.items()
    )
    table(title, ["Data", axis, *map(str, steps)], body)
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": name})
    figure, plots = plt.subplots(
        1, len(panels), figsize=(3.6 * len(panels) + 1, 3.2), squeeze=False
    )
    for plot, (panel, lines) in zip(plots[0], panels.items(), strict=True):
        for label, values in lines.items():
            plot.plot([str(step) for step in steps], values, marker="o", label=label)
        plot.set(title=panel, xlabel=axis)
        plot.grid(alpha=0.3)
    figure.legend(*plots[0][0].get_legend_handles_labels(), loc="outside right center")
    figure.suptitle(title)
    figure.set_layout_engine("constrained")
    figure.savefig(WORK / f"{name}.svg", metadata={"Date": None})
    plt.close(figure)


def scatter(name: str, title: str, points: Mapping[str, tuple[float, float]]) -> None:
    """Writes `name.svg`, with NMI against seconds."""
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": name})
    figure, plot = plt.subplots(figsize=(7, 3.8), layout="constrained")
    for label, point in points.items():
        plot.scatter(*point, color="C0" if label.startswith("Tersely") else "gray")
        plot.annotate(label, point, xytext=(6, -3), textcoords="offset points")
    plot.set(title=title, xlabel="Seconds", ylabel="NMI", xscale="log")
    plot.margins(y=0.1)
    plot.set_xlim(right=6 * max(seconds for seconds, _ in points.values()))
    plot.xaxis.set_major_formatter("{x:g}")
    plot.grid(alpha=0.3)
    figure.savefig(WORK / f"{name}.svg", metadata={"Date": None})
    plt.close(figure)
