"""Takes action.yml through its steps as a runner would, and has actionlint read it."""

import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = ACTION["runs"]["steps"]
PASSING = "tests: [{name: t, run: 'true'}]"
FAILING = "tests: [{name: t, run: 'false'}]"


@pytest.fixture
def action(tmp_path):
    """Runs the steps that have scripts, with an archive that links to the built harness."""
    link = tarfile.TarInfo("usbox-harness-0/bin/usbox-harness")
    link.type = tarfile.SYMTYPE
    link.linkname = os.environ["USBOX_HARNESS"]
    with tarfile.open(tmp_path / "an $archive.tar.gz", "w:gz") as archive:
        archive.addfile(link)
    runner = {
        "PATH": os.environ["PATH"],
        "GITHUB_ACTIONS": "true",
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
        "GITHUB_PATH": str(tmp_path / "path"),
        "RUNNER_TEMP": str(tmp_path / "temp"),
    }

    def run(**given):
        values = {
            f"inputs.{name}": given.get(name, declared.get("default", ""))
            for name, declared in ACTION["inputs"].items()
        }
        values["inputs.archive"] = given.get("archive", "an $archive.tar.gz")
        for step in STEPS:
            is_called_for = "if" not in step or values[step["if"].split()[0]]
            if "run" not in step or not is_called_for:
                continue
            environment = {
                name: values[expression.strip("${ }")]
                for name, expression in step["env"].items()
            }
            finished = subprocess.run(
                ["bash", "-eo", "pipefail", "-c", step["run"]],
                cwd=tmp_path,
                env=runner | environment,
                capture_output=True,
                text=True,
                check=False,
            )
            if finished.returncode != 0:
                break
            for line in (tmp_path / "output").read_text().splitlines():
                name, value = line.split("=", 1)
                values[f"steps.locate.outputs.{name}"] = value
        return finished

    return run


def test_no_expression_is_pasted_into_a_script():
    assert [step for step in STEPS if "${{" in step.get("run", "")] == []


def test_without_a_suite_it_only_installs(action, tmp_path):
    assert action().returncode == 0
    folder = Path((tmp_path / "path").read_text().strip())
    assert (folder / "usbox-harness").is_file()
    assert not (tmp_path / "usbox-out").exists()


def test_a_failure_fails_the_step_unless_the_baseline_has_it(action, tmp_path):
    (tmp_path / "suite.yaml").write_text(FAILING)
    failed = action(suite="suite.yaml", out="first")
    assert failed.returncode == 1
    assert "::error" in failed.stdout
    assert action(suite="suite.yaml", baseline="first/results.json").returncode == 0


def test_each_line_is_one_suite(action, tmp_path):
    for name in ("one", "and two"):
        (tmp_path / f"{name}.yaml").write_text(PASSING)
    assert action(suite="one.yaml\r\n\n  and two.yaml \n").returncode == 0
    assert len(list(tmp_path.glob("usbox-out/*/results.json"))) == 2


def test_inputs_stay_text(action, tmp_path):
    text = '-$(touch canary) `touch canary`; * "a" \'b'
    (tmp_path / "expected").write_text(text)
    (tmp_path / f"{text}.yaml").write_text(
        "tests: [{name: t, binary: echo, args: ['${word}'], expect: {stdout: {file: expected}}}]"
    )
    finished = action(suite=f"{text}.yaml", out=text, arguments=f"--set\nword={text}")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert (tmp_path / text / "results.json").exists()
    assert not (tmp_path / "canary").exists()


def test_an_archive_of_something_else_is_refused(action, tmp_path):
    with tarfile.open(tmp_path / "other.tar.gz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("other/file"))
    finished = action(archive="other.tar.gz")
    assert finished.returncode == 2
    assert "holds no bin/usbox-harness" in finished.stderr


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_steps_and_the_documented_workflow(tmp_path):
    # actionlint checks only the inputs of an action, so its steps are given to it as those of a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    steps = {
        "on": {"workflow_call": {"inputs": inputs}},
        "jobs": {"steps": {"runs-on": "ubuntu-24.04", "steps": STEPS}},
    }
    page = (ROOT / "docs/install.md").read_text()
    recipe = re.search(r"```yaml\n(# \.github.*?)```", page, re.DOTALL)[1]
    files = {
        ".git/HEAD": "",
        ".github/workflows/steps.yml": yaml.safe_dump(steps),
        ".github/workflows/recipe.yml": recipe,
        "tools/usbox-harness/action.yml": (ROOT / "action.yml").read_text(),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    subprocess.run(["actionlint"], cwd=tmp_path, check=True)
