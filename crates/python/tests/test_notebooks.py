"""What a notebook uses: frames, a closer look at topics, one's own encoder, and plots."""

import io
import pickle
import shutil
import zlib

import nbclient
import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure
from sklearn.base import clone
from tersely import Tersely, plots, scores


@pytest.fixture
def model(shops):
    return Tersely(8, groups=3).fit(shops.text)


@pytest.mark.parametrize(
    "index", [np.random.default_rng(0).permutation(402), [7] * 402, [f"r{n}" for n in range(402)]]
)
def test_a_frame_keeps_the_index_of_its_input(model, shops, index):
    texts = pd.Series([*shops.text, None, "zzqx"], index=index)
    frame = model.assign(texts).to_frame()
    assert frame.index.equals(texts.index)
    assert frame.topic.fillna(-1).tolist() == [*model.labels_, -1, -1]
    assert frame.iloc[-1][["topic", "name", "group", "match"]].isna().all()
    assert model.assign(texts).to_pandas().index.equals(pd.RangeIndex(402))


def test_polars_gives_polars(model, shops):
    rows = pl.from_pandas(shops)
    frame = model.assign(pl.Series(["paper jam", None])).to_frame()
    assert frame["topic"].to_list() == [model.predict(["paper jam"])[0], None]
    assert frame["match"].null_count() == 1 and frame.schema["flag"] == pl.String
    assert model.trends(rows["text"], rows["date"].str.to_date())["rows"].sum() == 400
    assert set(model.segments(rows["text"], rows["shop", "rating"])["column"]) == {"shop", "rating"}


def test_only_sparse_methods_have_a_mix(shops):
    sparse = Tersely(8, method="bstc-p").fit(shops.text)
    assert sparse.assignments_.to_frame()["mix"][0].startswith(f"{sparse.labels_[0]}=")
    assert sparse.nearest_topics("printer toner").index[0] == sparse.predict(["printer toner"])[0]


@pytest.mark.parametrize("blank", ["", " ", None, np.nan, pd.NA, -1])
def test_blanks_are_unknown_and_y_is_ignored(sample, blank):
    known = [theme if row < 40 else blank for row, theme in enumerate(sample.theme)]
    model = Tersely(8).fit(sample.text, sample.id, known=known)
    assert {topic.name for topic in model.topics_} == set(sample.theme)
    assert scores(sample.theme, model.labels_).acc > 0.85 and len(model.worth_labelling_) == 8


def test_a_lesson_takes_ids_and_says_what_moved(model, shops):
    before, other = model.labels_, (model.labels_[0] + 1) % 8
    model.teach(shops.text, [float(other), *[np.nan] * 399])
    assert model.labels_[0] == other and model.moved_ == (before != model.labels_)[1:].sum()


def test_a_closer_look(model, shops):
    printer = model.nearest_topics("my toner is empty").index[0]
    words = model.topic_words(printer, count=3)
    assert words.word.tolist() == model.topic_table().words[printer][:3]
    assert words.weight.is_monotonic_decreasing and 0.05 < words.weight.sum() < 1
    assert model.nearest_topics("zzqx").empty

    examples = model.topic_examples(printer)
    assert examples.text.tolist() == shops.text[examples.position].tolist() and len(examples) > 2
    assert set(model.labels_[examples.position]) == {printer}
    assert model.topic_examples(printer, shops.text).equals(examples)

    groups = {id: {id} for id in range(8)}
    for step in model.topic_tree().query("groups >= 3").itertuples():
        groups[step.kept] |= groups.pop(step.joined)
    cut = model.cut(3).groupby("group_name").groups
    assert sorted(map(sorted, groups.values())) == sorted(map(list, cut.values()))
    for count in [2, 5]:
        cut = model.cut(count)
        assert cut.group_name.nunique() == count
        assert model.apply(cut).topic_table().group_name.equals(cut.group_name)


def test_flags_follow_a_drop_and_a_new_share(model, shops):
    model.drop(2).split(3, shops.text).drop(2, undo=True).set_off_topic(0.3)
    flags = model.assignments_.flag.tolist()
    assert flags == model.assign(shops.text).flag.tolist() and 0 < flags.count("off-topic") < 20


