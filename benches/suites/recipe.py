"""The example that uses three crates alone, beside the command on the same tokens."""

import re
import subprocess
from pathlib import Path

from .harness import TARGET, WORK, Bench, class_count, fit, rows, score, table, tersely, write_rows

MOST_NMI_APART = 0.01


def tokenised(bench: Bench, name: str) -> Path:
    """A copy of a data set in which the command and a split at spaces find the same words."""
    stop_words = set(bench.paper_stop_words(name).read_text().split())

    def words(text: str) -> str:
        found = re.findall("[a-z]{2,}", text.lower())
        return " ".join(word for word in found if word not in stop_words)

    content = ({**row, "text": words(row["text"])} for row in rows(bench.file(name)))
    return write_rows(WORK / f"{name}-tokens.csv", content)


def example_nmi(file: Path) -> float:
    given = list(rows(file))
    texts = "".join(row["text"] + "\n" for row in given)
    command = [str(TARGET / "release" / "recipe"), str(class_count(file))]
    topics = subprocess.check_output(command, input=texts, text=True).splitlines()

    pairs = zip(given, topics, strict=True)
    content = ({"label": row["label"], "text": topic} for row, topic in pairs)
    found = write_rows(WORK / "recipe.csv", content)
    scores = tersely("evaluate", found, "--label", "label", "--predicted", "text").output
    return float(scores["nmi"])


def run(bench: Bench) -> None:
    def row(name: str) -> list[object]:
        file = tokenised(bench, name)
        as_given = ["--stop-words", "none", "--stem", "none", "--clean", "none"]
        command = score(fit(file, "--topics", class_count(file), *as_given)).nmi
        example = example_nmi(file)
        bench.at_most(f"the example's gap on {name}", abs(command - example), MOST_NMI_APART)
        return [name, command, example]

    header = ["Data", "The command", "The example"]
    table("NMI on the same tokens", header, map(row, ["tweet", "stackoverflow"]))
