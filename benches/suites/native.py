"""The portable build beside one for this machine's processor."""

import os
import subprocess
from pathlib import Path

from .harness import TARGET, WORK, Bench, measure, table


def run(bench: Bench) -> None:
    manifest = Path(__file__).parents[2] / "Cargo.toml"
    build = [
        "cargo",
        "build",
        "--quiet",
        "--release",
        "--manifest-path",
        str(manifest),
        "-p",
        "tersely-cli",
    ]
    environment = {
        **os.environ,
        "RUSTFLAGS": "-Ctarget-cpu=native",
        "CARGO_TARGET_DIR": str(WORK / "native"),
    }
    subprocess.run([*build, "--no-default-features"], env=environment, check=True)
    fits = {
        "stackoverflow": [bench.file("stackoverflow"), "--topics", 20],
        "100,000 reddit titles": [bench.reddit(100_000), "--topics", 50],
        "snippets, bstc-p": [bench.file("snippets"), "--topics", 40, "--method", "bstc-p"],
    }

    def row(name: str) -> list[object]:
        args = ["fit", *fits[name], "--text", "text", "--out", WORK / "fit", "--json"]
        runs = [
            [
                measure([home / "release" / "tersely", *args]).seconds
                for home in (TARGET, WORK / "native")
            ]
            for _ in range(5)
        ]
        portable, native = map(min, zip(*runs, strict=True))
        bench.at_most(f"portable over native on {name}", portable / native, 1.1)
        return [name, portable, native, portable / native]

    table("Least of 5 runs", ["Fit", "Portable, s", "Native, s", "Ratio"], map(row, fits))
