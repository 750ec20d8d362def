"""Spark, with two executor processes on loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyspark
import pytest
from pyspark.ml import Pipeline, PipelineModel
from pyspark.sql import SparkSession
from tersely import Tersely, scores
from tersely.spark import SparkTersely, SparkTerselyModel, _passes

pytestmark = pytest.mark.filterwarnings(
    "ignore:in the sample", "ignore:PySpark does not", "ignore:The copy keyword"
)


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    os.environ.update(
        # These JVMs live too briefly to gain from the optimising compiler.
        JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        SPARK_LOCAL_IP="127.0.0.1",
        PYSPARK_PYTHON=sys.executable,
        SPARK_HOME=str(Path(pyspark.__file__).parent),
        SPARK_SCALA_VERSION="2.13",
    )
    settings = {
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config(map=settings)
        .getOrCreate() as session
    ):
        yield session


def content(model):
    return model._fitted.to_bytes()


def estimator():
    return SparkTersely(topics=8, partitions=4, sampleSize=300, passes=2)


@pytest.fixture(scope="module")
def fitted(spark, sample):
    return Pipeline(stages=[estimator()]).fit(spark.createDataFrame(sample))


def test_a_pipeline_gives_an_ordinary_model(spark, fitted, sample, sample_file, tmp_path):
    fitted.write().save(str(tmp_path / "pipeline"))
    rows = (
        PipelineModel.load(str(tmp_path / "pipeline"))
        .transform(spark.createDataFrame(sample))
        .orderBy("id")
        .toPandas()
    )
    assert scores(rows.theme, rows.topic).nmi > 0.7

    local = fitted.stages[0].local()
    assert sorted(local.vocabulary_) == sorted(Tersely(8).fit(sample.text).vocabulary_)
    assert [topic.size for topic in local.topics_] == rows.topic.value_counts().tolist()
    local.save(tmp_path / "model")
    printed = subprocess.run(
        ["tersely", "topics", tmp_path / "model", "--json"], capture_output=True, check=True
    )
    assert {topic["name"] for topic in json.loads(printed.stdout)["topics"]} == set(rows.topic_name)


def test_the_flag_yields_its_name_to_the_input(spark, sample):
    model = SparkTerselyModel(Tersely(8).fit(sample.text))
    frame = spark.createDataFrame([("n/a", "mine")], "text string, topic_flag string")
    row = model.transform(frame).first()
    assert (row.topic_flag, row.tersely_topic_flag) == ("mine", "non-answer")


def test_every_row_gets_a_status(spark, sample):
    model = SparkTerselyModel(Tersely(8).fit(sample.text), inputCol="a.b", outputCol="kind")
    frame = spark.createDataFrame([("paper jam",), (None,), ("zzqx",)], "`a.b` string")
    rows = model.transform(frame).collect()
    assert [(row.kind is None, row.kind_status) for row in rows] == [
        (False, "ok"),
        (True, "empty"),
        (True, "unknown"),
    ]
    with pytest.raises(ValueError, match="no column 'text'"):
        estimator().fit(frame)
    with pytest.raises(ValueError, match="already; choose another outputCol"):
        estimator().setParams(topics="auto").setInputCol("a.b").setOutputCol("a.b").fit(frame)


def assert_transform_is_predict(spark, model, sample):
    rows = model.transform(spark.createDataFrame(sample)).orderBy("id").toPandas()
    local = model.local().assign(sample.text).to_frame().drop(columns="row")
    for name, cells in local.items():
        theirs = rows["topic" if name == "topic" else f"topic_{name}"]
        assert theirs.astype(object).fillna(-1).tolist() == cells.astype(object).fillna(-1).tolist()
    return rows


def test_known_rows_and_groups(spark, sample):
    rows = sample.assign(known=sample.theme.where(sample.index % 5 == 0, " "))
    model = SparkTersely(topics=8, groups=3, knownCol="known").fit(spark.createDataFrame(rows))
    labelled = assert_transform_is_predict(spark, model, sample)
    alone = Tersely(8, groups=3).fit(rows.text, known=rows.known).assignments_
    assert labelled.topic_name.tolist() == alone.name.tolist()
    assert labelled.topic_confidence.tolist() == pytest.approx(alone.confidence.tolist(), abs=1e-4)
    assert labelled.topic_group.nunique() == 3


def test_executors_need_no_encoder(spark, sample, static_model, tmp_path):
    folder = shutil.copytree(static_model, tmp_path / "encoder")
    model = estimator().setParams(encoder=str(folder)).fit(spark.createDataFrame(sample))
    shutil.rmtree(folder)
    assert scores(sample.theme, assert_transform_is_predict(spark, model, sample).topic).nmi > 0.6


def test_trends_and_segments_equal_those_of_one_machine(spark, shops):
    pasted = pd.DataFrame([["2026-06-10", None, 1, "My wifi keeps dropping"]] * 90)
    rows = pd.concat([shops, pasted.set_axis(shops.columns, axis=1)], ignore_index=True)
    local = Tersely(8).fit(shops.text)
    model, frame = SparkTerselyModel(local), spark.createDataFrame(rows)
    trends = model.trends(frame, "date")
    pd.testing.assert_frame_equal(trends, local.trends(rows.text, rows.date))
    pd.testing.assert_frame_equal(
        model.segments(frame, "shop"), local.segments(rows.text, rows.shop)
    )
    assert trends.trend[trends.name.str.contains("wifi")].isna().all() and trends.trend.any()
    with pytest.raises(ValueError, match="dateCol"):
        model.trends(frame, "shop")


def test_the_documented_example_runs(spark, sample_file, tmp_path, monkeypatch):
    page = (sample_file.parents[2] / "docs/spark.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(
        page.split("```python")[1]
        .split("```")[0]
        .replace("examples/data/support.csv", str(sample_file)),
        {},
    )
    assert len(Tersely.load("model.tersely").topics_) == 8


def test_a_lost_executor_and_sorted_input_give_the_same_model(spark, fitted, sample, monkeypatch):
    one_pass, killed = _passes.one_pass, []

    def parent(pid):
        return int(Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[1])

    def pass_then_kill(parts, model):
        model = one_pass(parts, model)
        if not killed:
            # A task runs in a worker, forked by a daemon that the executor started.
            killed.append(parts.map(lambda _: parent(os.getppid())).first())
            assert (
                b"CoarseGrainedExecutorBackend" in Path(f"/proc/{killed[0]}/cmdline").read_bytes()
            )
            os.kill(killed[0], signal.SIGKILL)
        return model

    monkeypatch.setattr(_passes, "one_pass", pass_then_kill)
    model = estimator().fit(spark.createDataFrame(sample.sort_values("theme")).coalesce(1))
    assert killed and content(model) == content(fitted.stages[0])
