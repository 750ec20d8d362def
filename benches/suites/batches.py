"""OLapDMM against its batch size, and over Word Mover's Distance."""

from .harness import Bench, mean_score, table
from .online import ONLINE, PLAIN_WORDS, SETS


def run(bench: Bench) -> None:
    words = [*PLAIN_WORDS, "--stop-words", bench.paper_stop_words("stackoverflow")]
    body = (
        [
            size,
            *(
                mean_score(bench.file(name), 3, *ONLINE, *words, "--batch-size", size)
                for name in SETS
            ),
        ]
        for size in (64, 256, 1024, 4096)
    )
    table("OLapDMM: ACC/NMI, mean of 3 seeds", ["Batch size", *SETS], body)

    file, wmd = bench.file("stackoverflow"), [*words, "--vectors", bench.vectors]
    online, batch = (
        mean_score(file, 5, *ONLINE, *wmd),
        mean_score(file, 5, "--preset", "paper", *wmd),
    )
    bench.at_least("OLapDMM_W's NMI", online.nmi, batch.nmi - 0.03)
    table(
        "stackoverflow, mean of 5 seeds", ["LapDMM_W, paper preset", "OLapDMM_W"], [[batch, online]]
    )
