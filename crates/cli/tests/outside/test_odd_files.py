"""Workbooks, archives and Parquet files with traps in them, under a cap on memory."""

import csv
import datetime
import io
import struct
import subprocess
import zipfile
import zoneinfo

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture
def fit(tmp_path):
    def run(name, *flags, status=0):
        capped = ["sh", "-c", 'ulimit -v 1000000; exec "$@"', "sh", "tersely", "--threads", "2"]
        command = [*capped, "fit", name, "--out", "out", *flags]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        if status:
            return done.stderr
        with (tmp_path / "out/assignments.csv").open(encoding="utf-8", newline="") as lines:
            return list(csv.DictReader(lines)), done.stderr

    return run


def save_cells(path, cells):
    book = openpyxl.Workbook()
    for place, value in {"A1": "text", "A2": "parcel late", **cells}.items():
        book.active[place] = value
    book.save(path)


@pytest.mark.parametrize(
    ("cells", "texts", "warning"),
    [
        ({"A3": "#N/A", "A4": "#DIV/0!", "A5": "#REF!"}, ["", "", ""], "blank: 3, from row 3"),
        ({"B1": "note", "A3": "#N/A", "B3": "#N/A"}, [""], "blank: 2, from row 3"),
        ({"A1048576": "stray"}, ["stray"], "skipped: 1048573, from row 3"),
        ({"XFD2": "stray"}, [], "left out: 1, from row 2"),
    ],
)
def test_odd_cells(cells, texts, warning, fit, tmp_path):
    save_cells(tmp_path / "a.xlsx", cells)
    rows, warnings = fit("a.xlsx")
    assert [row["text"] for row in rows] == ["parcel late", *texts]
    assert warning in warnings


def test_a_far_column_is_kept(fit, tmp_path):
    cells = {f"{column}{row}": "parcel late" for row in range(2, 40002) for column in ("A", "XFD")}
    save_cells(tmp_path / "a.xlsx", {"XFD1": "note", **cells})
    rows, _ = fit("a.xlsx", "--keep-columns")
    assert [row["note"] for row in rows] == ["parcel late"] * 40000


def test_a_hidden_sheet_must_be_named(fit, tmp_path):
    book = openpyxl.Workbook()
    for name, cells in {"Old": ["text", "old draft"], "Data": ["comment", "parcel late"]}.items():
        sheet = book.create_sheet(name)
        sheet["A1"], sheet["A2"] = cells
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert fit("a.xlsx")[0][0]["text"] == "parcel late"
    assert fit("a.xlsx", "--sheet", "Old")[0][0]["text"] == "old draft"
    assert '["comment"]' in fit("a.xlsx", "--text", "text", status=2)


@pytest.mark.parametrize(
    ("rows", "columns", "refusal"),
    [(3, 1, None), (10**6, 90, "would fill the memory"), (2 * 10**9, 1, "1,048,576 rows")],
)
def test_repeats_in_ods(rows, columns, refusal, fit, tmp_path):
    saved = io.BytesIO()
    pd.DataFrame({"text": ["parcel late"]}).to_excel(saved, index=False, engine="odf")
    with zipfile.ZipFile(saved) as plain, zipfile.ZipFile(tmp_path / "a.ods", "w") as out:
        for name in plain.namelist():
            content = plain.read(name).decode()
            if name == "content.xml":
                above, _, last = content.rpartition("<table:table-row><table:table-cell")
                content = (
                    f'{above}<table:table-row table:number-rows-repeated="{rows}">'
                    f'<table:table-cell table:number-columns-repeated="{columns}"{last}'
                )
            out.writestr(name, content)
    if refusal:
        assert refusal in fit("a.ods", status=1)
    else:
        assert len(fit("a.ods")[0]) == rows


def test_millions_of_shared_texts_are_refused(fit, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as out:
        out.writestr("xl/workbook.xml", "")
        out.writestr("xl/sharedStrings.xml", "<si/>" * 5_000_000)
    assert "millions of texts" in fit("a.xlsx", status=1)


def test_an_archive_is_held_to_its_sizes(fit, tmp_path):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as out:
        out.writestr("a.csv", "text\n" + "parcel late\n" * 1000)
        # Only the directory is written after this.
        out.getinfo("a.csv").file_size = 100 * 10**9
    assert "200 times its size" in fit("a.zip", status=1)

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as out:
        out.writestr("a.csv", "text\n" + "parcel late\n" * 1000)
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 12005), struct.pack("<I", 17)))
    assert "in a.csv" in fit("a.zip", status=1)


def test_a_name_in_an_archive_is_no_path(fit, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as out:
        out.writestr(f"{tmp_path}/planted.csv", "text\nparcel late\n")
    assert len(fit("a.zip")[0]) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.zip", "out"]


@pytest.mark.parametrize(
    "write", [pq.write_table, lambda table, path: pl.from_arrow(table).write_parquet(path)]
)
def test_parquet_structs_times_and_zones(write, fit, tmp_path):
    local = datetime.datetime(2025, 4, 3, 8, 30, tzinfo=zoneinfo.ZoneInfo("Asia/Tokyo"))
    message = pa.struct({"body": pa.string(), "sent": pa.timestamp("us", "Asia/Tokyo")})
    columns = {
        "message": pa.array([{"body": "parcel late", "sent": local}, None], message),
        "day": pa.array([datetime.date(1999, 4, 3)] * 2).cast(pa.timestamp("ns")),
        "time": pa.array([datetime.time(9, 30)] * 2, pa.time64("ns")),
    }
    write(pa.table(columns), tmp_path / "a.parquet")
    rows, _ = fit("a.parquet", "--text", "message.body", "--date", "message.sent", "--keep-columns")
    assert [row["text"] for row in rows] == ["parcel late", ""]
    assert rows[0]["message.sent"] == "2025-04-03 08:30:00.000000 +09:00"
    assert (rows[1]["day"][:19], rows[1]["time"][:8]) == ("1999-04-03 00:00:00", "09:30:00")
    assert '"first":"2025-04-03"' in (tmp_path / "out/report.html").read_text()


def test_the_limit_of_an_outer_cgroup_counts(tmp_path):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("it needs a mount namespace")
    # Plain files stand in for the cgroups, and only this process sees them.
    for folder, limit in {"": "max", "job": 16 << 20, "job/step": "max"}.items():
        group = tmp_path / "groups" / folder
        group.mkdir(parents=True)
        for name, value in {"max": limit, "current": 0, "stat": "anon 0"}.items():
            (group / f"memory.{name}").write_text(f"{value}\n")
    (tmp_path / "cgroup").write_text("0::/job/step\n")
    (tmp_path / "mountinfo").write_text(f"1 1 0:1 / {tmp_path}/groups rw - cgroup2 none rw\n")
    (tmp_path / "a.txt").write_text("".join(f"word{row} late\n" for row in range(5000)))
    script = (
        "for name in cgroup mountinfo; do mount --bind $name /proc/$$/$name; done;"
        "exec tersely fit a.txt --topics 2000 --out out"
    )
    command = ["unshare", "-rm", "sh", "-c", script]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "16.0 MiB is allowed" in done.stderr
