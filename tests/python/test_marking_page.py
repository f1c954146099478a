"""Types marks and rulings in report.html, in headless Chromium, and grades with the files that it saves."""

import csv
import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from page_samples import MARKUP
from test_pages import ENTER, at_both_widths, browser, page, webdriver  # noqa: F401

EXAMPLE = Path(__file__).parents[2] / "suites" / "class-marked"
SELECT_ALL = webdriver.Keys.CONTROL + "a" + webdriver.Keys.NULL

CLASS = {
    "hw.yaml": """
name: hw
programs: {p: {submission: main.sh}}
tests:
- {name: runs, program: p, expect: {stdout: 1}, points: 5}
- {name: design, manual: true, points: 5}
""",
    "roster.csv": "id,name,group\nann,Ann,\nbob,Bob,pair\ncyd,Cyd,pair\ndee,Dee,\n",
    "class/ann/main.sh": "echo 1",
    "class/bob/main.sh": "echo 1",
}


class Marker:
    """One member of staff, with a class in a folder and its report in the browser."""

    def __init__(self, shown, harness, folder, arguments):
        self.page = shown
        self.harness = harness
        self.folder = folder
        self.arguments = arguments.split()
        self.downloads = folder / "downloads"
        self.downloads.mkdir()
        behaviour = {"behavior": "allow", "downloadPath": str(self.downloads)}
        shown.browser.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)

    def grade(self, exit_code, options=""):
        """Opens the new report, and returns each student's score."""
        arguments = [*self.arguments, *options.split(), "--out", "out"]
        ended = self.harness(self.folder, "grade", *arguments)
        assert ended.returncode == exit_code, ended.stdout + ended.stderr
        self.open()
        return {one["id"]: one["score"] for one in self.results()["submissions"]}

    def results(self):
        return json.loads(self.read("out/results.json"))

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8-sig")

    def open(self, student=None):
        fragment = f"#student={student}" if student else ""
        self.page.open(self.folder / "out" / "report.html", fragment)

    def field(self, column):
        return self.page.one(f'#editor [data-column="{column}"]')

    def text(self, column):
        return self.field(column).get_property("value")

    def type(self, column, text):
        self.field(column).send_keys(SELECT_ALL + text)

    def save(self, table, within="dialog"):
        """Moves the download beside the class, and returns its text."""
        self.page.one(f"{within} .save[data-table={table}]").click()
        file = self.downloads / f"{table}.csv"
        self.page.until(
            lambda: list(self.downloads.iterdir()) == [file] and file.stat().st_size > 0
        )
        file.replace(self.folder / file.name)
        return self.read(file.name)


@pytest.fixture
def marker(page, harness, tmp_path):  # noqa: F811
    for name, text in CLASS.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return Marker(page, harness, tmp_path, "hw.yaml class --roster roster.csv")


@pytest.fixture
def example(page, harness, tmp_path):  # noqa: F811
    if not Path("/usr/bin/python3").exists():
        pytest.skip("needs /usr/bin/python3")
    folder = shutil.copytree(EXAMPLE, tmp_path / "class")
    return Marker(
        page, harness, folder, "suite.yaml submissions --gradebook worksheet.csv"
    )


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@at_both_widths
def test_a_class_goes_from_its_download_to_a_gradebook_and_feedback(example):
    marks = rows_of(example.read("marks.csv"))
    (ruling,) = rows_of(example.read("overrides.csv"))
    assert set(example.grade(3).values()) == {None}
    assert example.page.texts("#review h2, #marking h2") == [
        "Needs review: 1",
        "Marked: 0 of 4",
    ]

    example.page.one("#start-marking").click()
    for row in marks:
        assert example.page.one("#whose").text.startswith(row["id"])
        assert example.page.all("#files .source")
        example.type("design comment", row["design comment"])
        example.type("design", row["design"] + ENTER)
    assert example.page.texts("#marking h2") == ["Marked: 4 of 4"]
    assert rows_of(example.save("marks", within="#marking")) == marks

    example.page.click("#review .link", "Type a ruling")
    for column in ["files", "adjust", "note"]:
        example.type(column, ruling[column])
    example.save("overrides")
    assert example.page.one("dialog .saving output").text.endswith(
        "--marks marks.csv --overrides overrides.csv"
    )

    scores = example.grade(0, "--marks marks.csv --overrides overrides.csv")
    assert scores == {"11": 20, "12": 13.5, "13": 11.5, "14": 18}
    ran = {
        test["submission"]
        for test in example.results()["tests"]
        if not test["reused"] and not test.get("manual")
    }
    assert ran == {"14"}
    assert example.page.texts("#stale, #review") == []
    grades = [row["Grade"] for row in rows_of(example.read("out/gradebook.csv"))]
    assert grades == ["20", "13.5", "11.5", "18", ""]
    with zipfile.ZipFile(example.folder / "out" / "feedback.zip") as archive:
        pages = {
            name.split("_")[0]: archive.read(name).decode()
            for name in archive.namelist()
            if name.endswith(".html")
        }
    assert len(pages) == 4
    assert marks[1]["design comment"] in pages["B Late"]
    assert "add.py:1:print(eval(input()))" in pages["B Late"]
    assert ruling["note"] in pages["D Misnamed"]


