"""The report in headless Chromium."""

import base64
import html
import io
import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pypdf
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

AXE = Path(__file__).parents[4] / ".ci/page/node_modules/axe-core/axe.min.js"
MARKUP = "</script><img src=x onerror=alert(1)>"
FILE = "<img src=x onerror=alert(2)>.csv"
COLUMN = "<img src=x onerror=alert(3)>"
FLAGS = ["--text", "text", "--date", "date", "--segment", COLUMN, "--mean", "rating"]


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


@pytest.fixture(scope="module")
def folder(shops, tmp_path_factory):
    """A fit, and reports of new rows: `new` with all sections, and `large` with only a sample."""
    home = tmp_path_factory.mktemp("report")
    rows = pd.read_csv(shops).rename(columns={"shop": COLUMN})
    odd = [
        ["2026-02-01", MARKUP, 1, f"{MARKUP} printer toner"],
        ["2026-07-09", "", 2, "my printer has no paper"],
        ["1996-05-05", "Leeds", 3, "my parcel is late"],
        *[["", "Leeds", 3, "n/a"]] * 60,
    ]
    rows = pd.concat([rows, pd.DataFrame(odd, columns=rows.columns)])
    rows.assign(half=rows.index % 2).to_csv(home / FILE, index=False)
    draw = random.Random(0)
    many = [f"{text} {draw.random()}" for text in draw.choices(list(rows.text[:400]), k=30_000)]
    pd.DataFrame({"text": many}).to_csv(home / "large.csv", index=False)
    for command in [
        ["fit", FILE, *FLAGS, "--topics", "8", "--groups", "3", "--out", "."],
        ["topics", ".", "rename", "0", MARKUP],
        ["predict", ".", FILE, *FLAGS, "--label", "half", "--report", "new.html"],
        ["predict", ".", FILE, *FLAGS, "--no-texts", "--report", "bare.html"],
        ["predict", ".", "large.csv", "--out", "large.out", "--report", "large.html"],
    ]:
        subprocess.run(["tersely", *command], cwd=home, check=True, capture_output=True)
    return home


@pytest.fixture
def show(browser, folder):
    """Opens a page. No test may cause a request or a message in the console."""

    def opened(name="report.html", address="", width=1200, scheme="light"):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        browser.get("about:blank")
        browser.get(f"{(folder / name).as_uri()}#{address}")
        return browser

    browser.get("about:blank")
    browser.get_log("performance")
    yield opened
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    sent = [e["params"]["request"] for e in events if e["method"] == "Network.requestWillBeSent"]
    assert all(request["url"].endswith((".html", "data:,")) for request in sent)
    assert all(request["url"].startswith((folder.as_uri(), "data:,")) for request in sent)
    assert browser.get_log("browser") == []


def find(page, selector):
    return page.find_elements("css selector", selector)


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map((it) => it.textContent)"
    return page.execute_script(script, selector)


def until(page, selector):
    return WebDriverWait(page, 10).until(lambda page: find(page, selector))


def press(page, *keys):
    ActionChains(page).send_keys(*keys).perform()


def focused(page):
    return page.switch_to.active_element


def percent(part, whole):
    tenths = int(1000 * part / whole + 0.5)
    return {0: "0%", 1000: "100%"}.get(tenths, f"{tenths / 10:.1f}%")


def placed_rows(folder):
    rows = pd.read_csv(folder / FILE, keep_default_na=False)
    return rows.assign(topic=pd.read_csv(folder / "assignments.csv").topic).dropna(subset="topic")


def test_it_opens_on_findings_that_lead_to_their_evidence(show):
    page = show("new.html")
    titles = "Findings|Topics|Over time|By segment|Mean rating|Beside the fit|Map|Known classes"
    assert texts(page, "h2") == [*titles.split("|"), "Set aside", "How this was made"]
    for at, sentence in enumerate(texts(page, "#findings a")):
        until(page, "#findings a")[at].click()
        WebDriverWait(page, 10).until(lambda page: focused(page).tag_name != "a")
        evidence = page.execute_script("return document.body.textContent")
        place = focused(page).text.split("\n")[0]
        if name := re.match("“(.*?)” ", sentence):
            assert name[1] in place
            assert all(share in evidence for share in re.findall(r"[\d.]+%", sentence)), sentence
        page.back()


