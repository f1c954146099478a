"""Checks the JSON Schema as an editor would use it."""

import json
from pathlib import Path

import pytest

jsonschema = pytest.importorskip("jsonschema")
yaml = pytest.importorskip("yaml")

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "harness/load/suite.schema.json").read_text())
SUITES = sorted([*ROOT.glob("suites/*.yaml"), *ROOT.glob("suites/*/suite.yaml")])


@pytest.mark.parametrize("suite", SUITES, ids=lambda path: str(path.relative_to(ROOT)))
def test_each_example_is_valid(suite):
    jsonschema.validate(yaml.safe_load(suite.read_text()), SCHEMA)


@pytest.mark.parametrize(
    "keys",
    [
        "limits: {memroy: 1}",
        "expect: {verdict: harness_error}",
        "compare: loosely",
        "args: word",
    ],
)
def test_a_mistake_is_not(keys):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(
            yaml.safe_load(f"tests: [{{name: t, run: cat, {keys}}}]"), SCHEMA
        )
