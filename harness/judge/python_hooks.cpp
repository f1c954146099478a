#include "harness/judge/hook_sources.hpp"

namespace usbox {

const std::string_view python_hooks_source =
    R"hook("""Has pytest and unittest run only some cases, and notes what gradescope-utils' decorators say of each.

Python imports this at start-up, as sitecustomize or usercustomize. USBOX_CASES and USBOX_GROUPS name files
of NUL-ended names: the cases to run, and the classes whose modules may be imported, where none means all.
USBOX_MARKS names the file that gets a <testcase> for each decorated case, and USBOX_STEERED one that is
made to show that this was imported. PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # Importing typing would slow down every Python that a test starts.
if TYPE_CHECKING:
    from typing import Any


def read_names(variable: str) -> set[str] | None:
    if variable not in os.environ:
        return None
    with open(os.environ[variable], encoding="utf-8", errors="replace", newline="") as file:
        return set(file.read().split("\0")[:-1])


CASES = read_names("USBOX_CASES")
GROUPS = read_names("USBOX_GROUPS")
MARKS = os.environ.get("USBOX_MARKS")
ALL_MARKS = ("weight", "score", "visibility", "hide_errors")


def is_selected(group: str, name: str) -> bool:
    if CASES is None or name in CASES:
        return True
    # A report may put a prefix before its classes' names.
    return any(("." + case).endswith("." + group + "." + name) for case in CASES)


def may_import(path: str) -> bool:
    module = os.path.splitext(os.path.basename(path))[0]
    return not GROUPS or any("." + module + "." in "." + group + "." for group in GROUPS)


def note_marks(group: str, name: str, function: object, marks: tuple[str, ...] = ALL_MARKS) -> None:
    if MARKS is None:
        return
    from xml.etree import ElementTree

    case = ElementTree.Element("testcase", classname=group, name=name)
    properties = ElementTree.SubElement(case, "properties")
    for mark in marks:
        value = getattr(function, "__" + mark + "__", None)
        if value is not None:
            ElementTree.SubElement(properties, "property", name=mark, value=str(value))
    with open(MARKS, "ab") as file:
        file.write(ElementTree.tostring(case))


def names_of_item(item: Any) -> tuple[str, str]:
    """The class and the name that pytest's report gives a test."""
    address, bracket, parameters = item.nodeid.partition("[")
    path, *inner = address.split("::")
    if path.endswith(".py"):
        path = path[: -len(".py")]
    *group, name = [path.replace("/", "."), *inner]
    return ".".join(group), name + bracket + parameters


def pytest_configure(config: Any) -> None:
    if CASES is not None:
        config.option.continue_on_collection_errors = True
        config.option.maxfail = 0


def pytest_collectstart(collector: Any) -> None:
    if type(collector).__name__ == "Module" and not may_import(collector.nodeid):
        collector.collect = list


def pytest_collection_modifyitems(items: list[Any]) -> None:
    items[:] = [item for item in items if is_selected(*names_of_item(item))]


def pytest_runtest_makereport(item: Any, call: Any) -> None:
    if call.when == "call" or (call.when == "setup" and call.excinfo):
        owner = getattr(item, "cls", None)
        function = getattr(owner, item.name, None) or getattr(item, "obj", None)
        note_marks(*names_of_item(item), function)


def pytest_sessionfinish(session: Any, exitstatus: int) -> None:
    no_tests_collected = 5
    if CASES is not None and exitstatus == no_tests_collected:
        session.exitstatus = 0


def names_of_test(test: Any) -> tuple[str, str]:
    group, _, name = test.id().rpartition(".")
    return group.replace("__main__.", ""), name


def note_marks_of_test(test: Any) -> None:
    method = getattr(test, test._testMethodName, None)
    note_marks(*names_of_test(test), method)
    # gradescope-utils' own report has other names for a test, and every mark but this.
    if hasattr(method, "__hide_errors__"):
        for name in filter(None, (str(test), test.shortDescription())):
            note_marks("", name, method, ("hide_errors",))


def report_failed_subtests(unittest: Any, result: Any) -> None:
    """gradescope-utils' runner leaves a test out of its report if a subtest fails."""
    add_subtest = getattr(result, "addSubTest", None) if hasattr(result, "processResult") else None
    if getattr(add_subtest, "__func__", None) is not unittest.TestResult.addSubTest:
        return
    reported = set()

    def add_and_report(test: Any, subtest: Any, error: Any) -> None:
        unittest.TestResult.addSubTest(result, test, subtest, error)
        if error is not None and test.id() not in reported:
            reported.add(test.id())
            result.processResult(test, error)

    result.addSubTest = add_and_report


def patch_unittest(unittest: Any) -> None:
    run_suite = unittest.TestSuite.run
    match_path = unittest.TestLoader._match_path

    def is_kept(test: Any) -> bool:
        stands_for_failed_import = type(test).__module__ == "unittest.loader"
        if CASES is None or stands_for_failed_import or not isinstance(test, unittest.TestCase):
            return True
        # gradescope-utils names a test by its description.
        return is_selected(*names_of_test(test)) or str(test) in CASES or test.shortDescription() in CASES

    def run(suite: Any, result: Any, *arguments: Any, **options: Any) -> Any:
        suite._tests = list(filter(is_kept, suite._tests))
        # A runner that is given no test may write no report.
        if CASES == set() and not suite._tests:
            suite.addTest(unittest.FunctionTestCase(lambda: None))
        tests = [test for test in suite._tests if isinstance(test, unittest.TestCase)]
        report_failed_subtests(unittest, result)
        try:
            return run_suite(suite, result, *arguments, **options)
        finally:
            for test in tests:
                note_marks_of_test(test)

    def matches(loader: Any, path: str, *arguments: Any) -> bool:
        return may_import(path) and bool(match_path(loader, path, *arguments))

    unittest.TestSuite.run = run
    unittest.TestLoader._match_path = matches


class UnittestFinder:
    """Patches unittest when it is imported, so that a program which never imports it is left alone."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != "unittest":
            return None
        import importlib.util

        sys.meta_path.remove(self)
        spec: Any = importlib.util.find_spec(name)
        execute = spec.loader.exec_module

        def execute_and_patch(module: Any) -> None:
            execute(module)
            patch_unittest(module)

        spec.loader.exec_module = execute_and_patch
        return spec


if "usbox_hooks" not in sys.modules:
    sys.modules["usbox_hooks"] = sys.modules[__name__]
    if "USBOX_STEERED" in os.environ:
        open(os.environ.pop("USBOX_STEERED"), "ab").close()
    sys.meta_path.insert(0, UnittestFinder())
    plugins = os.environ.get("PYTEST_PLUGINS", "").split(",")
    os.environ["PYTEST_PLUGINS"] = ",".join(dict.fromkeys(filter(None, [*plugins, "usbox_hooks"])))
)hook";

} // namespace usbox
