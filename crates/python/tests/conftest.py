from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(scope="session")
def sample_file():
    return Path(__file__).parents[3] / "examples/data/support.csv"


@pytest.fixture(scope="session")
def sample(sample_file):
    return pd.read_csv(sample_file)
