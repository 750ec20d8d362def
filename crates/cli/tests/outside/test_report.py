"""The report in headless Chromium."""

import csv
import json
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

MARKUP = "</script><img src=x onerror=alert(1)>"
FILE = "<img src=x onerror=alert(2)>.csv"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = ["background-networking", "component-update", "sync", "gpu", "quic"]
    for flag in ["--headless", "--no-first-run", *(f"--disable-{name}" for name in quiet)]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def page(browser, sample, tersely, tmp_path):
    extra = [["x", "2026-02-01", MARKUP, f"{MARKUP} printer toner"], ["y", "", "", "!!!"]]
    with (tmp_path / FILE).open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows(sample + extra)
    tersely("fit", FILE, "--topics", 8, "--out", "out")
    tersely("topics", "out", "rename", 0, MARKUP)
    tersely("predict", "out", FILE, "--date", "date", "--label", "theme", "--report", "page.html")
    url = (tmp_path / "page.html").as_uri()
    browser.set_window_size(1200, 900)
    browser.get("about:blank")
    browser.get_log("performance")
    browser.get(url)
    yield browser
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = [
        e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"
    ]
    assert [request for request in requests if request != "data:,"] == [url]
    assert browser.get_log("browser") == []


def find(page, selector):
    return page.find_elements("css selector", selector)


def test_every_section_shows(page):
    titles = [title.text for title in find(page, "main h2")]
    assert titles == [
        "Topics",
        "Map",
        "Over time",
        "Known classes",
        "Set aside",
        "Left out",
        "Settings",
    ]
    assert "Non-answers (1 row)\n!!!" in find(page, "#cleaning")[0].text
    assert len(find(page, ".topic")) == len(find(page, ".bubble")) == 8


def test_search_and_detail_work_by_keyboard(page):
    find(page, "#search")[0].send_keys("toner")
    assert 0 < len(find(page, ".topic")) < 8
    ActionChains(page).send_keys(Keys.TAB, Keys.ENTER).perform()
    texts = [text.text.lower() for text in find(page, "dialog[open] .texts li")]
    assert texts and all("toner" in text for text in texts)
    ActionChains(page).send_keys(Keys.ESCAPE).perform()
    assert not find(page, "dialog[open]")


def test_markup_shows_as_text(page):
    assert find(page, "h1")[0].text == FILE and FILE in page.title
    assert MARKUP in [name.text for name in find(page, ".topic h3")]
    find(page, "#search")[0].send_keys("onerror toner")
    find(page, ".topic:has(.hits) button")[0].click()
    assert MARKUP in find(page, "dialog[open] .texts")[0].text
    assert not find(page, "img")


def test_a_phone_needs_no_sideways_scrolling(page):
    metrics = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    width = page.execute_script("return document.documentElement.scrollWidth")
    page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width <= 360
