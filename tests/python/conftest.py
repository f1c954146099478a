import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def harness():
    def run(folder, *arguments):
        command = [os.environ["USBOX_HARNESS"], *arguments]
        return subprocess.run(
            command, cwd=folder, capture_output=True, text=True, check=False
        )

    return run
