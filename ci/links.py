"""Fails unless every link in the Markdown pages of a folder, and of its docs/, leads to a file and a heading.

Usage: links.py FOLDER
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def anchors_of(page: Path) -> list[str]:
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def broken_links(page: Path) -> Iterator[str]:
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text())
    for file, anchor in links:
        target = page.parent / file if file else page
        if not target.exists():
            yield f"{page}: there is no {file}"
        elif anchor and anchor not in anchors_of(target):
            yield f"{page}: {target.name} has no heading #{anchor}"


def main() -> None:
    folder = Path(sys.argv[1])
    pages = [folder / "README.md", folder / "CHANGELOG.md", *folder.glob("docs/*.md")]
    faults = [fault for page in pages for fault in broken_links(page)]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
