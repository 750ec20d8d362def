"""The report as a workbook."""

import csv
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest

FLAGS = ["--date", "date", "--segment", "shop", "--mean", "rating"]


@pytest.fixture
def folder(tersely, shops, tmp_path):
    tersely("fit", shops, *FLAGS, "--topics", 8, "--groups", 3, "--workbook", "--out", "out")
    return tmp_path / "out"


def sheets(path):
    return pd.read_excel(path, sheet_name=None, engine="openpyxl")


def summary(path):
    return "\n".join(str(cell.value) for cell in openpyxl.load_workbook(path)["Summary"]["A"])


def test_every_figure_equals_the_tables(folder):
    book = sheets(folder / "report.xlsx")
    assert list(book) == ["Summary", "Topics", "Trends", "Segments", "Assignments"]
    for name in ["Trends", "Segments", "Assignments"]:
        table = pd.read_csv(folder / f"{name.lower()}.csv").drop(columns="also", errors="ignore")
        pd.testing.assert_frame_equal(book[name][table.columns], table, check_dtype=False)
    topics = pd.read_csv(folder / "topics.csv").set_index("topic")
    shared = ["name", "size", "group", "group_name", "trend", "mean", "low", "high", "keywords"]
    ours = book["Topics"].set_index("topic").sort_index()
    pd.testing.assert_frame_equal(ours[shared], topics[shared], check_dtype=False)
    assert list(ours.share) == pytest.approx(list(topics["size"] / topics["size"].sum()), abs=6e-5)


def test_it_has_frozen_headers_filters_and_a_chart(folder):
    first, *others = openpyxl.load_workbook(folder / "report.xlsx")
    assert len(first._charts) == 1 and "rose to" in summary(folder / "report.xlsx")
    for sheet in others:
        assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)


def edit_and_hand_back(tersely, folder, saved):
    book = openpyxl.load_workbook(folder / "report.xlsx")
    book["Topics"]["B2"] = "Renamed"
    book["Assignments"]["C2"] = "Taught"
    book.save(folder.parent / "mine.xlsx")
    tersely("topics", "out", "apply", saved())
    tersely("teach", "out", saved(), "--known", "name")
    book = sheets(folder / "report.xlsx")
    assert {"Renamed", "Taught"} < set(book["Topics"].name)
    assert book["Assignments"].name[0] == "Taught"


def test_apply_and_teach_take_it_back(tersely, folder):
    edit_and_hand_back(tersely, folder, lambda: "mine.xlsx")


@pytest.mark.skipif(not shutil.which("soffice"), reason="it needs LibreOffice")
def test_they_take_it_back_from_libreoffice(tersely, folder, tmp_path):
    def saved():
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved"]
        subprocess.run([*command, "mine.xlsx"], cwd=tmp_path, check=True, capture_output=True)
        return "saved/mine.xlsx"

    edit_and_hand_back(tersely, folder, saved)


def test_new_rows_stand_beside_the_fit(tersely, folder, tmp_path):
    (tmp_path / "new.txt").write_text("=printer toner " + "x" * 40_000 + "\nprinter paper jam\n")
    tersely("predict", "out", "new.txt", "--report", "new.XLSX")
    book = sheets(tmp_path / "new.XLSX")
    top = book["Topics"].iloc[0]
    fitted = pd.read_csv(folder / "topics.csv").set_index("topic")["size"]
    assert (top["size"], top.share) == (2, 1)
    assert top.fit_share == pytest.approx(fitted[top.topic] / fitted.sum(), abs=6e-5)
    assert book["Assignments"].text[0].startswith("=printer")
    assert "Cells that were cut" in summary(tmp_path / "new.XLSX")


def test_many_rows_are_left_out_and_it_says_so(tersely, folder, tmp_path):
    (tmp_path / "many.txt").write_text("jam\n" * 250_001)
    tersely("predict", "out", "many.txt", "--out", "all.csv", "--report", "many.xlsx")
    assert list(sheets(tmp_path / "many.xlsx")) == ["Summary", "Topics"]
    assert "The rows are left out" in summary(tmp_path / "many.xlsx")
    assert "all.csv" in summary(tmp_path / "many.xlsx")
    assert "apply" in tersely("teach", "out", "many.xlsx", "--known", "name", status=2).stderr


def test_no_text_is_in_either_file(tersely, shops, tmp_path):
    # Digits alone are no word, and so never a keyword.
    markers = {"example": "1-1-1", "copy": "2-2-2", "empty": "3-3-3", "slipped": "4-4-4"}
    markers |= {"footer": "Sent from my walrus", "quote": "narwhal", "markup": "dugong"}
    with shops.open(encoding="utf-8", newline="") as lines:
        header, *rows = csv.reader(lines)
    for row in rows:
        message = f"<p class=dugong>{row[-1]} 1-1-1</p>"
        row[-1] = f"{message}<blockquote>narwhal</blockquote>Sent from my walrus"
    rows += [["2026-03-03", "Leeds", "3", "printer toner 2-2-2"]] * 60
    rows += [["4-4-4", "Leeds", "4-4-4", "the 3-3-3"]]
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([header, *rows])

    def found(page, book):
        with zipfile.ZipFile(tmp_path / book) as parts:
            cells = b"".join(parts.read(name) for name in parts.namelist()).decode()
        files = [(tmp_path / page).read_text(encoding="utf-8"), cells]
        return [{kind for kind, marker in markers.items() if marker in file} for file in files]

    for flags, expected in [([], set(markers)), (["--no-texts"], set())]:
        given = ["in.csv", "--text", "text", "--keep-columns", *FLAGS, *flags]
        tersely("fit", *given, "--topics", 8, "--workbook", "--out", "out")
        assert found("out/report.html", "out/report.xlsx") == [expected] * 2
        tersely("topics", "out", "rename", 0, "Edited")
        assert found("out/report.html", "out/report.xlsx") == [expected] * 2
        for name in ["new.html", "new.xlsx"]:
            tersely("predict", "out", *given, "--report", name)
        assert found("new.html", "new.xlsx") == [expected] * 2