def test_a_reload_loses_no_typing(marker):
    marker.grade(3)
    marker.open("ann")
    marker.type("design", "4")
    marker.type("design comment", "and/or")
    marker.page.browser.refresh()
    assert [marker.text("design"), marker.text("design comment")] == ["4", "and/or"]
    assert "not yet saved in marks.csv" in marker.page.one("dialog .saving").text


def test_two_tabs_lose_none_of_each_others_typing(marker):
    marker.grade(3)
    marker.open("ann")
    tabs = marker.page.browser
    first = tabs.current_window_handle
    tabs.switch_to.new_window("tab")
    marker.open("bob")
    marker.type("design", "3")
    tabs.close()
    tabs.switch_to.window(first)
    marker.page.until(lambda: marker.page.texts("#marking h2") == ["Marked: 1 of 2"])
    marker.type("design", "4")
    assert [row["design"] for row in rows_of(marker.save("marks"))] == ["4", "3"]


def test_text_stays_text_there_and_back(marker):
    comment = f'=1+1; -2, "quoted";\'@x\n{MARKUP} é'
    marker.grade(3)
    marker.open("ann")
    marker.type("design", "3,5")
    marker.type("design comment", comment)
    saved = marker.save("marks")
    assert (
        rows_of(saved)[0]["design comment"]
        == f"'=1+1; '-2, \"quoted\";''@x\n{MARKUP} é"
    )

    assert marker.grade(3, "--marks marks.csv")["ann"] == 8.5
    (mark,) = [
        test
        for test in marker.results()["tests"]
        if test.get("manual") and test["submission"] == "ann"
    ]
    assert mark["message"] == comment
    marker.open("ann")
    assert marker.text("design comment") == comment
    assert marker.save("marks") == saved


def test_the_rows_and_columns_that_were_given_are_kept(marker):
    (marker.folder / "given.csv").write_text("Design;ID\n;gone\n2,5;DEE\n1;ANN\n")
    (marker.folder / "rulings.csv").write_text("note,id,adjust\nKept,dee,-1\n")
    marker.grade(3, "--marks given.csv --overrides rulings.csv")
    marker.open("ann")
    marker.type("design comment", "a, b")
    marker.page.one("#rulings summary").click()
    marker.type("score", "9")
    marker.open("cyd")
    marker.type("design", "5")
    assert (
        marker.save("marks")
        == 'Design;ID;design comment\n;gone;\n"2,5";DEE;\n1;ANN;"a, b"\n5;pair;\n'
    )
    assert marker.save("overrides") == "note,id,adjust,score\nKept,dee,-1,\n,ann,,9\n"


def test_a_group_is_marked_once_and_a_member_can_be_marked_apart(marker):
    marker.grade(3)
    marker.open("bob")
    marker.type("design", "4")
    marker.open("cyd")
    assert marker.text("design") == "4"
    marker.page.choose("#marks select", "cyd (Cyd) alone")
    marker.type("design", "2")
    marker.save("marks")
    assert marker.grade(3, "--marks marks.csv") == {"ann": None, "bob": 9, "cyd": 7}


def test_a_mark_that_would_be_refused_is_shown_and_does_not_count(marker):
    marker.grade(3)
    marker.open("ann")
    for text, fault in [("6", "The most is 5"), ("4/5", "Give a number such as 7.5")]:
        marker.type("design", text)
        assert marker.page.texts("#marks .fault") == [fault]
    assert marker.page.one("dialog .saving output").text.startswith(
        "Correct design for ann."
    )
    assert marker.page.texts("#marking h2") == ["Marked: 0 of 2"]


@at_both_widths
def test_typing_on_an_earlier_report_counts_only_once_it_is_taken_up(marker):
    marker.grade(3)
    marker.open("ann")
    marker.type("design", "4")
    marker.type("design comment", "Old")
    marker.open("bob")
    marker.type("design", "3")
    (marker.folder / "theirs.csv").write_text("id,design\nann,1\npair,3\n")
    marker.grade(0, "--marks theirs.csv")

    assert sorted(marker.page.texts("#stale li > span:first-child")) == [
        "ann, design comment: Old, where this report has nothing",
        "ann, design: 4, where this report has 1",
    ]
    assert marker.save("marks", within="#marking") == "id,design\nann,1\npair,3\n"
    (older,) = [item for item in marker.page.all("#stale li") if "Old" in item.text]
    older.find_elements("css selector", "button")[1].click()
    marker.open()
    marker.page.click("#stale button", "Use all")
    assert marker.page.texts("#stale") == []
    assert marker.save("marks", within="#marking") == "id,design\nann,4\npair,3\n"


def test_a_browser_that_cannot_keep_the_typing_says_so(marker):
    marker.grade(3)
    marker.open("ann")
    marker.page.run("Storage.prototype.setItem = () => { throw new Error('full') }")
    marker.type("design", "4")
    assert "save before you leave" in marker.page.one("dialog .saving output").text
    assert rows_of(marker.save("marks"))[0]["design"] == "4"
