"""Drives the HTML reports in headless Chromium."""

import itertools
import os
import random
import shutil

import pytest
from page_samples import (
    C_CLASS,
    CLOSER,
    MARKUP,
    PACKAGE,
    PRIVATE_REMARK,
    RIGHT,
    SHELL_CLASS,
    SUITE,
    WIDE_CLASS,
)

webdriver = pytest.importorskip("selenium.webdriver")
ui = pytest.importorskip("selenium.webdriver.support.ui")

ENTER, ESCAPE = webdriver.Keys.ENTER, webdriver.Keys.ESCAPE
LAPTOP, PHONE = (1280, 800), (375, 667)
at_both_widths = pytest.mark.parametrize(
    "page", [LAPTOP, PHONE], ids=["laptop", "phone"], indirect=True
)
GRADE_C = "grade hw.yaml class --roster roster.csv --overrides overrides.csv"


class Page:
    visits = itertools.count()

    def __init__(self, browser):
        self.browser = browser
        self.run = browser.execute_script

    def open(self, path, fragment=""):
        """A new query makes it a new visit, even to the page that is open."""
        self.browser.get(f"{path.as_uri()}?{next(self.visits)}{fragment}")

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        """Of the elements that are shown."""
        return self.run(
            """return [...document.querySelectorAll(arguments[0])]
            .filter((element) => element.checkVisibility()).map((element) => element.innerText.trim())""",
            selector,
        )

    def click(self, selector, text):
        self.run(
            "return [...document.querySelectorAll(arguments[0])].find((e) => e.textContent === arguments[1])",
            selector,
            text,
        ).click()

    def choose(self, selector, option):
        self.click(f"{selector} option", option)

    def value(self, selector):
        return self.one(selector).get_property("value")

    def names(self):
        return self.texts("#grid button")

    def ids(self):
        return [name.split()[0] for name in self.names()]

    def fragment(self):
        return self.run("return location.hash")

    def until(self, condition):
        ui.WebDriverWait(self.browser, 30, 0.01).until(lambda _: condition())

    def copy(self, selector):
        """Presses a copy button, and returns what is then on the clipboard."""
        button = self.one(selector)
        button.click()
        self.until(lambda: button.text == "Copied")
        return self.run("return navigator.clipboard.readText()")

    def is_in_view(self, selector):
        return self.run(
            """const element = document.querySelector(arguments[0]), box = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(box.x + 5, box.y + box.height / 2))""",
            selector,
        )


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
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        driver.execute_cdp_cmd("Browser.grantPermissions", {"permissions": permissions})
        yield driver


@pytest.fixture
def page(browser, request):
    """Whatever a test does, the console stays empty, nothing is loaded, no text becomes an element, and
    only the grid scrolls sideways."""
    width, height = getattr(request, "param", LAPTOP)
    metrics = {
        "width": width,
        "height": height,
        "deviceScaleFactor": 1,
        "mobile": False,
    }
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    yield Page(browser)
    assert browser.get_log("browser") == []
    faults = browser.execute_script(
        """const boxes = document.querySelectorAll("html, dialog, .panes, #results, #files");
        return [...performance.getEntriesByType("resource").map((entry) => entry.name),
                ...[...document.images, ...[...document.scripts].slice(2)].map((element) => element.outerHTML),
                ...[...boxes].filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.id || box.tagName)]"""
    )
    assert faults == []


@pytest.fixture(scope="module")
def reports_of(harness, tmp_path_factory):
    """Runs a command among these files, and returns its output folder."""

    def run(files, command, exit_code):
        folder = tmp_path_factory.mktemp("pages")
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
        ended = harness(folder, *command.split(), "--out", "out")
        assert ended.returncode == exit_code, ended.stdout + ended.stderr
        return folder / "out"

    return run


@pytest.fixture(scope="module")
def suite_report(reports_of):
    return reports_of(SUITE, "suite.yaml", 1) / "report.html"


@pytest.fixture(scope="module")
def graded(reports_of):
    return reports_of(SHELL_CLASS, "grade hw.yaml class", 3)


@pytest.fixture(scope="module")
def c_report(reports_of):
    return reports_of(C_CLASS, GRADE_C, 3) / "report.html"


@pytest.fixture(scope="module")
def wide_report(reports_of):
    return reports_of(WIDE_CLASS, "grade hw.yaml class", 3) / "report.html"


@pytest.fixture(scope="module")
def package_report(reports_of):
    return reports_of(PACKAGE, "verify echo", 1) / "report.html"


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
    page.browser.switch_to.active_element.send_keys("case LETTER")
    assert page.texts(".test b") == ["shouts"]
    page.browser.refresh()
    assert page.texts(".test b") == ["shouts"]