def test_a_split_says_which_rows_it_lacks(model, shops):
    lacking = (model.labels_[100:] == 0).sum()
    with pytest.warns(match=f"X lacks {lacking} rows of topic 0"):
        model.split(0, shops.text[:100])


def test_what_a_fit_cannot_use_gets_a_warning(model, shops):
    with pytest.warns(match="known names the topic of no row"):
        plain = Tersely(8, groups=3).fit(shops.text, known=["-1", None] * 200)
    assert plain.labels_.tolist() == model.labels_.tolist()
    with pytest.warns(match="pass vectors as embeddings="):
        Tersely(8).fit(shops.text, np.ones((400, 3)))


def test_a_loaded_model_names_by_the_examples_of_given_rows(model, shops, tmp_path):
    model.save(tmp_path / "model")
    loaded = Tersely.load(tmp_path / "model")
    loaded.name_with(lambda request: request.examples[0], shops.text)
    assert loaded.topics_[0].name == model.topic_examples(0).text[0]


def test_a_function_names_what_you_have_not(model):
    requests = []
    model.rename(0, "Mine").name_with(lambda it: requests.append(it) or f"{it.kind} {it.id}")
    assert model.topic_table().name.tolist() == ["Mine", *(f"topic {id}" for id in range(1, 8))]
    assert set(model.assignments_.group_name) == {"group 0", "group 1", "group 2"}
    assert all(request.examples and request.keywords for request in requests)
    in_groups = [name for request in requests[-3:] for name in request.topics]
    assert sorted(in_groups) == sorted(model.topic_table().name)
    with pytest.raises(ZeroDivisionError):
        model.name_with(lambda request: 1 / 0)


def test_classes_with_their_index_in_another_order_go_by_position(model, shops):
    classes = pd.Series(model.labels_, index=shops.index[::-1])
    with pytest.warns(UserWarning, match="y has the index of X in another order"):
        assert model.score(shops.text, classes) == pytest.approx(1)
    with pytest.warns(UserWarning, match="classes has the index of X in another order"):
        assert model.report(shops.text, classes=classes).html
    with pytest.warns(UserWarning, match="dates has the index of X in another order"):
        assert model.report(shops.text, dates=shops.date[::-1]).html


def test_an_edited_table_comes_back(model):
    table = model.topic_table()
    table.loc[[1, 2], "name"] = "Both"
    table.loc[3, "group_name"] = "Apart"
    after = model.apply(table).apply({0: "First"}).topic_table()
    assert (after.name[0], after.name[1], after.group_name[3]) == ("First", "Both", "Apart")
    assert 2 not in after.index and 2 not in model.labels_


class Hashing:
    def __init__(self):
        self.read = []

    def encode(self, texts):
        self.read += texts
        vectors = np.zeros((len(texts), 64))
        for row, text in enumerate(texts):
            for word in text.lower().split():
                vectors[row, zlib.crc32(word.encode()) % 64] += 1
        return vectors


def test_an_object_encodes_the_cleaned_texts(sample, tmp_path):
    texts, encoder = "<b>" + sample.text + "</b>", Hashing()
    model = Tersely(8, encoder=encoder).fit(texts)
    assert len(encoder.read) == 401 and not any("<b>" in text for text in encoder.read[1:])
    labels = model.labels_.tolist()
    assert labels != Tersely(8).fit_predict(texts).tolist()
    assert pickle.loads(pickle.dumps(model)).predict(texts).tolist() == labels
    assert clone(model).fit_predict(texts).tolist() == labels
    assert len(model.split(0, texts).teach(texts[:2], ["New", None]).partial_fit(texts).topics_) > 9

    model.save(tmp_path / "model")
    with pytest.raises(ValueError, match="Hashing"):
        Tersely.load(tmp_path / "model").predict(texts)
    loaded = Tersely.load(tmp_path / "model").load_encoder(encoder)
    assert loaded.predict(texts).tolist() == model.predict(texts).tolist()

    Tersely(8, encoder=encoder, encode="sample").fit(texts).save(tmp_path / "stored")
    assert Tersely.load(tmp_path / "stored").predict(["paper jam"])[0] >= 0


