"""Every relative link and anchor in the documentation leads somewhere."""

import re

import pytest
from support.paths import ROOT

USER_PAGES = sorted(ROOT.glob("docs/*.md"))
DEV_PAGES = sorted(ROOT.glob("docs/dev/*.md"))
PAGES = [
    *sorted(ROOT.glob("*.md")),
    *USER_PAGES,
    *DEV_PAGES,
    *sorted(ROOT.glob("editors/*/*.md")),
    *sorted(ROOT.glob("editors/*/walkthrough/*.md")),
    *sorted(ROOT.glob("examples/**/*.md")),
]


def without_code_blocks(page):
    return re.sub(r"^ *(`{3,}).*?^ *\1", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", without_code_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "", without_code_blocks(page))
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_resolve(page):
    assert not broken_links(page)


def test_a_broken_link_or_anchor_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# nvcc's `-G` flag\n```sh\n# comment\n[a](code.md)\n```\n"
        "[a](#nvccs--g-flag) [b](page.md#comment) [c](gone.md) [d](#gone) [e](https://example.org)\n"
    )
    assert broken_links(page) == ["page.md#comment", "gone.md", "#gone"]


@pytest.mark.parametrize(("index", "pages"), [("README.md", USER_PAGES), ("CONTRIBUTING.md", DEV_PAGES)])
def test_every_page_is_listed(index, pages):
    text = (ROOT / index).read_text()
    assert not [page.name for page in pages if f"({page.relative_to(ROOT)})" not in text]


def test_pages_that_the_sources_name_exist():
    folders = ("server", "protocol", "scripts", "tools", "tests/bench", "editors/vscode/src")
    files = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file()]
    named = {
        name.decode()
        for path in files
        if "__pycache__" not in path.parts
        for name in re.findall(rb"(?<![\w/])docs/[\w/-]+\.md", path.read_bytes())
    }
    assert named
    assert not [name for name in named if not (ROOT / name).exists()]
