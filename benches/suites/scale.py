"""Time, memory and quality from ten thousand to ten million generated texts."""

import subprocess

from .harness import TARGET, WORK, Bench, Run, fit, score, table


def planted(rows: int, topics: int, *flags: object) -> Run:
    file = WORK / "planted.csv"
    with file.open("w") as out:
        subprocess.run(
            [TARGET / "release" / "planted", f"--rows={rows}", f"--topics={topics}"],
            stdout=out,
            check=True,
        )
    result = fit(file, *flags)
    file.unlink()
    return result


def run(bench: Bench) -> None:
    runs = {rows: planted(rows, 100, "--topics", 100) for rows in (10**4, 10**5, 10**6, 10**7)}
    body = (
        [f"{rows:,}", run.output["method"], run.seconds, round(run.peak_mib), score(run).nmi]
        for rows, run in runs.items()
    )
    table("Planted topics, K = 100", ["Rows", "Method", "Seconds", "MiB", "NMI"], body)
    million, ten_million = runs[10**6], runs[10**7]
    bench.at_most("MiB for ten million", ten_million.peak_mib, 1536)
    bench.at_most("ten million's time over a million's", ten_million.seconds / million.seconds, 12)
    bench.at_least("ten million's NMI", score(ten_million).nmi, score(million).nmi - 0.02)

    left_open = {rows: planted(rows, 100) for rows in (10**6, 10**7)}
    body = (
        [f"{rows:,}", len(run.output["topics"]), run.seconds, round(run.peak_mib), score(run).nmi]
        for rows, run in left_open.items()
    )
    table("The same with no flags", ["Rows", "Topics", "Seconds", "MiB", "NMI"], body)

    summary = planted(10**6, 20, "--topics", 20, "--method", "olapdmm").output
    each = summary["seconds"]["fit"] / summary["iterations"]
    print(f"\nAt K = 20, a batch of 1,024 takes {each:.4f} s, its search for neighbours included.")