class Short:
    def encode(self, texts):
        return [[1.0, 0.0]]


WRONG = {
    "known has 2 cells": lambda model, X: clone(model).fit(X, known=["a", "b"]),
    "known must have a cell": lambda model, X: model.teach(X, "theme"),
    "known: row 1": lambda model, X: model.teach(X, [["a"]] * 400),
    "known has the index of X": lambda model, X: model.teach(X, X[::-1]),
    "encoder must be": lambda model, X: Tersely(encoder=5).fit(X),
    "encoder.encode gave 1 rows": lambda model, X: Tersely(encoder=Short()).fit(X),
    "embeddings must be a matrix": lambda model, X: model.predict(X, embeddings=[["a"]] * 400),
    "dates has 1 cells": lambda model, X: model.trends(X, ["2026-01-01"]),
    "dates: most cells": lambda model, X: model.trends(X, X),
    "segments has 1 cells": lambda model, X: model.segments(X, {"shop": ["a"]}),
    "mean must hold numbers": lambda model, X: model.means(X, X),
    "topic must be a whole": lambda model, X: model.drop("3"),
    "no topic 99": lambda model, X: model.topic_words(99),
    "name must be a string": lambda model, X: model.rename(0, 5),
    "into is 1": lambda model, X: model.split(0, X, into=1),
    "group must be a whole": lambda model, X: model.move(0, None),
    "groups is 0": lambda model, X: model.cut(0),
    "table needs the column": lambda model, X: model.apply(pd.DataFrame({"name": ["a"]})),
    "table: the name of topic 0": lambda model, X: model.apply({0: None}),
    "query must be a string": lambda model, X: model.nearest_topics(["a"]),
    "what name gives": lambda model, X: model.name_with(lambda request: None),
    "share must hold numbers": lambda model, X: model.set_off_topic("few"),
    "dates has the index": lambda model, X: model.trends(X, X[::-1]),
    "table: name must hold single": lambda model, X: model.apply({0: ["a", "b"]}),
    "table: group is -1": lambda model, X: model.apply({"topic": [0], "group": [-1]}),
    "clean cannot be": lambda model, X: Tersely(clean=object()).fit(X),
    "path must be": lambda model, X: model.save(5),
    "model must be a Tersely": lambda model, X: plots.sizes(X),
    "trends must be a table": lambda model, X: plots.over_time(model),
}


def test_a_wrong_argument_is_named_and_changes_nothing(model, shops):
    before = pickle.dumps(model)
    for message, call in WRONG.items():
        with pytest.raises((TypeError, ValueError), match=message):
            call(model, shops.text)
    assert pickle.dumps(model) == before


def test_plots_show_the_tables_with_names_as_text(model, shops):
    name = r"$\frac{5$ or _"
    model.rename(0, name).move(0, name)
    trends, segments = model.trends(shops.text, shops.date), model.segments(shops.text, shops.shop)
    sizes, words = plots.sizes(model), plots.words(model, 0)
    time, shop = plots.over_time(trends, topics=[0]), plots.by_segment(segments)
    alone = plots.topic_map(Tersely(1).fit(shops.text))
    for figure in [sizes, words, time, shop, plots.topic_map(model), alone]:
        assert isinstance(figure, Figure)
        figure.savefig(io.BytesIO())
    assert sum(bar.get_width() for bar in sizes.axes[0].patches) == 400
    assert [bar.get_width() for bar in words.axes[0].patches] == list(model.topic_words(0).weight)
    assert [bar.get_height() for bar in time.axes[0].patches] == list(trends.share[:6])
    marked = [text for text in shop.axes[0].texts if text.get_text()[0] in "▲▼"]
    assert len(marked) == segments.significant.sum() > 0


def test_the_example_notebook_runs(sample_file, tmp_path):
    shutil.copytree(sample_file.parent, tmp_path / "data")
    notebook = nbformat.read(sample_file.parents[1] / "tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 5
