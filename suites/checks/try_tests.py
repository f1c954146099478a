"""Runs a student's test_sorting.py against the module whose source is on stdin, and prints their verdict."""

import contextlib
import sys
import types
import unittest

sorting = types.ModuleType("sorting")
exec(sys.stdin.read(), vars(sorting))  # noqa: S102 (the source is the suite's own)
sys.modules["sorting"] = sorting

with contextlib.redirect_stdout(sys.stderr):
    tests = unittest.defaultTestLoader.loadTestsFromName("test_sorting")
    result = unittest.TextTestRunner().run(tests)
print("accepted" if result.wasSuccessful() else "rejected")
