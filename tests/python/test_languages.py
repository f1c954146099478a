"""Tries the presets whose toolchains are large. ci/languages installs those, and runs this."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

yaml = pytest.importorskip("yaml")

LANGUAGES = yaml.safe_load(Path(__file__).with_name("languages.yaml").read_text())
HARNESS = Path(os.environ["USBOX_HARNESS"])
# The options of the restrict tool, and the isolation to ask for.
HOSTS = {
    "root": ([], "namespaces"),
    "nobody": (["--nobody"], "namespaces"),
    "nobody_container": (["--container", "--nobody"], "landlock"),
}
SUITE = """programs: {student: {submission: "%s"}}
tests: [{name: t, program: student, limits: {memory: 256MiB}, expect: {stdout: hello}}]
"""


@pytest.fixture(params=LANGUAGES)
def language(request):
    tool = LANGUAGES[request.param]["tool"]
    if not shutil.which(tool, path="/usr/local/bin:/usr/bin"):
        pytest.skip(f"needs {tool}")
    return request.param


@pytest.fixture
def folder():
    """One that any user can write in, with the programs in bin/."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o777)
        Path(name, "bin").symlink_to(HARNESS.parent)
        yield Path(name)


def run_on(host, folder, *arguments):
    restrictions, isolation = HOSTS[host]
    if os.geteuid() != 0 and restrictions:
        pytest.skip("only root can become nobody")
    command = ["bin/restrict", *restrictions, "--", "bin/usbox-harness", *arguments]
    finished = subprocess.run(
        [*command, "--isolation", isolation, "--out", "out"],
        cwd=folder,
        env={"PATH": os.environ["PATH"], "HOME": str(folder / "home")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (folder / "out/results.json").exists(), finished.stderr
    return finished, json.loads((folder / "out/results.json").read_text())


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


@pytest.mark.parametrize("host", HOSTS)
def test_the_starter_passes(harness, folder, language, host):
    assert harness(folder, "init", "--language", language).returncode == 0
    finished, results = run_on(host, folder, "suite.yaml")
    assert results["score"] == 10, finished.stdout


def test_each_submission_gets_its_verdict(folder, language):
    submissions = LANGUAGES[language]["submissions"]
    write(folder, {"suite.yaml": SUITE % LANGUAGES[language]["wanted"]})
    for name, submission in submissions.items():
        write(folder / "class" / name, submission["files"])
    _, results = run_on(
        "nobody_container", folder, "grade", "suite.yaml", "class", "--trust-suite"
    )
    graded = {student["id"]: student for student in results["submissions"]}
    tests = {test["submission"]: test for test in results["tests"]}
    wrong = {}
    for name, submission in submissions.items():
        test = tests[name]
        told = f"{test['message']} {test.get('hint')}"
        is_right = (
            test["verdict"] == submission.get("verdict", "ok")
            and submission.get("says", "") in told
            and graded[name]["score"] is not None
        )
        if not is_right:
            wrong[name] = [test, graded[name]["notes"]]
    assert not wrong, json.dumps(wrong, indent=1)


def test_the_example_grades_a_solution_in_each_language(folder):
    for each in LANGUAGES.values():
        if not shutil.which(each["tool"], path="/usr/local/bin:/usr/bin"):
            pytest.skip(f"needs {each['tool']}")
    shutil.copytree(Path(__file__).parents[2] / "suites/languages", folder / "hw")
    finished, results = run_on("root", folder, "grade", "hw/suite.yaml", "hw/solutions")
    scores = {student["id"]: student["score"] for student in results["submissions"]}
    assert scores == dict.fromkeys(os.listdir(folder / "hw/solutions"), 2), (
        finished.stdout
    )