def test_counts_and_shares_equal_the_tables(show, folder):
    topics = pd.read_csv(folder / "topics.csv").set_index("topic")
    trends = pd.read_csv(folder / "trends.csv")
    segments = pd.read_csv(folder / "segments.csv", keep_default_na=False)
    page, total = show(), topics["size"].sum()
    for group, size in topics.groupby("group")["size"].sum().items():
        figures = texts(page, f"#group-{group} summary :is(b, .share)")
        assert figures == [str(size), percent(size, total)]
    for topic, size in topics["size"].items():
        assert texts(page, f"#topic-{topic} :is(b, .share)") == [str(size), percent(size, total)]
    for topic in topics.index:
        page = show(address=f"topic={topic}")
        for table, view in [(trends, "#topic-time"), (segments, "#topic-column-0")]:
            own = table[table.topic == topic]
            shown = " ".join(texts(page, f"{view} td"))
            shares = [float(share) / 100 for share in re.findall(r"([\d.]+)%", shown)]
            assert shares == pytest.approx(list(own.share), abs=6e-4)
            place = 2 if table is trends else 3
            assert texts(page, f"{view} td:nth-child({place})") == list(own.rows.astype(str))


def test_filters_give_exact_counts(show, folder):
    rows, page = placed_rows(folder), show()
    spring, bristol = rows.date.between("2026-03", "2026-05"), rows[COLUMN] == "Bristol"
    choices = [
        ("segment", "Bristol", bristol),
        ("from", "Mar 2026", bristol & (rows.date > "2026-03")),
        ("to", "Apr 2026", bristol & spring),
        ("segment", "All", spring),
    ]
    for control, choice, passes in choices:
        old = find(page, f"#{control}")[0]
        Select(old).select_by_visible_text(choice)
        WebDriverWait(page, 10).until(lambda page, old=old: old not in find(page, "select"))
        assert focused(page).get_attribute("id") == control
        sizes = rows[passes].topic.value_counts()
        for topic in range(8):
            size = sizes.get(topic, 0)
            figures = texts(page, f"#topic-{topic} :is(b, .share)")
            assert figures == [str(size), percent(size, sizes.sum())]


def test_a_search_is_exact_or_says_that_it_estimates(show, folder):
    exact = placed_rows(folder).text.str.contains("toner", case=False).sum()
    hits = texts(show(address="search=toner"), ".hits")
    assert sum(int(re.fullmatch(r"(\d+) matching rows?", hit)[1]) for hit in hits) == exact

    exact = pd.read_csv(folder / "large.csv").text.str.contains("toner", case=False).sum()
    hits = " ".join(texts(show("large.html", "search=toner"), ".hits")).replace(",", "")
    estimates = re.findall(r"About (\d+) matching rows? estimated from a sample", hits)
    assert sum(map(int, estimates)) == pytest.approx(exact, rel=0.2)


def test_each_view_has_an_address_and_back_works(show):
    page = show()
    find(page, "#search")[0].send_keys("toner")
    find(page, ".topic a")[0].click()
    name = until(page, ".detail h1")[0].text
    page.refresh()
    assert find(page, "h1")[0].text == name
    assert all("toner" in text.lower() for text in texts(page, ".texts bdi"))
    page.back()
    assert until(page, "#search")[0].get_attribute("value") == "toner"
    page.forward()
    assert until(page, ".detail h1")[0].text == name
    assert find(show(address="topic=99&from=x&segment=7.7&group=%"), "#findings")


def test_it_works_in_a_notebooks_frame(show, folder):
    content = html.escape((folder / "report.html").read_text(encoding="utf-8"))
    frame = f'<iframe sandbox="allow-scripts" width=900 height=700 srcdoc="{content}"></iframe>'
    (folder / "notebook.html").write_text(f"<meta charset=utf-8>{frame}", encoding="utf-8")
    page = show("notebook.html")
    page.switch_to.frame(0)
    until(page, "#search")[0].send_keys("toner")
    until(page, ".topic:has(.hits) a")[0].click()
    assert "toner" in until(page, ".texts")[0].text


def test_print_has_the_findings_all_topics_and_the_charts(show, folder):
    page = show()
    pages = pypdf.PdfReader(io.BytesIO(base64.b64decode(page.print_page()))).pages
    squeezed = "".join("".join(part.extract_text().split()) for part in pages)
    printed = squeezed.replace("ﬁ", "fi").replace("ﬀ", "ff").replace("ﬂ", "fl")
    wanted = [*texts(page, "#findings a"), *(f"Topic {topic} ·" for topic in range(8))]
    assert [text for text in wanted if "".join(text.split()) not in printed] == []
    assert printed.count("Peak:") == 9 and "Searchtopics" not in printed
    assert not find(page, ".group[open]")