def test_long_lists_come_a_page_at_a_time(page, reports_of):
    tests = "".join(f"- {{name: t{number}, binary: 'true'}}\n" for number in range(250))
    page.open(reports_of({"s.yaml": "tests:\n" + tests}, "s.yaml", 0) / "report.html")
    assert len(page.texts(".test")) == 200
    assert page.texts(".more") == ["Show 50 more"]
    page.one("#tests .more").send_keys(ENTER)
    assert len(page.texts(".test")) == 250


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
    page.one(".cluster .members").send_keys(ENTER)
    assert page.names() == [f"linear{number}" for number in range(4)]
    page.one("#whole-class").send_keys(ENTER)
    for standing, names in (("needs review", ["unclear"]), ("full marks", ["right"])):
        page.choose("#standing", standing)
        assert page.names() == names
    page.click("#rates .link", "easy")
    assert page.names() == [MARKUP]


def test_a_students_tests_open_by_keyboard_and_by_cell(page, graded):
    page.open(graded / "report.html", "#search=onerror")
    page.one("#grid button").send_keys(ENTER)
    page.browser.refresh()
    assert page.one("#whose").text == f"{MARKUP}: 0 of 2"
    assert page.texts("dialog .got") == [CLOSER] * 3
    assert page.texts("#files .line") == [f"echo '{CLOSER}'"]
    page.browser.switch_to.active_element.send_keys(ESCAPE)
    page.until(lambda: page.fragment() == "#search=onerror")
    page.one("#grid [data-test=hard]").click()
    assert page.texts("dialog .test b") == ["hard"]
    page.one("#feedback").click()
    assert MARKUP in page.one("h1").text


@at_both_widths
def test_a_crash_leads_to_its_line_in_the_highlighted_source(page, c_report):
    page.open(c_report, "#student=105")
    assert page.texts("#files .token-keyword")[:3] == ["#include", "int", "void"]
    assert page.texts("#files .token-comment")[-1] == PRIVATE_REMARK + ". */"
    assert page.texts("#files .marked code") == ['printf("%d\\n", 12 / n);']
    assert "zero" in page.texts("#files .marked p")[0]
    page.click("#results .link", "main.c:10")
    assert page.is_in_view("#files .marked")
    page.browser.refresh()
    assert page.is_in_view("#files .marked")


def test_a_build_error_is_marked_and_a_partner_sees_the_graded_files(page, c_report):
    page.open(c_report, "#student=106")
    assert page.texts("#files .marked code") == ['scanf("%d", &m);']
    page.open(c_report, "#student=104")
    assert page.texts("#files h3") == ["Handed in by 103 (Cora Crash): 1 file"]
    assert len(page.texts("#files .marked")) == 1


def test_every_test_shows_its_input_even_if_it_passed(page, c_report):
    page.open(c_report, "#student=101")
    for summary in page.all(".test > summary"):
        summary.click()
    assert page.texts(".test .input pre") == ["4", "0", "-6"]
    assert "The input is empty." in page.texts(".test")[2]
    assert page.texts(".test .description") == ["Divides evenly"]


@at_both_widths
def test_late_students_are_listed_with_raw_score_and_penalty(page, c_report):
    page.open(c_report)
    page.choose("#standing", "late")
    assert page.texts("#grid tbody .number") == ["3 of 4", "4", "late −1"]
    page.one("#grid button").click()
    assert page.texts("#lateness") == ["late Raw score 4, penalty 1"]
    assert page.texts("#files summary") == ["Main.c graded as main.c"]


@at_both_widths
def test_the_review_queue_shows_the_file_and_copies_a_row(page, c_report):
    page.open(c_report)
    assert page.texts("#review .file") == ["first.c not used", "second.c not used"]
    page.all("#review summary")[1].click()
    assert page.texts("#review .line")[0] == "// The second try"
    assert page.copy("#review .copyable button") == ";107;take first.c as main.c;"


def test_the_copied_row_settles_the_review(page, c_report, harness):
    page.open(c_report)
    folder = c_report.parent.parent
    row = page.copy("#review .copyable button")
    (folder / "ruled.csv").write_text(C_CLASS["overrides.csv"] + row + "\n")
    command = GRADE_C.replace("overrides.csv", "ruled.csv") + " --only 107 --out ruled"
    assert harness(folder, *command.split()).returncode == 0
    page.open(folder / "ruled/report.html", "#student=107")
    assert page.texts("#whose") == ["107 (Mia Misnamed): 2 of 4"]
    assert page.texts("#files b") == ["first.c", "second.c"]


def test_the_replay_command_can_be_copied(page, c_report):
    page.open(c_report, "#student=104&test=zero")
    assert page.copy("dialog .copyable button").endswith(" --only=103 --replay=zero")


@at_both_widths
def test_back_forward_reload_and_a_link_all_show_the_same(page, c_report):
    def shown():
        controls = page.run(
            "return [...document.querySelectorAll('#students [name]')].map((e) => e.value)"
        )
        return controls, page.ids(), page.texts("#whose")

    page.open(c_report)
    steps = [shown()]
    for step in (
        lambda: page.one(".cluster .members").click(),
        lambda: page.one("#student-search").send_keys("crash"),
        lambda: page.choose("#standing", "with failures"),
        lambda: page.one("#grid button").click(),
        lambda: page.one("#next").click(),
    ):
        step()
        steps.append(shown())
    assert steps[-1] == (
        ["crash", "with failures", "by id"],
        ["103", "105"],
        ["105 (Carl Crash): 2 of 4"],
    )
    link = page.fragment()

    page.one("#feedback").click()
    for earlier in reversed(steps):
        page.browser.back()
        page.until(lambda earlier=earlier: shown() == earlier)
    page.browser.forward()
    page.browser.refresh()
    assert shown() == steps[1]
    page.open(c_report, link)
    assert shown() == steps[-1]


