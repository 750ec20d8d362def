"""Python beside the command, and beside the pickles of the last release."""

import pickle
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from tersely import Tersely

TEXT = {"name": str, "flag": str, "group_name": str, "also": str}


def command(*args):
    subprocess.run(["tersely", *map(str, args)], check=True, capture_output=True)


def assert_same(ours, file, leave=()):
    theirs = pd.read_csv(file, dtype=TEXT).drop(columns=["text", *leave])
    assert [name for name in ours.columns if name not in leave] == list(theirs.columns)
    for name, cells in theirs.items():
        if name in TEXT or name == "status":
            assert ours[name].fillna("").tolist() == cells.fillna("").tolist(), name
        else:
            own = ours[name].astype(float).tolist()
            assert own == pytest.approx(cells.tolist(), abs=6e-5, nan_ok=True), name


@pytest.mark.parametrize("way", ["words", "known", "all", "sample"])
def test_both_agree_after_each_edit(way, sample, static_model, tmp_path):
    rows = sample.assign(known=sample.theme.where(sample.index % 5 == 0), fix=None)
    rows.loc[[1, 2], "fix"] = "Taught"
    file, out = tmp_path / "rows.csv", tmp_path / "out"
    rows.to_csv(file, index=False)
    settings = {"topics": 9, "groups": 3, "seed": 5}
    if way in ("all", "sample"):
        settings |= {"encoder": static_model, "encode": way}
    flags = [part for name, value in settings.items() for part in (f"--{name}", value)]
    flags += ["--known", "known"] * (way == "known")
    command("fit", file, "--text", "text", *flags, "--out", out)
    model = Tersely(**settings).fit(rows.text, known=rows.known if way == "known" else None)

    def check(stale=()):
        table = out / "assignments.csv"
        assert_same(model.assign(rows.text).to_frame(), table)
        assert_same(model.assignments_.to_frame(), table, stale)
        assert_same(Tersely.load(out / "model.tersely").assign(rows.text).to_frame(), table)

    check()
    edited = pd.DataFrame({"topic": [3, 4], "name": ["Three", "Four"], "group_name": "Both"})
    edited.to_csv(tmp_path / "edited.csv", index=False)
    edits = [
        (["rename", 0, "Mine"], lambda: model.rename(0, "Mine")),
        (["move", 1, "Apart"], lambda: model.move(1, "Apart")),
        (["move", 2, 0], lambda: model.move(2, 0)),
        (["apply", tmp_path / "edited.csv"], lambda: model.apply(edited)),
        (["drop", 5], lambda: model.drop(5)),
        (["drop", 5, "--undo"], lambda: model.drop(5, undo=True)),
        (["split", 2, "--into", 3], lambda: model.split(2, rows.text, into=3)),
    ]
    for words, edit in edits:
        command("topics", out, *words)
        edit()
        check(stale=["also"] if "--undo" in words else [])
    command("topics", out, "merge", 6, 7)
    model.merge(6, 7)
    check(stale=["confidence", "flag", "also"])
    command("teach", out, file, "--known", "fix")
    model.teach(rows.text, rows.fix)
    check()

    model.save(tmp_path / "ours")
    command("predict", tmp_path / "ours", file, "--text", "text", "--out", tmp_path / "back.csv")
    assert (tmp_path / "back.csv").read_bytes() == (out / "assignments.csv").read_bytes()


def test_the_reports_tables_are_the_commands(shops, sample_file, tmp_path):
    flags = ["--date", "date", "--segment", "shop", "--mean", "rating", "--out", tmp_path]
    command("fit", sample_file.with_name("shops.csv"), *flags)
    model, topics = Tersely().fit(shops.text), pd.read_csv(tmp_path / "topics.csv")
    trends = model.trends(shops.text, pd.to_datetime(shops.date))
    tables = [
        (trends, pd.read_csv(tmp_path / "trends.csv")),
        (model.segments(shops.text, shops.shop), pd.read_csv(tmp_path / "segments.csv")),
        (model.means(shops.text, shops.rating), topics[["topic", "size", "mean", "low", "high"]]),
    ]
    for ours, theirs in tables:
        pd.testing.assert_frame_equal(ours[theirs.columns], theirs, check_dtype=False, atol=6e-4)
    assert trends.groupby("topic").trend.first().fillna("").tolist() == list(
        topics.trend.fillna("")
    )
    assert set(topics.trend.dropna()) == {"rising", "falling"}

    report = model.report(
        shops.text, segments=shops[["shop", "rating"]], no_texts=True, compare=True
    )
    assert "where shop is “Bristol”" in " ".join(report.findings)
    assert shops.text[0] not in report.html and "in the fit" in " ".join(report.findings)


def test_a_pickle_of_the_last_release_loads(sample):
    """It is `Tersely(8).fit(sample.text).rename(2, "Mine")`, and a `Report`."""
    model, report = pickle.loads((Path(__file__).parent / "0.1.0.pickle").read_bytes())
    assert model.predict(sample.text).tolist() == model.labels_.tolist()
    assert model.get_params()["encoder"] is None and "Report" in repr(report)
    assert list(model.assignments_.to_frame()) == ["row", "topic", "confidence", "status"]
    model.merge(2, 3).drop(0)
    assert set(model.assignments_.to_frame().name[model.labels_ == 2]) == {"Mine"}
    assert len(model.topic_examples(2, sample.text)) > 0 and len(model.topic_tree()) == 6
    assert len(model.teach(sample.text, ["New", *[None] * 399]).topics_) == 8
