import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def sample_file():
    return Path(__file__).parents[3] / "examples/data/support.csv"


@pytest.fixture(scope="session")
def sample(sample_file):
    return pd.read_csv(sample_file)


@pytest.fixture(scope="session")
def shops(sample_file):
    return pd.read_csv(sample_file.with_name("shops.csv"))


@pytest.fixture
def static_model(sample, tmp_path, monkeypatch):
    """The folder of a made-up encoder, in which a word's vector is its use by each theme."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    words = sample.text.str.lower().str.findall("[a-z]+").explode()
    uses = pd.crosstab(words.to_numpy(), sample.theme[words.index].to_numpy(), normalize="index")
    vectors = np.vstack([np.zeros(8), uses]).astype("<f4")
    ids = {word: id for id, word in enumerate(["?", *uses.index])}
    model = {"type": "WordLevel", "unk_token": "?", "vocab": ids}
    table = {"dtype": "F32", "shape": vectors.shape, "data_offsets": [0, vectors.nbytes]}
    header = json.dumps({"embeddings": table}).encode()
    files = {
        "config.json": b'{"model_type": "model2vec"}',
        "tokenizer.json": json.dumps(
            {"pre_tokenizer": {"type": "Whitespace"}, "model": model}
        ).encode(),
        "model.safetensors": len(header).to_bytes(8, "little") + header + vectors.tobytes(),
    }
    (folder := tmp_path / "static").mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder
