"""Runs the manual's example suites, and keeps its links and options true."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# The rest are recipes for CI services, or have placeholders.
EXAMPLES = [
    block
    for page in PAGES
    for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)
    if not block.startswith("#") and "PROGRAM" not in block
]

# It sorts three numbers, or does what the examples with arguments ask of it.
SOURCE = r"""#include <stdio.h>
#include <unistd.h>
int greet(void) {
    char name[9];
    printf("Name? ");
    return scanf("%8s", name) != 1 || printf("Hello, %s", name) < 0;
}
int main(int count, char** words) {
    if (count == 1 && isatty(0)) return greet();
    if (count == 1) return !puts("1 2 3");
    if (count == 4) return fputs(words[3], fopen(words[2], "w")) < 0;
    if (words[1][0] == 'g') return putchar(fgetc(fopen(words[2], "r"))) < 0;
    return fputs("P2", fopen(words[2], "w")) < 0;
}"""
FILES = {
    "sort.c": SOURCE,
    "solution/main.c": SOURCE,
    "data/1.in": "3 1 2",
    "data/1.ans": "1 2 3",
    "secret/1.in": "2 3 1",
    "secret/1.ans": "1 2 3",
    "tests/1.run": "./main < tests/1.in",
    "tests/1.in": "3 1 2",
    "tests/1.desc": "Sorts three numbers",
    "tests/1.out": "1 2 3",
    "tests/1.err": "",
    "tests/1.rc": "0",
    "images/dot.ppm": "P3",
    "images/dot.pgm": "P2",
    "test_hw.py": "def test_basic(): pass\ndef test_edge(): pass",
}
START = "reference: solution\nprograms: {student: {submission: main.c}}\ntests:\n"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda block: block.splitlines()[0])
def test_each_example_suite_passes(harness, tmp_path, example):
    if example.startswith("- "):
        example = START + example
    elif "tests:" not in example:
        example = START + "- {name: runs, program: student}\n" + example
    for name, text in {**FILES, "suite.yaml": example}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    finished = harness(tmp_path, "suite.yaml")
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_each_link_leads_somewhere():
    subprocess.run([sys.executable, ROOT / "ci/links.py", ROOT], check=True)


@pytest.mark.parametrize("manual", ["docs/commands.md", "packaging/usbox-harness.1"])
def test_each_command_and_option_is_described(harness, tmp_path, manual):
    text = (ROOT / manual).read_text().replace("\\-", "-")
    commands = re.findall(
        r"^  ([a-z]+)  ", harness(tmp_path, "--help").stdout, re.MULTILINE
    )
    helps = "".join(harness(tmp_path, command, "--help").stdout for command in commands)
    assert len(commands) == 8
    assert [
        word for word in commands + re.findall(r"--[a-z-]+", helps) if word not in text
    ] == []
