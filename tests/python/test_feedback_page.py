"""Reads a student's feedback page in headless Chromium."""

import pytest
from test_pages import browser, page  # noqa: F401

ASSIGNMENT = """
programs: {p: {submission: main.sh}}
defaults: {program: p}
tests:
- {name: passes, args: [a], expect: {stdout: a}}
- {name: first, args: [b], stdin: LONG, hint: Mind the case, expect: {stdout: B}}
- {name: second, args: [c], expect: {stdout: C}}
""".replace("LONG", "x" * 500)


@pytest.fixture(scope="module")
def feedback(harness, tmp_path_factory):
    folder = tmp_path_factory.mktemp("feedback")
    (folder / "hw.yaml").write_text(ASSIGNMENT)
    (folder / "work").mkdir()
    (folder / "work/main.sh").write_text("echo $1")
    harness(folder, "grade", "hw.yaml", "work", "--single", "--out", "out")
    return folder / "out/feedback/work.html"


@pytest.mark.parametrize("width", [1280, 375])
def test_it_opens_with_what_to_fix_and_fits_the_screen(page, feedback, width):  # noqa: F811
    size = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    page.open(feedback)
    assert page.one(".score").text == "Score: 1 of 3"
    assert "letter case" in page.one("#first").text
    assert page.texts(".result b") == ["first", "second", "passes"]
    assert page.one("details").get_attribute("open") is None
    page.one("summary").click()
    assert page.one("details pre").text == "bash main.sh c"
    assert page.browser.execute_script("return document.body.scrollWidth") <= width
