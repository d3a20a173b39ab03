"""The manual shows what the commands print, and the command line's page names every option."""

import re
from pathlib import Path

import pytest
from command_line import symcount

from symcount._cli.options import OPTIONS
from symcount._cli.parser import SYMCOUNT

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "command-line.md").read_text(encoding="utf-8")
PAGES = PAGE + (DOCS / "review.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```console\n\$ symcount (.*?)\n(.*?)```", PAGES, re.DOTALL))


@pytest.mark.parametrize("line", EXAMPLES)
def test_an_example_prints_what_is_shown(line):
    assert symcount(line, one_stream=True)[:2] == (0, EXAMPLES[line])


def test_the_page_is_complete():
    assert len(EXAMPLES) == PAGES.count("$ symcount") > 0
    for name in [*SYMCOUNT.commands, *(flag for group in OPTIONS.values() for flag in group)]:
        assert re.search(f"`{name}[` ]", PAGE), name
