import contextlib
import doctest
import pickle
import re
import subprocess
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tersely
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from tersely import Tersely

BASE = [
    "printer paper jam",
    "printer toner empty",
    "paper toner order",
    "reset login password",
    "login account locked",
    "account password expired",
]


@pytest.mark.parametrize("method", ["lapdmm", "dmm", "olapdmm", "bstc-p", "bstc-n", "stc"])
def test_python_and_the_command_agree(method, sample, sample_file, tmp_path):
    flags = ["--topics", "8", "--seed", "3", "--method", method, "--ignore", "Laptop"]
    subprocess.run(["tersely", "fit", sample_file, *flags, "--out", tmp_path], check=True)
    theirs = pd.read_csv(tmp_path / "assignments.csv").topic.fillna(-1).tolist()
    model = Tersely(8, seed=3, method=method, ignore=["Laptop"]).fit(sample.text)
    assert model.labels_.tolist() == theirs
    assert Tersely.load(tmp_path / "model.tersely").predict(sample.text).tolist() == theirs

    model.save(tmp_path / "ours")
    printed = subprocess.run(
        ["tersely", "predict", tmp_path / "ours", sample_file], capture_output=True, check=True
    )
    assert printed.stdout == (tmp_path / "assignments.csv").read_bytes()
    assert hasattr(model, "partial_fit") == hasattr(model, "predict_proba") == ("dmm" in method)
    assert model.transform(sample.text).shape == (400, len(model.topics_))


@pytest.mark.filterwarnings("ignore:rows without a topic")
def test_cleaning_is_set_and_told():
    texts = [f"<p>{text}</p>" for text in BASE] + ["N/A", "Walked out", "paper jam, printer!"]
    model = Tersely(2, non_answers=["walked out"]).fit(texts)
    assert model.assignments_.flag[5:].tolist() == [None, "non-answer", "non-answer", None]
    assert model.assign(["walked out"]).to_frame().flag.tolist() == ["non-answer"]
    assert [(step.step, step.rows) for step in model.cleaning_] == [("html", 6), ("non-answers", 2)]
    assert [(topic.size, topic.distinct) for topic in model.topics_] == [(4, 3), (3, 3)]

    assert [step.step for step in Tersely(2, clean=["html"]).fit(texts).cleaning_] == ["html"]
    assert Tersely(2, clean="none").fit(texts).cleaning_ == []
    with pytest.raises(ValueError, match="soap"):
        Tersely(2, clean=["soap"]).fit(texts)


def test_batches_from_two_threads_both_count():
    model = Tersely(2).fit(BASE)
    both_inside = threading.Barrier(2)

    def wait_for_the_other(*_):
        with contextlib.suppress(threading.BrokenBarrierError):
            both_inside.wait(timeout=0.5)

    model.set_params(progress=wait_for_the_other)
    batches = [["printer walrus"], ["login narwhal"]]
    threads = [threading.Thread(target=model.partial_fit, args=[rows]) for rows in batches]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert {"walrus", "narwhal"} <= set(model.vocabulary_)


def test_a_report_warns_of_odd_dates():
    with pytest.warns(UserWarning, match="placeholder date 1900-01-01"):
        Tersely(2).fit(BASE).report(BASE[:2], dates=["2025-04-03", "1900-01-01"])


HOLDERS = [
    list,
    iter,
    lambda cells: np.array(cells, dtype=object),
    lambda cells: pd.Series(cells, index=range(9, 1, -1)),
    lambda cells: pd.Series(cells, dtype="string"),
    lambda cells: pd.Series(cells, dtype="category"),
    lambda cells: pd.DataFrame({"text": cells}),
    pl.Series,
    lambda cells: pl.DataFrame({"text": cells}),
    pa.array,
    lambda cells: pa.chunked_array([cells[:3], cells[3:]]),
    lambda cells: pa.table({"text": cells}),
    lambda cells: [cell or float("nan") for cell in cells],
    lambda cells: [cell and cell.split() for cell in cells],
    lambda cells: pl.Series([cell and cell.split() for cell in cells]),
]


