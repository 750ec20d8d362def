"""What the command writes, as other programs read it."""

import csv
import shutil
import subprocess

import pandas as pd
import pyarrow.json
import pyarrow.parquet
import pytest

IDS = ["12345678901234567890", "007", "=2+2", "-5"]
TEXTS = ["=1+1", "paper jam\nagain 😀", '<r>toner & "ink"</r>', " login failed "]


@pytest.fixture
def predict(tersely, sample, tmp_path):
    def run(name, texts=TEXTS, status=0):
        for file, rows in {
            "a.csv": sample,
            "b.csv": [("id", "text"), *zip(IDS, texts, strict=False)],
        }.items():
            with (tmp_path / file).open("w", encoding="utf-8", newline="") as out:
                csv.writer(out).writerows(rows)
        tersely("fit", "a.csv", "--topics", 8, "--out", "out")
        tersely("predict", "out", "b.csv", "--id", "id", "--raw-text", "--out", "raw.csv")
        return tersely("predict", "out", "b.csv", "--id", "id", "--out", name, status=status)

    return run


def values(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def read_csv(path):
    return pd.read_csv(path, dtype={"id": str})


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("x.XLSX", lambda path: pd.read_excel(path, dtype=object, engine="openpyxl")),
        ("x.parquet", pd.read_parquet),
        ("x.parquet", lambda path: pyarrow.parquet.read_table(path).to_pandas()),
        ("x.jsonl", lambda path: pd.read_json(path, lines=True, dtype=False, precise_float=True)),
        ("x.jsonl", lambda path: pyarrow.json.read_json(path).to_pandas()),
    ],
)
def test_values_come_back_equal(name, read, predict, tmp_path):
    predict(name)
    rows = values(read(tmp_path / name))
    assert [(row["id"], row["text"]) for row in rows] == list(zip(IDS, TEXTS, strict=True))
    assert rows == values(read_csv(tmp_path / "raw.csv"))


@pytest.mark.skipif(not shutil.which("soffice"), reason="it needs LibreOffice")
def test_libreoffice_reads_the_workbook(predict, tmp_path):
    predict("x.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    as_utf8 = "csv:Text - txt - csv (StarCalc):44,34,76"
    command = ["soffice", profile, "--headless", "--convert-to", as_utf8, "x.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert values(read_csv(tmp_path / "x.csv")) == values(read_csv(tmp_path / "raw.csv"))


def test_any_other_extension_is_csv(predict, tmp_path):
    predict("x.json")
    assert read_csv(tmp_path / "x.json").text[0] == "'=1+1"


def test_a_cell_too_long_for_excel_is_refused(predict, tmp_path):
    message = predict("x.xlsx", ["jam", "😀" * 16384], status=1).stderr
    assert '"text" of row 2' in message and ".parquet" in message
    assert not (tmp_path / "x.xlsx").exists()
