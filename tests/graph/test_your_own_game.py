"""The page "Your own game": its files are run, and give what the page shows and what the oracle finds."""

import re
import runpy
from pathlib import Path

import pytest
from command_line import output
from random_models import assert_agrees, enumeration_of

from symcount import state_graph

PAGE = (Path(__file__).parents[2] / "docs" / "your-own-game.md").read_text(encoding="utf-8")
SOURCES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
OUTPUTS = re.findall(r"```console\n\$ symcount graph game.py\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("step", [1, 2, 3])
def test_a_step(step, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.py").write_text("\n".join(SOURCES[:step]), encoding="utf-8")
    assert output("graph game.py") == OUTPUTS[step - 1]
    model = runpy.run_path("game.py")["model"]
    assert_agrees(state_graph(model), enumeration_of(model))
