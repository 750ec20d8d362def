"""Tests that need other programs: writers of real files, and a browser.

They run the `tersely` on the path.
"""

import csv
import subprocess
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[4] / "examples/data/support.csv"


@pytest.fixture(scope="session")
def sample():
    with SAMPLE.open(encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines))


@pytest.fixture(scope="session")
def shops():
    return SAMPLE.with_name("shops.csv")


@pytest.fixture
def tersely(tmp_path):
    def run(*args, status=0):
        done = subprocess.run(
            ["tersely", *map(str, args)], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr
        return done

    return run