@pytest.mark.parametrize("hold", HOLDERS)
def test_missing_cells_are_empty_rows_in_place(hold):
    with pytest.warns(UserWarning, match="2 empty"):
        model = Tersely(2).fit(hold([None, *BASE[:3], None, *BASE[3:]]))
    first, second = Tersely(2).fit_predict(BASE)[[0, 3]]
    assert first != second
    assert model.labels_.tolist() == [-1, *[first] * 3, -1, *[second] * 3]
    assert model.assignments_.status.tolist() == ["empty", *["ok"] * 3] * 2


def test_statuses_and_probabilities():
    model = Tersely(2).fit(BASE)
    rows = ["paper jam", "", "zzqx vvkw", "login \ud83d"]
    assert model.assign(rows).status.tolist() == ["ok", "empty", "unknown", "ok"]
    shares = model.predict_proba(rows)
    assert np.allclose(shares.sum(axis=1), 1) and shares[0].argmax() == model.predict(rows)[0]
    assert model.predict([]).shape == (0,) and model.predict_proba([]).shape == (0, 2)


def test_counts_with_and_without_names(sample):
    counter = CountVectorizer(stop_words="english")
    counts = counter.fit_transform(sample.text)
    named = Tersely(8).fit(counts, vocabulary=counter.get_feature_names_out())
    assert any("printer" in topic.name for topic in named.topics_)
    assert named.predict(counts.tocsc()).tolist() == named.labels_.tolist()
    assert (
        make_pipeline(counter, Tersely(8)).fit(sample.text).score(sample.text, sample.theme) > 0.8
    )
    with pytest.raises(ValueError, match="vocabulary"):
        Tersely(2).fit(BASE).predict(counts)
    with pytest.raises(ValueError, match="TF-IDF"):
        Tersely(8).fit(TfidfVectorizer().fit_transform(sample.text))


def test_counts_keep_the_columns_of_the_last_fit():
    counter = CountVectorizer()
    counts, words = counter.fit_transform(BASE), counter.get_feature_names_out()
    with pytest.raises(ValueError, match="columns"):
        Tersely(2).fit(counts).predict(counts[:, 3:])
    model = Tersely(2).fit(counts, vocabulary=iter(words))
    labels = model.predict(counts).tolist()
    model.partial_fit(counts[:, ::-1], vocabulary=words[::-1])
    assert model.predict(counts[:, ::-1]).tolist() == labels


def test_a_frame_of_features_keeps_its_index():
    model = Tersely(2).set_output(transform="pandas")
    assert model.fit_transform(pd.Series(BASE, range(10, 16))).index.tolist() == [*range(10, 16)]


def test_blank_classes_are_not_scored():
    assert tersely.scores(["a", "b", "", " ", None], [0, 1, 0, 1, 0]).acc == 1


def test_a_search_hands_each_fold_its_embeddings():
    vectors, classes = np.tile(np.repeat(np.eye(2), 3, axis=0), (2, 1)), [0, 0, 0, 1, 1, 1] * 2
    search = GridSearchCV(Tersely(), {"topics": [1, 2]}, cv=2, error_score="raise")
    with config_context(enable_metadata_routing=True):
        assert search.fit(BASE * 2, classes, embeddings=vectors).best_score_ == pytest.approx(1)


@pytest.mark.parametrize("hold", [pd.Series, pl.Series, pa.array])
def test_embeddings_can_be_a_column_of_lists(hold):
    vectors = np.repeat(np.eye(2), 3, axis=0)
    labels = Tersely(2).fit_predict(BASE, embeddings=hold(vectors.tolist()))
    assert labels.tolist() == Tersely(2).fit_predict(BASE, embeddings=vectors).tolist()


def test_unclear_dates_ask_for_their_order():
    model, dates = Tersely(2).fit(BASE), ["03/04/2025", "05/04/2025"] * 3
    with pytest.raises(ValueError, match="date_order"):
        model.report(BASE, dates=dates)
    assert "2025-04-03" in model.report(BASE, dates=dates, date_order="dmy").html


def test_scikit_learn_tools(sample):
    assert clone(Tersely(3, ignore=["a"])).get_params()["ignore"] == ["a"]
    search = GridSearchCV(
        Tersely(), {"topics": np.array([2, 8])}, cv=2, n_jobs=2, error_score="raise"
    )
    assert search.fit(sample.text, sample.theme).best_params_ == {"topics": 8}
    pipeline = make_pipeline(Tersely(8).set_output(transform="pandas"), LogisticRegression())
    pipeline.fit(sample.text[:300], sample.theme[:300])
    assert pipeline.score(sample.text[300:], sample.theme[300:]) > 0.8


