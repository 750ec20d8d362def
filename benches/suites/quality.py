"""The default preset, with the number of topics given."""

import statistics
from collections import Counter

from .harness import WORK, Bench, Score, class_count, fit, mean, mean_score, rows, score, table

FLOORS = {
    "stackoverflow": Score(0.80, 0.70),
    "snippets": Score(0.76, 0.63),
    "tweet": Score(0.82, 0.90),
    "googlenews": Score(0.79, 0.90),
    "agnews": Score(0.83, 0.60),
    "biomedical": Score(0.48, 0.41),
    "banking77": Score(0.49, 0.68),
}
SEEDS = {
    "Excel": "excel vba",
    "Bash": "bash shell",
    "Magento": "magento cart",
    "SVN": "svn subversion",
    "Mac": "osx mac",
}


def halves(labels: list[str]) -> tuple[float, float]:
    """How often a row has its topic's commonest class, in the surer half and in the other."""
    pairs = list(zip(labels, rows(WORK / "fit" / "assignments.csv"), strict=True))
    counts = Counter((row["topic"], label) for label, row in pairs)
    commonest = {topic: label for (topic, label), _ in reversed(counts.most_common())}
    pairs.sort(key=lambda pair: -float(pair[1]["confidence"] or 0))
    right = [commonest[row["topic"]] == label for label, row in pairs]
    return statistics.fmean(right[: len(right) // 2]), statistics.fmean(right[len(right) // 2 :])


def row(bench: Bench, name: str) -> list[object]:
    file, floor = bench.file(name), FLOORS[name]
    runs = [fit(file, "--topics", class_count(file), "--seed", seed) for seed in range(5)]
    sure, unsure = halves([row["label"] for row in rows(file)])
    given, spread = mean(map(score, runs)), statistics.stdev(score(run).nmi for run in runs)
    fewest = min(len(run.output["topics"]) for run in runs)
    bench.reaches(name, given, floor)
    bench.at_least(f"the surer half's lead on {name}", sure - unsure, 0.001)
    if name == "stackoverflow":
        bench.at_most("spread of NMI on stackoverflow", spread, 0.02)
    if name == "banking77":
        bench.at_least("topics on banking77", fewest, 75)
    return [name, class_count(file), given, spread, fewest, f"{sure:.2f}/{unsure:.2f}"]


def seeded(bench: Bench) -> None:
    (WORK / "seeds.txt").write_text("".join(f"{name}: {words}\n" for name, words in SEEDS.items()))
    file = bench.file("stackoverflow")
    fit(file, "--topics", 20, "--seed-words", WORK / "seeds.txt")
    pairs = list(zip(rows(file), rows(WORK / "fit" / "assignments.csv"), strict=True))
    body = []
    for name, words in SEEDS.items():
        tag = Counter(
            g["label"] for g, _ in pairs if words.split()[0] in g["text"].lower().split()
        ).most_common(1)[0][0]
        held = [given["label"] == tag for given, found in pairs if found["name"] == name]
        precision, recall = (
            statistics.fmean(held),
            sum(held) / sum(g["label"] == tag for g, _ in pairs),
        )
        bench.at_least(f"the seeded topic {name}", min(precision, recall), 0.5)
        body.append([name, words, precision, recall])
    table("Seeded topics on stackoverflow", ["Name", "Words", "Precision", "Recall"], body)


def run(bench: Bench) -> None:
    header = ["Data", "Classes", "ACC/NMI", "NMI's deviation", "Fewest topics", "Surer/other half"]
    table("The default preset: mean of 5 seeds", header, (row(bench, name) for name in FLOORS))
    seeded(bench)
    chinese = mean_score(bench.file("thucnews"), 5)
    bench.at_least("NMI on thucnews", chinese.nmi, 0.48)
    table("Chinese headlines: mean of 5 seeds", ["Data", "ACC/NMI"], [["thucnews", chinese]])
