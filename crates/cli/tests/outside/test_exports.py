"""The sample, saved as other programs save it, gives the same assignments."""

import csv
import datetime
import gzip
import io
import json

import openpyxl
import pandas as pd
import polars as pl
import pytest

ACCENTED = ["T9999", "2026-03-01", "printer", "Le café a coulé dans l’imprimante, déjà deux fois"]


def delimited(encoding="utf-8", above="", **dialect):
    def write(path, rows):
        text = io.StringIO()
        csv.writer(text, **dialect).writerows(rows)
        path.write_bytes((above + text.getvalue()).encode(encoding))

    return write


def frame(rows):
    return pd.DataFrame(rows[1:], columns=rows[0])


def records(rows):
    return frame(rows).to_dict("records")


def workbook(path, rows):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Tickets")
    for row in [["Tickets in the first quarter"], [], rows[0]]:
        sheet.append(row)
    for key, day, *rest in rows[1:]:
        sheet.append([key, datetime.date.fromisoformat(day), *rest])
    book.save(path)


WRITERS = {
    "semicolons.csv": delimited(delimiter=";"),
    "bars.txt": delimited(delimiter="|"),
    "tabs.tsv": delimited(delimiter="\t", lineterminator="\n"),
    "quoted.csv": delimited(quoting=csv.QUOTE_ALL),
    "old-mac.csv": delimited(lineterminator="\r"),
    "marked.csv": delimited("utf-8-sig"),
    "unicode.txt": delimited("utf-16", delimiter="\t"),
    "windows.csv": delimited("cp1252"),
    "declared.csv": delimited(above="sep=;\r\n", delimiter=";"),
    "titled.csv": delimited(above="Tickets, first quarter\r\n,,,\r\n"),
    "spaced.csv": lambda path, rows: delimited()(path, [*rows[:9], [], [""] * 4, *rows[9:], []]),
    "shouted.csv": lambda path, rows: delimited()(
        path, [[" ID", "Date", "Theme", "TEXT "], *rows[1:]]
    ),
    "list.json": lambda path, rows: path.write_text(json.dumps(records(rows), indent=1)),
    "wrapped.json": lambda path, rows: path.write_text(
        json.dumps({"count": 1, "tickets": records(rows)})
    ),
    "lines.jsonl": lambda path, rows: frame(rows).to_json(path, orient="records", lines=True),
    "zipped.csv.gz": lambda path, rows: path.write_bytes(
        gzip.compress(frame(rows).to_csv(index=False).encode())
    ),
    "pandas.xlsx": lambda path, rows: frame(rows).to_excel(path, index=False),
    "titled.xlsx": workbook,
    "pandas.ods": lambda path, rows: frame(rows).to_excel(path, index=False),
    "pandas.parquet": lambda path, rows: frame(rows).to_parquet(path),
    "polars.parquet": lambda path, rows: (
        pl.DataFrame(records(rows)).with_columns(pl.col("date").str.to_date()).write_parquet(path)
    ),
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("text", [[], ["--text", "text"]])
def test_same_assignments(name, text, sample, tersely, tmp_path):
    results = []
    for file, write in [("clean.csv", delimited()), (name, WRITERS[name])]:
        write(tmp_path / file, [*sample, ACCENTED])
        columns = [*text, "--id", "id", "--date", "date"] if text else []
        done = tersely("fit", file, *columns, "--topics", 8, "--out", "out")
        assert "without a date" not in done.stderr
        results.append((tmp_path / "out/assignments.csv").read_bytes())
    assert results[0] == results[1]


def test_several_sheets_are_asked_about(sample, tersely, tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        frame(sample[:50]).to_excel(book, sheet_name="May", index=False)
        frame(sample[:90]).to_excel(book, sheet_name="June", index=False)
    fit = ["fit", "two.xlsx", "--topics", 2, "--out", "out", "--json"]
    message = tersely(*fit, status=2).stderr
    assert "June" in message and "--sheet" in message
    assert json.loads(tersely(*fit, "--sheet", "June").stdout)["rows"] == 89


@pytest.mark.parametrize(
    "name", ["pandas.xlsx", "pandas.ods", "pandas.parquet", "list.json", "zipped.csv.gz"]
)
def test_half_a_file_is_an_error(name, sample, tersely, tmp_path):
    path = tmp_path / name
    WRITERS[name](path, sample)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert f"cannot read {name}" in tersely("fit", name, "--out", "out", status=1).stderr
