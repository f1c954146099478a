"""ci/container may skip on a developer's host, but not where every mode is wanted."""

import pathlib
import subprocess

import pytest

SCRIPT = pathlib.Path(__file__).parents[2] / "ci" / "container"


@pytest.mark.parametrize(
    ("all_modes", "status", "word"), [("", 0, "SKIPPED"), ("1", 1, "FAILED")]
)
def test_a_host_without_containers_fails_only_where_all_modes_are_wanted(
    tmp_path, all_modes, status, word
):
    (tmp_path / "unshare").symlink_to("/bin/false")
    environment = {
        "PATH": f"{tmp_path}:/usr/bin:/bin",
        "USBOX_TEST_ALL_MODES": all_modes,
    }
    finished = subprocess.run(
        [SCRIPT], env=environment, capture_output=True, text=True, check=False
    )
    assert finished.returncode == status
    assert finished.stdout.startswith(word)
