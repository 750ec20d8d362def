"""Runs the named suites, and fails if one misses a floor."""

import argparse
import importlib
import sys
from pathlib import Path

from . import peers
from .harness import WORK, Bench

# Each suite is a module with `run(bench)`. Those marked True also run other packages.
SUITES = {
    "quality": False,
    "auto": False,
    "recipe": False,
    "cleaning": False,
    "embeddings": True,
    "taxonomy": True,
    "encoder": True,
    "meaning": True,
    "teaching": False,
    "routing": False,
    "taught_meaning": False,
    "trends": False,
    "labelling": False,
    "update": False,
    "limits": False,
    "table6": False,
    "wmd": False,
    "online": False,
    "batches": False,
    "scale": False,
    "reddit": True,
    "lapdmm": True,
    "bstc": True,
    "baselines": True,
    "coherence": True,
    "gsdmm": True,
    "transport": True,
    "fits": True,
    "graphs": True,
    "approximate": True,
    "kernels": False,
    "release": False,
    "native": False,
    "python": True,
    "spark": True,
    "rival": True,
}
# What the name `speed` stands for.
SPEED = ["fits", "gsdmm", "graphs", "approximate", "transport", "kernels", "release", "native"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("suites", nargs="+", choices=[*SUITES, "speed"])
    args = parser.parse_args()
    args.suites = [part for name in args.suites for part in (SPEED if name == "speed" else [name])]
    if not args.data.is_dir():
        parser.error(f"{args.data} is not a folder")
    WORK.mkdir(parents=True, exist_ok=True)
    if any(SUITES[name] for name in args.suites):
        peers.enter_environment(
            with_package=not {"python", "spark", "rival"}.isdisjoint(args.suites)
        )
    bench = Bench(args.data)
    for name in args.suites:
        importlib.import_module(f".{name}", __package__).run(bench)
    for miss in bench.misses:
        print(f"missed: {miss}", file=sys.stderr)
    return 1 if bench.misses else 0


sys.exit(main())