def test_edits_updates_and_pickles(sample):
    model = Tersely(8).partial_fit(sample.text).rename(2, "Mine").merge(0, 1)
    assert 1 not in model.labels_
    model.partial_fit([f"walrus tusk ice{n % 7} floe{n % 6}" for n in range(40)])
    copy = pickle.loads(pickle.dumps(model))
    assert copy.assignments_.to_pandas().shape == (40, 3)
    assert copy.topic_table().index.tolist() == [0, 2, 3, 4, 5, 6, 7, 8]
    assert copy.topic_table().loc[2, "name"] == "Mine"
    assert copy.predict(["walrus"]).tolist() == [8]


def test_embeddings_are_remembered():
    vectors = np.repeat(np.eye(2), 3, axis=0)
    model = Tersely(2).fit(BASE, embeddings=vectors)
    assert len(set(model.predict(["paper login"] * 2, embeddings=np.eye(2)))) == 2
    for wrong, message in [
        (None, "needs"),
        (vectors[:5], "5 embeddings for 6"),
        (vectors * np.nan, "not finite"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.predict(BASE, embeddings=wrong)


def test_the_report(sample, tmp_path):
    model = Tersely(8).fit(sample.text).rename(0, '"><img src=x>')
    report = model.report(sample.text, classes=sample.theme, dates=pd.to_datetime(sample.date))
    report.save(tmp_path / "page.html")
    assert "2026-06-28" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<img" not in report.html and report._repr_html_().count("<") == 2


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: Tersely(2).predict(BASE), NotFittedError, "fit"),
        (lambda: Tersely(2).fit("one text"), TypeError, "a cell for each row"),
        (lambda: Tersely(2).fit(["a text", 5]), TypeError, "row 2"),
        (lambda: Tersely(2).fit([[text] for text in BASE]), ValueError, "one whole text"),
        (lambda: Tersely(2).fit(pd.DataFrame({"a": BASE, "b": BASE})), ValueError, "2 columns"),
        (lambda: Tersely(2).fit([]), ValueError, "no rows"),
        (lambda: Tersely(-1).fit(BASE), ValueError, "topics"),
        (lambda: Tersely(2, rho=float("nan")).fit(BASE), ValueError, "rho"),
        (lambda: Tersely(2, method="lda").fit(BASE), ValueError, "lapdmm"),
        (lambda: Tersely(2, method="dmm", rho=0.1).fit(BASE), ValueError, "does not apply"),
        (lambda: Tersely(2, options={"colour": 1}).fit(BASE), ValueError, "colour"),
        (lambda: Tersely(2, ignore="word").fit(BASE), ValueError, "ignore"),
        (lambda: Tersely(2, max_memory=10).fit(BASE), MemoryError, "memory"),
        (lambda: Tersely(2).fit(BASE).rename(-1, "Mine"), ValueError, "no topic -1"),
        (lambda: Tersely.load("nowhere.tersely"), FileNotFoundError, "nowhere.tersely"),
        (lambda: Tersely.load(__file__), ValueError, "not a Tersely model"),
    ],
)
def test_ordinary_exceptions(call, kind, message):
    with pytest.raises(kind, match=message):
        call()


def test_the_documented_examples_run(tmp_path, monkeypatch):
    assert doctest.testmod(tersely) == (0, 2)
    root = Path(__file__).parents[3]
    (tmp_path / "examples").symlink_to(root / "examples")
    monkeypatch.chdir(tmp_path)
    for page in ["crates/python/README.md", "docs/python.md", "docs/bertopic.md"]:
        blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(encoding="utf-8"), re.S)
        assert blocks
        exec("\n".join(blocks), {})


def test_topics_have_their_groups(sample):
    for groups, count in [(3, 3), ("auto", 4)]:
        table = clone(Tersely(8, groups=groups)).fit(sample.text).topic_table()
        assert table.group.nunique() == table.group_name.nunique() == count
    with pytest.raises(ValueError, match="groups"):
        Tersely(groups="few").fit(BASE)
