"""The hot loops beside this machine's limits, on one thread."""

from .harness import TARGET, Bench, measure, table

MOST_GROWTH = 6


def run(bench: Bench) -> None:
    probe = [TARGET / "release" / "probe", "kernels", bench.reddit(100_000)]
    output = measure(["env", "RAYON_NUM_THREADS=1", *probe]).output
    bandwidth, peak, sizes = output["bandwidth"], output["peak"], output["sizes"]
    body = (
        [
            size["topics"],
            f"{1000 * size['dense']:.1f}",
            f"{1000 * size['sparse']:.1f}",
            f"{size['cvb0_operations'] / size['cvb0'] / peak:.0%}",
            f"{size['smoothing_bytes'] / size['smoothing'] / bandwidth:.0%}",
        ]
        for size in sizes
    )
    title = (
        f"100,000 reddit titles; {bandwidth / 1e9:.0f} GB/s and {peak / 1e9:.0f} GFLOP/s measured"
    )
    header = ["K", "A dense iteration, ms", "A sparse one"]
    header += ["Dense CVB0, share of the peak", "Dense smoothing, share of the bandwidth"]
    table(title, header, body)
    # Those are the kinds that a default fit takes.
    growth = sizes[-1]["sparse"] / sizes[0]["dense"]
    bench.at_most("an iteration at K = 500 over one at 20", growth, MOST_GROWTH)
