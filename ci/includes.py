"""Reads the project's #include lines. Run it from the top of the checkout.

check       Fails unless each folder includes only what its CMake target depends on,
            docs/architecture.md names exactly the folders that each includes,
            and each file that calls fmt::join includes its header.
affected    Reads paths, and prints them with every file that includes one, however indirectly.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

Graph = dict[str, set[str]]

PRODUCT = ("harness", "reports")
EVERYTHING = (*PRODUCT, "suites", "targets", "tests")
MAP = "docs/architecture.md"


def read_sources(folders: Iterable[str]) -> dict[str, str]:
    return {
        str(path): path.read_text(errors="replace")
        for folder in folders
        for path in sorted(Path(folder).rglob("*"))
        if path.suffix in (".c", ".h", ".cpp", ".hpp")
    }


def included_by(text: str) -> list[str]:
    return re.findall(r'^#include "(.*)"', text, re.MULTILINE)


def folder_of(path: str) -> str:
    """harness/box/helper/main.cpp lies in box, and reports/html/parts.cpp in reports."""
    return path.removeprefix("harness/").split("/")[0]


def reachable(graph: Graph, starts: Iterable[str]) -> set[str]:
    found = set(starts)
    pending = list(found)
    while pending:
        new = graph.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


def linked_folders(cmake: str) -> Graph:
    """The libraries that each folder's target names. usbox-harness is the target of cli."""
    libraries = re.findall(r"^usbox_library\((\w+) ([^)]*)\)", cmake, re.MULTILINE)
    program = re.findall(r"target_link_libraries\(usbox-harness ([^)]*)\)", cmake)
    return {
        name: set(re.findall(r"usbox_(\w+)", arguments))
        for name, arguments in [*libraries, ("cli", " ".join(program))]
    }


def documented_folders(page: str) -> Graph:
    """The last column of each row such as | `harness/box` | Its job | `model`, `os` |."""
    rows = re.findall(r"^\| `(harness/\w+|reports)` \|.*\|(.*)\|$", page, re.MULTILINE)
    return {folder_of(path): set(re.findall(r"`(\w+)`", cell)) for path, cell in rows}


def dependence_faults(
    sources: dict[str, str], linked: Graph, documented: Graph
) -> Iterator[str]:
    included: Graph = {folder_of(path): set() for path in sources}
    for path, text in sources.items():
        folder = folder_of(path)
        allowed = reachable(linked, [folder])
        for header in included_by(text):
            included[folder].add(folder_of(header))
            if folder_of(header) not in allowed:
                yield f"{path}: includes {header}, but {folder} does not link {folder_of(header)}"
    for folder in sorted(included.keys() | documented.keys()):
        if folder not in included:
            yield f"{MAP}: has a row for {folder}, which holds no code"
        elif documented.get(folder) != included[folder] - {folder}:
            names = [f"`{name}`" for name in sorted(included[folder] - {folder})]
            yield f"{MAP}: the row of {folder} must end with: {', '.join(names) or 'nothing'}"


def join_faults(sources: dict[str, str]) -> Iterator[str]:
    """fmt 11 moved fmt::join to this header, which no compiler here would miss."""
    for path, text in sources.items():
        if "fmt::join" in text and "#include <fmt/ranges.h>" not in text:
            yield f"{path}: fmt::join needs #include <fmt/ranges.h>"


def affected_files(sources: dict[str, str], changed: Iterable[str]) -> set[str]:
    includers: Graph = {}
    for path, text in sources.items():
        for header in included_by(text):
            beside = str(Path(path).parent / header)
            target = beside if beside in sources else header
            includers.setdefault(target, set()).add(path)
    return reachable(includers, changed)


def check() -> int:
    linked = linked_folders(Path("CMakeLists.txt").read_text())
    documented = documented_folders(Path(MAP).read_text())
    faults = [
        *dependence_faults(read_sources(PRODUCT), linked, documented),
        *join_faults(read_sources(EVERYTHING)),
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


def main() -> int:
    if sys.argv[1:] == ["check"]:
        return check()
    if sys.argv[1:] == ["affected"]:
        changed = sys.stdin.read().splitlines()
        print(*sorted(affected_files(read_sources(EVERYTHING), changed)), sep="\n")
        return 0
    print(__doc__, file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
