#!/usr/bin/env python3
"""Every link in the manual leads to a file and a heading, and the README leads to every page."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
README = TOP / "README.md"
PAGES = [README, *TOP.glob("docs/*.md"), *TOP.glob("deploy/*/README.md")]


def prose(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page: Path) -> Iterator[tuple[Path, str]]:
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / name).resolve() if name else page, anchor


def faults() -> Iterator[str]:
    for page in PAGES:
        for target, anchor in links(page):
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page} links to {target}#{anchor}, which does not exist"
    for page in set(PAGES) - {README, *(target for target, _ in links(README))}:
        yield f"the README does not link to {page}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
