"""The speed of fits beside their peers. Quality is NMI."""

import statistics
from collections.abc import Iterator

from .harness import WORK, Bench, class_count, fit, score, table
from .models import split
from .plots import scatter
from .race import THREADS, Race, Result, judge, median, nmi, ours, result, theirs

PEERS = {
    "topica": "topica GSDMM",
    "tomotopy": "tomotopy LDA",
    "bitermplus": "bitermplus",
    "nmf": "scikit-learn NMF",
}
SEEDS = range(7)


def plain(bench: Bench, name: str) -> Iterator[Race]:
    """DMM gets the fewest iterations that reach the NMI of GSDMM with its defaults."""
    file, dump = bench.file(name), WORK / "bags"
    topics = class_count(file)
    ours(1, "tokens", file, "--dump", dump)
    for threads in THREADS:
        peer = median(
            result(run, nmi(file, run.output["labels"]))
            for run in (theirs(threads, "gsdmm", dump, topics, seed) for seed in SEEDS)
        )
        for iterations in (3, 5, 7, 10, 15, 20, 30, 50, 100):
            flags = ["--topics", topics, "--iterations", iterations, "--seed"]
            own = median(
                result(run, nmi(file, run.output["labels"]))
                for run in (ours(threads, "tokens", file, *flags, seed) for seed in SEEDS)
            )
            if (own.quality or 0) >= (peer.quality or 0):
                break
        bench.at_least(f"DMM's NMI on {name}", own.quality or 0, peer.quality or 0)
        yield Race(
            f"DMM on {name}, {iterations} iterations", PEERS["topica"], threads, own, peer, 10
        )


def default(bench: Bench) -> Iterator[Race]:
    """Ours is the whole command, which also writes its four files."""
    file, stop_words = bench.file("stackoverflow"), bench.paper_stop_words("stackoverflow")

    def command(threads: int, seed: int, *flags: object) -> Result:
        run = fit(file, "--topics", 20, "--threads", threads, "--seed", seed, *flags)
        return Result(run.seconds, run.peak_mib, score(run).nmi)

    def rival(threads: int, job: str) -> Result:
        run = theirs(threads, f"{job}_file", file, stop_words)
        return result(run, nmi(file, run.output["labels"]))

    for threads in THREADS:
        # Taking turns spreads a busy moment of the machine over all of them.
        turns = [
            [command(threads, seed), *(rival(threads, job) for job in PEERS)] for seed in SEEDS
        ]
        own, *others = map(median, zip(*turns, strict=True))
        peers = dict(zip(PEERS.values(), others, strict=True))
        for name, peer in peers.items():
            bench.at_least(
                f"the default fit's NMI over {name}", own.quality or 0, peer.quality or 0
            )
            yield Race("Default fit of stackoverflow", name, threads, own, peer, 2)
    variants = {"Tersely, dmm": ["--method", "dmm"], "Tersely, paper preset": ["--preset", "paper"]}
    points = {
        **peers,
        "Tersely": own,
        **{name: command(2, 0, *flags) for name, flags in variants.items()},
    }
    scatter(
        "quality-time",
        "stackoverflow, file to labels, two threads",
        {name: (point.seconds, point.quality or 0) for name, point in points.items()},
    )


def sparse(bench: Bench) -> Iterator[Race]:
    posts = split(bench.file("20newsgroups"), bench.paper_stop_words("20newsgroups"), 5).file
    for threads in THREADS:
        methods = ("bstc-p", "bstc-n")
        turns = [
            [
                result(theirs(threads, "nmf_tokens", posts, 120)),
                *(
                    result(ours(threads, "model", posts, each, 120, "--fit-only"))
                    for each in methods
                ),
            ]
            for _ in range(3)
        ]
        peer, *owns = map(median, zip(*turns, strict=True))
        for method, own in zip(methods, owns, strict=True):
            work = f"{method} on 20newsgroups"
            yield Race(work, "scikit-learn NMF, 30 iterations", threads, own, peer, 2)


def cores(bench: Bench) -> None:
    file = bench.reddit(300_000)
    turns = [
        [fit(file, "--topics", 50, "--threads", threads).seconds for threads in THREADS]
        for _ in range(3)
    ]
    one, two = map(statistics.median, zip(*turns, strict=True))
    bench.at_least("two threads over one", one / two, 1.6)
    table(
        "300,000 rows of reddit-1m, K = 50",
        ["One thread, s", "Two, s", "Speed"],
        [[one, two, f"{one / two:.2f}×"]],
    )


def run(bench: Bench) -> None:
    races = [
        plain(bench, "stackoverflow"),
        plain(bench, "googlenews"),
        default(bench),
        sparse(bench),
    ]
    judge(bench, "Fits: seconds, peak memory and NMI", (race for some in races for race in some))
    cores(bench)
