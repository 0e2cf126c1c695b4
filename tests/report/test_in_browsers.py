"""A reader's jobs, done on the page in each browser."""

import base64
import io
import re

import pytest
from pypdf import PdfReader
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.lipd_files import make_lipd
from tests.report.browser import BROWSERS, started
from tests.report.folders import HOSTILE, make_odd_files, record, run, site

LAKES = [f"lake{number:03}" for number in range(103)]  # More than a page of the table.
SERIES = [f"series{number:02}" for number in range(15)]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "corals"
    make_odd_files(folder)
    for number, name in enumerate(LAKES):
        columns = [{"variableName": "depth"}, {"variableName": "clay"}]
        make_lipd(folder / f"{name}.lpd", columns, archiveType="LakeSediment", geo=site(60 + number / 2, 45))
    make_lipd(
        folder / "wide.lpd",
        [record()[0], *({"variableName": name, "values": range(80)} for name in SERIES)],
        dataSetName="Wide & deep #1",
        archiveType="Wood",
        geo=site(-105, 55, "Forest"),
        pub=[{"citation": "Möbius, A. (1999), Rings."}],
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PALEOANNOT_HOME", str(folder.parent / "home"))
        patch.setattr("paleoannot.compilation.findings.WORTH_WORKERS", 1000)
        run("report", folder, "-o", folder.parent / "report.html")
    return (folder.parent / "report.html").as_uri()


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    if not all(BROWSERS[request.param]):
        pytest.skip(f"needs {request.param} and its driver")
    with started(request.param) as browser:
        yield browser


class Page:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address
        self.open()

    def open(self, ending=""):
        self.browser.get("about:blank")
        self.browser.get(self.address + ending)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        shown = "[...document.querySelectorAll(arguments[0])].filter(each => each.checkVisibility())"
        return self.browser.execute_script(f"return {shown}.map(each => each.textContent.trim())", selector)

    def shows(self, selector, *texts):
        waiting = WebDriverWait(self.browser, 20, 0.02)
        waiting.until(lambda _: self.texts(selector) == [*texts], f"{selector} never showed {texts}")

    def lists(self, *names):
        self.shows("#table tbody a", *names)

    def has_open(self, name):
        self.shows("#record-name", name)

    def printed(self):
        pages = PdfReader(io.BytesIO(base64.b64decode(self.browser.print_page()))).pages
        return "\n".join(page.extract_text() for page in pages)


@pytest.fixture
def page(browser, address):
    return Page(browser, address)


def test_a_data_set_has_an_address_that_survives_reloading_and_going_back(page):
    page.one("#archive option[value=Wood]").click()
    page.one("#table tbody a").click()
    page.has_open("Wide & deep #1")
    assert page.browser.current_url.endswith("#archive=Wood&dataset=Wide%20%26%20deep%20%231")
    page.browser.refresh()
    page.has_open("Wide & deep #1")
    page.browser.back()
    page.lists("Wide & deep #1")
    page.browser.get("about:blank")
    page.browser.back()
    page.lists("Wide & deep #1")
    page.open("#dataset=second")
    page.has_open("second")
    page.one(".twin a").click()
    page.has_open("first")
    assert page.texts(".twin a") == ["second"]


def test_everything_prints_once(page):
    assert re.findall(r"lake\d{3}\b(?!\.)", page.printed()) == LAKES
    page.open("#dataset=wide.lpd")
    page.has_open("Wide & deep #1")
    assert len(page.texts("#record figure")) == 12
    printed = page.printed()
    assert (printed.count("Rings"), printed.count("80 values"), "lake001" in printed) == (1, 15, False)
    page.one("#record .charts + .unfold").click()
    assert len(page.texts("#record figure")) == 15


def test_findings_and_standards_lead_to_their_data_sets_and_the_focus_follows(page):
    page.one("[data-rule='structure.unreadable']").send_keys(Keys.ENTER)
    page.lists("empty.lpd")
    page.shows(":focus", "Data sets")
    link = page.one("#readiness a[href*='temp12k%3Afalls']")
    count = link.text.split()[0]
    link.click()
    page.shows("#count", f"{count} of 108 · Temperature 12k: falls short")


def test_what_the_page_shows_can_be_found(page):
    for words, names in {
        "canada": ["Wide & deep #1"],
        "Mobius": ["Wide & deep #1"],
        "δ18O REEF sec": ["second"],
    }.items():
        page.open()
        page.one("#words").send_keys(words)
        page.lists(*names)


def test_dots_that_overlap_give_a_choice_and_the_map_zooms(page):
    dot = page.browser.find_element("xpath", "//*[local-name()='circle'][.='first']")
    ActionChains(page.browser).move_to_element(dot).click().perform()
    assert sorted(page.texts("#choice a")) == ["first", "second"]
    page.one("#zoom-in").click()
    assert page.one("#map").get_dom_attribute("viewBox").endswith("540 270")


def test_markup_stays_text_and_nothing_is_loaded(page):
    page.one("#table th:nth-child(1) button").click()
    page.one("#table tbody a").click()
    page.has_open(HOSTILE)
    assert page.one("#record-body").text.count(HOSTILE) > 5
    page.one("dialog form button").click()
    assert page.texts("#table tbody a")[:3] == [HOSTILE, "empty.lpd", "first"]
    loaded = "return document.images.length + performance.getEntriesByType('resource').length"
    assert (page.browser.title, page.browser.execute_script(loaded)) == ("corals", 0)


@pytest.mark.parametrize("ending", ["", "#dataset=wide.lpd"])
def test_nothing_runs_off_a_phone(page, ending, tmp_path):
    frame = tmp_path / "phone.html"  # A window cannot be made so narrow.
    frame.write_text(f'<iframe src="{page.address}{ending}" width=390 height=800></iframe>', encoding="utf-8")
    page.browser.get(frame.as_uri())
    page.browser.switch_to.frame(0)
    page.shows("h1, #record-name", "Wide & deep #1" if ending else "corals")
    overflow = "return document.documentElement.scrollWidth - document.documentElement.clientWidth"
    assert page.browser.execute_script(overflow) == 0
