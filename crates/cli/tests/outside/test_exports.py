"""The sample, saved as other programs save it, gives the same assignments."""

import csv
import datetime
import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import polars as pl
import pytest

ACCENTED = ["T9999", "2026-03-01", "printer", 'Le "café" a coulé dans l’imprimante, déjà deux fois']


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


def in_parts(write, suffix):
    def write_parts(path, rows):
        path.mkdir()
        (path / "_SUCCESS").touch()
        for part in range(12):
            body = rows[1 + 35 * part : 36 + 35 * part]
            write(
                frame([rows[0], *body]).iloc[:, :: 1 - 2 * (part % 2)],
                path / f"part-{part}{suffix}",
            )

    return write_parts


def archive(path, rows):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as out:
        out.writestr(
            "../b.jsonl", frame([rows[0], *rows[200:]]).to_json(orient="records", lines=True)
        )
        out.writestr("../a.csv", frame(rows[:200]).to_csv(index=False))
        out.writestr("__MACOSX/._a.csv", "\0" * 200)


def qualtrics(path, rows):
    labels = ["Response ID", "Recorded Date", "Which product?", "What went wrong?"]
    ids = [json.dumps({"ImportId": f"QID{n}"}, separators=",:") for n in range(4)]
    delimited()(path, [rows[0], labels, ids, *rows[1:]])


def hidden_first(path, rows):
    with pd.ExcelWriter(path) as book:
        frame(rows[:3]).to_excel(book, sheet_name="Old", index=False)
        frame(rows).to_excel(book, sheet_name="Data", index=False)
        book.sheets["Old"].sheet_state = "hidden"
        book.sheets["Data"]["XFD2"] = "stray"
        book.book.active = 1


def as_json(**options):
    return lambda path, rows: frame(rows).to_json(path, **options)


WRITERS = {
    "spark": in_parts(lambda part, path: part.to_parquet(path), ".snappy.parquet"),
    "months": in_parts(lambda part, path: part.to_csv(path, index=False), ".csv.gz"),
    "export.zip": archive,
    "qualtrics.csv": qualtrics,
    "escaped.csv": delimited(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "hidden.xlsx": hidden_first,
    "columns.json": as_json(),
    "split.json": as_json(orient="split"),
    "index.json": as_json(orient="index"),
    "table.json": as_json(orient="table"),
    "nan.json": lambda path, rows: path.write_text(
        json.dumps([{**record, "score": float("nan")} for record in records(rows)])
    ),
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
    "name",
    ["pandas.xlsx", "pandas.ods", "pandas.parquet", "list.json", "zipped.csv.gz", "export.zip"],
)
def test_half_a_file_is_an_error(name, sample, tersely, tmp_path):
    path = tmp_path / name
    WRITERS[name](path, sample)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert f"cannot read {name}" in tersely("fit", name, "--out", "out", status=1).stderr


def test_each_spelling_of_the_dates_gives_the_same_periods(sample, tersely, tmp_path):
    polish = ["stycznia", "lutego", "marca", "kwietnia", "maja", "czerwca", "lipca", "sierpnia"]
    pages = set()
    for spelling in [
        "%F",
        "%d/%m/%Y",
        "%m/%d/%y %I:%M %p",
        "%A, %B %d, %Y",
        "%G-W%V-%u",
        "%d {} %Y",
    ]:
        days = [datetime.date.fromisoformat(row[1]) for row in sample[1:]]
        cells = [day.strftime(spelling).format(polish[day.month - 1]) for day in days]
        frame(sample).assign(date=cells).to_csv(tmp_path / "a.csv", index=False)
        tersely("fit", "a.csv", "--date", "date", "--topics", 8, "--out", "out")
        pages.add((tmp_path / "out/report.html").read_text())
    assert len(pages) == 1 and '"starts"' in pages.pop()