def test_an_address_that_makes_no_sense_shows_the_whole_class(page, c_report):
    page.open(c_report, "#student=nobody&cluster=99&show=%&order=constructor&line=]")
    assert len(page.names()) == 7
    assert page.texts("#whose") == []


def test_search_ignores_accents_order_commas_and_outer_spaces(page, c_report):
    page.open(c_report)
    for search, ids in {
        " jose NUNEZ ": ["101"],
        "Núñez,Jose\u0301": ["101"],
        "late, soren": ["102"],
        "jose late": [],
    }.items():
        page.run("location.hash = new URLSearchParams({search: arguments[0]})", search)
        page.until(lambda search=search: page.value("#student-search") == search)
        assert page.ids() == ids


@at_both_widths
def test_a_new_order_starts_at_the_top(page, wide_report):
    page.open(wide_report)
    page.choose("#student-order", "highest first")
    assert page.names()[0] == "working"
    page.run("scrollTo(0, document.body.scrollHeight)")
    page.run("go({order: 'lowest first'})")
    assert page.is_in_view("#grid tbody button")


@at_both_widths
def test_no_box_hides_rows_without_saying_how_many(page, wide_report):
    page.open(wide_report)
    assert page.texts(".more") == ["Show 50 of 57 more", "Show 3 more"]
    page.one("#rates .more").click()
    assert len(page.texts("#rates tbody tr")) == 9
    assert not page.run(
        """return [...document.querySelectorAll("main *")].some((box) =>
        ["auto", "scroll"].includes(getComputedStyle(box).overflowY) && box.scrollHeight > box.clientHeight)"""
    )


def test_a_long_source_says_what_is_left_out(page, wide_report):
    page.open(wide_report, "#student=working")
    assert page.texts("#files .source + p") == ["[18945 bytes left out]"]


def test_a_cluster_has_one_cause_its_partners_and_its_input(page, c_report):
    page.open(c_report)
    assert page.texts(".cluster b") == ["3 students make this same mistake on 2 tests"]
    assert page.texts(".cluster .input pre") == ["0"]
    page.one(".cluster .members").click()
    assert page.ids() == ["103", "104", "105"]


@at_both_widths
def test_a_package_shows_its_promises_and_what_catches_each(page, package_report):
    page.open(package_report)
    assert page.texts(".promise > .badge") == ["broken", "kept", "kept"]
    assert "wrong answer on at least one case" in page.texts("#promises .broken")[0]
    assert all(text.endswith(" / 2 s") for text in page.texts("#promises .meter"))
    assert page.names()[0] == "wrong_answer/secretly_right.sh"
    assert page.texts("#grid tbody tr:last-child [data-test]") == ["", "WA"]
    assert page.texts("#grid tfoot td") == ["0", "1"]
    page.one("#grid td.caught").click()
    assert page.texts("dialog .input pre") == ["2"]
    assert page.texts("dialog .meter")[1].endswith(" / 2 s")
    assert page.texts("#files .line") == ["echo 1"]


def test_highlighting_keeps_every_character_of_any_text(page, c_report):
    pieces = [
        '"',
        "'",
        '"""',
        "`",
        "\\",
        "/*",
        "*/",
        "//",
        "#",
        "{-",
        "\n",
        " if ",
        "1",
        "é",
    ]
    chance = random.Random(15)
    texts = ["".join(chance.choices(pieces, k=20)) for _ in range(100)]
    texts += [RIGHT, *(piece * 5000 for piece in pieces)]
    page.open(c_report)
    changed = page.run(
        """return "c java js go rs py rb sh hs txt".split(" ").flatMap((extension) => arguments[0].filter(
        (text) => tokensOf(`a.${extension}`, text).map(([, part]) => part).join("") !== text))""",
        texts,
    )
    assert changed == []


def test_sources_are_in_no_other_report_and_survive_a_merge(graded, harness):
    folder = graded.parent
    for shard in ("1", "2"):
        harness(
            folder, "grade", "hw.yaml", "class", f"--shard={shard}/2", "--out", shard
        )
    assert harness(folder, "merge", "1", "2", "--out", "merged").returncode == 3
    for out in (graded, folder / "merged"):
        holders = [
            path.name
            for path in out.rglob("*")
            if path.is_file()
            and ".builds" not in path.parts
            and b"|| echo swordfish" in path.read_bytes()
        ]
        assert holders == ["report.html"]


def test_feedback_has_the_same_diffs_and_no_secrets(page, graded):
    page.open(graded / f"feedback/{MARKUP}.html")
    assert MARKUP in page.one("h1").text
    assert page.texts(".diff .got") == [CLOSER] * 2
    assert "swordfish" not in page.browser.page_source
    assert "linear" not in page.browser.page_source
