"""The encoder's vectors beside sentence-transformers, and its speed beside ONNX Runtime."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding
from tokenizers import Tokenizer

from .embeddings import MINILM, MPNET, encode
from .harness import WORK, Bench, rows, seconds, table, write_rows

Vectors = NDArray[np.float32]

# A model of each family, with the prompt that it expects.
PROMPTS = {
    MINILM: "",
    "intfloat/e5-small-v2": "query: ",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "",
    MPNET: "",
    "FacebookAI/xlm-roberta-base": "",
}
ONNX = "Xenova/all-MiniLM-L6-v2"
# Its integer model scales by the batch, so only a batch of one keeps a text's vector its own.
ONNX_SETTINGS = [("model.onnx", 8), ("model.onnx", 32), ("model_quantized.onnx", 1)]
TIMED_TEXTS = 2000
ROUNDS = 2


def run(bench: Bench) -> None:
    compare_vectors(bench)
    compare_speed(bench)


def compare_vectors(bench: Bench) -> None:
    """On requests in five languages, survey answers, and posts that pass every model's limit."""
    counts = {"xsid": 100, "nhs-survey": 50, "20newsgroups": 10}
    mixed = [row for name, count in counts.items() for row in islice(rows(bench.file(name)), count)]
    mixed = [row for row in mixed if row["text"].strip()]
    file, texts = write_rows(WORK / "mixed.csv", mixed), [row["text"].strip() for row in mixed]

    def row(model: str, prompt: str) -> list[object]:
        peer = SentenceTransformer(model, device="cpu")
        theirs = peer.encode(texts, prompt=prompt, normalize_embeddings=True, batch_size=4)
        least = []
        for flags in (["--floats"], []):
            encode(model, file, WORK / "encoded.npy", *flags)
            least.append(float((np.load(WORK / "encoded.npy") * theirs).sum(axis=1).min()))
            bench.at_least(f"the least cosine of {model}", least[-1], 0.999)
        return [Path(model).name, *(f"{cosine:.6f}" for cosine in least)]

    models = {**PROMPTS, str(static_model()): ""}
    header = ["Model", "In floats", "In integers"]
    table("The least cosine with sentence-transformers", header, map(row, models, models.values()))


def static_model() -> Path:
    """A static model with MiniLM's tokeniser and random vectors."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.enable_truncation(512)
    weights = np.random.default_rng(0).normal(size=(tokenizer.get_vocab_size(), 64))
    module = StaticEmbedding(tokenizer, embedding_weights=weights.astype(np.float32))
    SentenceTransformer(modules=[module], device="cpu").save(str(WORK / "static"))
    return WORK / "static"


def compare_speed(bench: Bench) -> None:
    """The best of a few rounds each, on all cores and with tokenising."""
    timed = list(islice(rows(bench.file("banking77")), TIMED_TEXTS))
    file, texts = write_rows(WORK / "timed.csv", timed), [row["text"] for row in timed]

    def rate(time: Callable[[], float]) -> float:
        return len(texts) / min(time() for _ in range(ROUNDS))

    def ours(*flags: str) -> float:
        return rate(lambda: encode(MINILM, file, WORK / "encoded.npy", *flags).output["seconds"])

    theirs = {
        f"ONNX Runtime, {name}, batches of {batch}, {workers} at once": rate(
            onnx_timer(name, batch, workers, texts)
        )
        for name, batch in ONNX_SETTINGS
        for workers in sorted({1, os.cpu_count() or 1})
    }
    rates = {"Tersely": ours(), "Tersely in floats": ours("--floats"), **theirs}
    best = max(theirs.values())
    bench.at_least("texts a second, against ONNX Runtime's", rates["Tersely"] / best, 0.8)
    body = ([name, round(rate), rate / best] for name, rate in rates.items())
    table("MiniLM on banking77", ["Engine", "Texts a second", "Against its best"], body)


def onnx_timer(name: str, batch: int, workers: int, texts: list[str]) -> Callable[[], float]:
    """Shares the cores between `workers` threads, and sorts the texts so that little is padding."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = (os.cpu_count() or 1) // workers
    session = onnxruntime.InferenceSession(hf_hub_download(ONNX, f"onnx/{name}"), options)

    def embed(part: list[str]) -> Vectors:
        encodings = tokenizer.encode_batch(part)
        ids = np.array([encoding.ids for encoding in encodings])
        mask = np.array([encoding.attention_mask for encoding in encodings])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        sums: Vectors = (session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
        return sums

    def embed_all() -> None:
        ordered = sorted(texts, key=lambda text: len(tokenizer.encode(text)))
        parts = [ordered[start : start + batch] for start in range(0, len(ordered), batch)]
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(embed, parts))

    return lambda: seconds(embed_all)
