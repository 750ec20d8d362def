"""The encoder beside sentence-transformers, on all cores."""

import numpy as np
from sentence_transformers import SentenceTransformer

from .embeddings import MODEL, encode
from .harness import WORK, Bench, rows, seconds, table


def run(bench: Bench) -> None:
    file, model = bench.file("tweet"), SentenceTransformer(MODEL, device="cpu")
    texts, results = [row["text"] for row in rows(file)], []
    ours = encode(file, WORK / "encoded.npy").output["seconds"]
    theirs = seconds(lambda: results.append(model.encode(texts, normalize_embeddings=True)))
    cosine = float((np.load(WORK / "encoded.npy") * results[0]).sum(axis=1).min())
    bench.at_least("the least cosine with sentence-transformers", cosine, 0.999)
    header = ["Texts a second", "Those of sentence-transformers", "Least cosine"]
    table(
        "MiniLM on tweet",
        header,
        [[round(len(texts) / ours), round(len(texts) / theirs), f"{cosine:.6f}"]],
    )
