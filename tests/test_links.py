"""Every relative link in the README, the changelog and the manual leads to a file, and to its heading."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors_of(page):
    """The anchors that GitHub makes of the headings: lower case, no punctuation, and dashes for spaces."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links_of(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose_of(page)) if "://" not in link]


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_resolves(page):
    assert [link for link in relative_links_of(page) if not resolves(link, page)] == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `title`, here\n[a](#a-title-here) [b](page.md#gone) [c](gone.md)", encoding="utf-8")
    assert [resolves(link, page) for link in relative_links_of(page)] == [True, False, False]


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    assert {page.name for page in MANUAL if page != index} <= set(relative_links_of(index))