def test_partial_and_thin_periods_are_marked_and_set_no_scale(show, folder):
    trends = pd.read_csv(folder / "trends.csv")
    assert list(trends.period[trends.partial].unique()) == ["2026-07-01"]
    assert trends.period.min() == "2026-01-01"
    assert "1996-05-05" in texts(show(), "#method")[0]

    topic = trends.topic[trends.share == 1].item()
    page = show(address=f"topic={topic}")
    assert texts(page, ".bar.partial.thin") == ["Jul 2026: 100% (partial month, few rows)"]
    assert "100" in [bar.get_attribute("height") for bar in find(page, ".bar:not(.thin)")]
    assert "Partial month" in texts(page, ".legend")[0]


def test_it_says_where_the_other_rows_left_out_are(show):
    rest = "This page has the first 50. All are in assignments.csv, where flag is non-answer."
    assert rest in texts(show(), "#set-aside .status")


def test_the_map_joins_only_topics_that_are_alike(show, folder, tersely):
    assert not find(show(), ".map line")
    twins = [f"printer toner paper {last} {at}" for last in ["jam", "tray"] for at in range(10, 40)]
    others = [f"paper login password {at}" for at in range(10, 40)]
    known = ["Jams"] * 30 + ["Trays"] * 30 + ["Logins"] * 30
    pd.DataFrame({"text": twins + others, "known": known}).to_csv(folder / "twins.csv", index=False)
    flags = ["--text", "text", "--known", "known", "--topics", 3, "--clean", "none"]
    tersely("fit", folder / "twins.csv", *flags, "--out", folder / "twins")
    page = show("twins/report.html")
    (line,) = texts(page, ".map line")
    assert "printer" in line and "toner" in line
    assert "main words in common" in texts(page, "#map .legend")[0]


def test_a_topic_opens_while_text_is_selected(show):
    page = show(address="group=0")
    quote = find(page, "#group-0 q")[0]
    start = ActionChains(page).move_to_element_with_offset(quote, 5 - quote.size["width"] // 2, 0)
    start.click_and_hold().move_by_offset(90, 0).release().perform()
    assert page.execute_script("return getSelection().toString()") and not find(page, ".detail")
    find(page, "#group-0 .topic a")[0].click()
    until(page, ".detail")
    page.back()
    page.execute_script("getSelection().selectAllChildren(arguments[0])", until(page, ".topic")[0])
    find(page, ".topic .size")[0].click()
    until(page, ".detail")


def test_the_focus_follows_the_view(show):
    page = show(address="section=topics")
    assert focused(page).text == "Topics"
    press(page, *[Keys.TAB] * 5, Keys.ENTER, Keys.TAB)
    link = focused(page)
    name = link.text
    press(page, Keys.ENTER)
    until(page, ".detail")
    assert focused(page).tag_name == "h1" and focused(page).text.startswith(name)
    page.back()
    until(page, "#findings")
    assert focused(page) == link


@pytest.mark.parametrize("width", [360, 1200])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_is_accessible_and_fits_its_screen(show, width, scheme):
    for address in ["", "topic=0&segment=0.1", "search=toner&from=2026-03-01"]:
        page = show("new.html", address, width, scheme)
        page.execute_script("document.querySelectorAll('details').forEach((it) => it.open = true)")
        assert page.execute_script("return document.documentElement.scrollWidth") <= width
        page.execute_script(AXE.read_text(encoding="utf-8"))
        found = page.execute_async_script("axe.run({ preload: false }).then(arguments[0])")
        serious = [
            rule for rule in found["violations"] if rule["impact"] in ("serious", "critical")
        ]
        assert [(rule["id"], rule["nodes"][0]["html"]) for rule in serious] == []


def test_markup_shows_as_text(show):
    page = show("new.html")
    assert find(page, "h1")[0].text == FILE and FILE in page.title
    assert MARKUP in texts(page, ".topic a") and MARKUP in texts(page, "option")
    assert MARKUP in texts(page, ".heat thead bdi") and f"By {COLUMN}" in texts(page, "h3")
    assert not find(page, "img")
    find(page, "#search")[0].send_keys("onerror toner")
    find(page, ".topic:has(.hits) a")[0].click()
    assert MARKUP in until(page, ".detail .texts")[0].text and not find(page, "img")


def test_without_texts_there_is_no_search_and_no_example(show):
    page = show("bare.html", "search=toner")
    assert len(find(page, ".topic")) == 8 and not find(page, "#search, q, .texts li")
    assert not find(show("bare.html", "topic=1"), ".texts")
