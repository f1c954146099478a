"""Drives the HTML reports in headless Chromium."""

import os
import shutil

import pytest

webdriver = pytest.importorskip("selenium.webdriver")

MARKUP = "<img src=x onerror=alert(1)>"
CLOSER = "</script></template><script>alert(2)</script>"
ENTER, ESCAPE = webdriver.Keys.ENTER, webdriver.Keys.ESCAPE

SUITE = f"""
tests:
- {{name: passes, run: echo 1, expect: {{stdout: 1}}}}
- {{name: "{MARKUP}", run: [echo, "{CLOSER}"], expect: {{stdout: 1}}}}
- {{name: shouts, run: echo YES, expect: {{stdout: Yes}}}}
- {{name: sleeps, run: sleep 5, limits: {{wall: 100ms}}}}
"""
ASSIGNMENT = """
programs: {p: {submission: main.sh}}
defaults: {program: p}
tests:
- {name: easy, args: [1], expect: {stdout: 1}}
- {name: hard, args: [2], expect: {stdout: 4}}
- {name: secret, args: [3], expect: {stdout: swordfish}, hidden: true, points: 0}
"""
CLASS = {
    "right/main.sh": "(($1 < 3)) && echo $(($1 * $1)) || echo swordfish",
    **{f"linear{number}/main.sh": "echo $1" for number in range(4)},
    f"{MARKUP}/main.sh": f"echo '{CLOSER}'",
    "unclear/other.sh": "echo 1",
}


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, path):
        self.browser.get(path.as_uri())

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        return [element.text for element in self.all(selector)]

    def choose(self, selector, option):
        self.one(selector).find_element("xpath", f"option[.='{option}']").click()


@pytest.fixture(scope="module")
def browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run window-size=1280,900 disable-sync"
    flags += " disable-background-networking disable-component-update"
    for flag in flags.split() + (["no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(options=options, service=service) as driver:
        yield driver


@pytest.fixture
def page(browser):
    """Whatever a test does, the console stays empty, nothing is loaded, and no text becomes an element."""
    page = Page(browser)
    yield page
    assert browser.get_log("browser") == []
    assert (
        browser.execute_script("return performance.getEntriesByType('resource')") == []
    )
    assert page.all("img") == []
    assert len(page.all("script")) in (0, 2)


@pytest.fixture(scope="module")
def suite_report(harness, tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    (folder / "suite.yaml").write_text(SUITE)
    assert harness(folder, "suite.yaml", "--out", "out").returncode == 1
    return folder / "out/report.html"


@pytest.fixture(scope="module")
def graded(harness, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "hw.yaml").write_text(ASSIGNMENT)
    for name, source in CLASS.items():
        (folder / "class" / name).parent.mkdir(parents=True)
        (folder / "class" / name).write_text(source)
    assert harness(folder, "grade", "hw.yaml", "class", "--out", "out").returncode == 3
    return folder / "out"


def test_failures_come_first_with_diffs_and_meters(page, suite_report):
    page.open(suite_report)
    assert page.texts(".test b") == [MARKUP, "shouts", "sleeps", "passes"]
    assert page.texts(".diff .wanted") == ["1", "Yes"]
    assert page.texts(".diff .got") == [CLOSER, "YES"]
    assert "only letter case differs" in page.texts(".hint")
    assert len(page.all(".bar.over")) == 1


def test_tests_can_be_searched_filtered_and_ordered(page, suite_report):
    page.open(suite_report)
    page.choose("#test-order", "suite order")
    assert page.texts(".test b")[0] == "passes"
    page.choose("#status", "failed")
    page.choose("#verdict", "wrong_answer")
    assert page.texts(".test b") == [MARKUP, "shouts"]
    page.one("body").send_keys("/")
    page.browser.switch_to.active_element.send_keys("LETTER case")
    assert page.texts(".test b") == ["shouts"]


def test_long_lists_come_a_page_at_a_time(page, harness, tmp_path):
    tests = "".join(f"- {{name: t{number}, binary: 'true'}}\n" for number in range(250))
    (tmp_path / "suite.yaml").write_text("tests:\n" + tests)
    assert harness(tmp_path, "suite.yaml", "--out", "out").returncode == 0
    page.open(tmp_path / "out/report.html")
    assert len(page.all(".test")) == 200
    page.one("#more-tests").send_keys(ENTER)
    assert len(page.all(".test")) == 250


def test_colours_follow_the_readers_scheme(page, suite_report):
    page.open(suite_report)
    backgrounds = set()
    for scheme in ("dark", "light"):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        page.browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": features}
        )
        backgrounds.add(page.one("body").value_of_css_property("background-color"))
    assert len(backgrounds) == 2


def test_a_class_shows_reviews_scores_suspects_and_clusters(page, graded):
    page.open(graded / "report.html")
    assert page.texts("h2")[0] == "Needs review: 1"
    assert page.texts(".histogram b") == list("1000040001")
    assert page.texts("#grid .suspect") == ["hard", "secret"]
    assert page.texts(".cluster b") == [
        "4 students print this same wrong answer on hard, and fail alike on 1 more test"
    ]


def test_students_can_be_filtered(page, graded):
    page.open(graded / "report.html")
    page.one(".cluster button").send_keys(ENTER)
    assert page.texts("#grid button") == [f"linear{number}" for number in range(4)]
    page.one("#whole-class").send_keys(ENTER)
    for standing, names in (("needs review", ["unclear"]), ("full marks", ["right"])):
        page.choose("#standing", standing)
        assert page.texts("#grid button") == names
    page.choose("#standing", "all")
    page.one("#student-search").send_keys("onerror")
    assert page.texts("#grid button") == [MARKUP]


def test_a_students_tests_open_by_keyboard_and_by_cell(page, graded):
    page.open(graded / "report.html")
    page.one("#student-search").send_keys("onerror")
    page.one("#grid button").send_keys(ENTER)
    assert page.one("#whose").text == f"{MARKUP}: 0 of 2"
    assert page.texts("dialog .got") == [CLOSER] * 3
    page.browser.switch_to.active_element.send_keys(ESCAPE)
    page.one("#grid [data-test=hard]").click()
    assert page.texts("dialog .test b") == ["hard"]


def test_feedback_has_the_same_diffs_and_no_secrets(page, graded):
    page.open(graded / f"feedback/{MARKUP}.html")
    assert MARKUP in page.one("h1").text
    assert page.texts(".diff .got") == [CLOSER] * 2
    assert "swordfish" not in page.browser.page_source
    assert "linear" not in page.browser.page_source
