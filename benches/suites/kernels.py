"""The hot loops beside this machine's limits."""

from .harness import Bench, probe, table


def run(bench: Bench) -> None:
    output = probe("kernels", bench.reddit(100_000)).output
    bandwidth, peak, sizes = output["bandwidth"], output["peak"], output["sizes"]
    body = (
        [
            size["topics"],
            f"{1000 * size['iteration']:.1f}",
            f"{size['cvb0_operations'] / size['cvb0'] / peak:.0%}",
            f"{size['smoothing_bytes'] / size['smoothing'] / bandwidth:.0%}",
        ]
        for size in sizes
    )
    title = (
        f"100,000 reddit titles; {bandwidth / 1e9:.0f} GB/s and {peak / 1e9:.0f} GFLOP/s measured"
    )
    table(
        title,
        ["K", "An iteration, ms", "CVB0, share of the peak", "Smoothing, share of the bandwidth"],
        body,
    )
    bench.at_most(
        "an iteration at K = 500 over one at 20", sizes[-1]["iteration"] / sizes[0]["iteration"], 25
    )
