"""The paper preset against Table 6 of the LapDMM paper."""

from .harness import Bench, Score, mean_score, table

# For each set: the paper's DMM, the paper's LapDMM_T, and our floor.
SETS = {
    "trec": (Score(0.355, 0.125), Score(0.499, 0.292), Score(0.44, 0.26)),
    "snippets": (Score(0.698, 0.526), Score(0.761, 0.634), Score(0.69, 0.57)),
    "stackoverflow": (Score(0.494, 0.457), Score(0.728, 0.641), Score(0.72, 0.66)),
}


def paper_flags(bench: Bench, name: str) -> list[object]:
    return ["--preset", "paper", "--stop-words", bench.paper_stop_words(name)]


def run(bench: Bench) -> None:
    def row(name: str) -> list[object]:
        paper_dmm, paper_lapdmm, floor = SETS[name]
        file, flags = bench.file(name), paper_flags(bench, name)
        dmm, lapdmm = mean_score(file, 10, *flags, "--method", "dmm"), mean_score(file, 10, *flags)
        bench.reaches(f"LapDMM on {name}", lapdmm, floor)
        bench.at_least(f"LapDMM's NMI over DMM's on {name}", lapdmm.nmi - dmm.nmi, 0.001)
        return [name, dmm, paper_dmm, lapdmm, paper_lapdmm]

    header = ["Data", "DMM", "DMM, paper", "LapDMM", "LapDMM, paper"]
    table("Table 6: ACC/NMI, mean of 10 seeds", header, map(row, SETS))
