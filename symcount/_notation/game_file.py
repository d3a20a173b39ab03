"""Game files: a game as JSON, read and written. docs/formats.md describes the format.

    {"shape": [5, 5], "k": 4}                  the arguments of `Game.grid`
    {"cells": 3, "lines": [[0, 1], [1, 2]]}    the arguments of `Game`

Either kind may also have variants, such as "misere", and a position, as "board" and "turn".
"""

import json
import re
from typing import Any

from symcount._errors import InvalidGameError, brief
from symcount._notation import Writing, read_cells, read_position
from symcount._notation.glyphs import decode
from symcount._rules.building import custom_rules, grid_rules
from symcount._rules.grid import Grid
from symcount._rules.play import Play
from symcount._rules.rules import DEFAULTS, Rules
from symcount._rules.start import Start
from symcount._rules.text import board_text
from symcount._views.json_keys import refusing_repeats
from symcount._views.wording import in_a_game_file

VERSION = 3

_CUSTOM_KEYS = ("cells", "lines", "symmetries", "columns", "points")
_ONLY_FOR_GRIDS = ("exact", "pattern")
_COMMON_KEYS = ("version", "all_symmetries", "board", "turn")
_EXAMPLE = '{"shape": [5, 5], "k": 4}'


def read_game(source: str | bytes) -> Start:
    """The game in a game file, or in the command line's JSON output."""
    with in_a_game_file():
        return _game_in(source)


def _game_in(source: str | bytes) -> Start:
    fields = _parse(decode(source, "game file", InvalidGameError))
    if isinstance(fields, dict) and "game" in fields and fields.keys().isdisjoint(_all_keys()):
        fields = fields["game"]  # a command's output, which holds its game
    if not isinstance(fields, dict):
        raise InvalidGameError(f"a game must be a JSON object, such as {_EXAMPLE}, not {brief(fields)}")
    _check_version(fields.get("version", VERSION))
    _check_keys(fields)
    rules = _rules_in(fields)
    board = fields.get("board")
    turn = fields.get("turn")
    if turn not in (None, "X", "O", "x", "o"):
        raise InvalidGameError(f'"turn" must be "X" or "O", not {brief(turn)}')
    return read_position(Play(rules), rules.empty_board if board is None else board, turn, Writing())


def _rules_in(fields: dict[str, Any]) -> Rules:
    arguments = {key: value for key, value in fields.items() if key not in _COMMON_KEYS}
    build = grid_rules if "shape" in fields else custom_rules
    rules = build(read_cells, **arguments)
    whole_group = fields.get("all_symmetries", False)
    if not isinstance(whole_group, bool):
        raise InvalidGameError(f'"all_symmetries" must be true or false, not {brief(whole_group)}')
    if whole_group:
        from symcount._rules.automorphisms import with_whole_group

        rules = with_whole_group(rules)
    return rules


def version_for(rules: Rules) -> int:
    """The earliest version that can hold these rules, for a game file and for a saved table.

    Version 1 has no variant but `misere`. Version 2 adds the other variants, and version 3 adds `points`.
    """
    if rules.points:
        return 3
    return 2 if rules.variants.keys() - {"misere"} else 1


def write_game(start: Start) -> str:
    rules = start.rules
    if rules.grid:
        arguments = rules.grid._asdict() | {"shape": list(rules.grid.shape)}
    else:
        arguments = {
            "cells": rules.cells,
            "lines": list(map(list, rules.lines)),
            "symmetries": list(map(list, rules.generators)),
            "columns": list(map(list, rules.columns)),
        }
    if rules.points:
        arguments["points"] = rules.points
    if rules.all_symmetries:
        arguments["all_symmetries"] = True
    # "misere" is written even when it is false: a stored proof must match this text key for key.
    fields = {"version": version_for(rules), **arguments, "misere": False, **rules.variants}
    fields |= {"board": board_text(start.marks, rules.shape), "turn": start.turn}
    return json.dumps(fields, separators=(",", ":"))


def _parse(text: str) -> object:
    if not text.strip():
        raise InvalidGameError(f"the game file is empty; it should hold JSON such as {_EXAMPLE}")
    try:
        return json.loads(
            text, object_pairs_hook=refusing_repeats(_repeated), parse_int=_bounded_int, parse_float=_number
        )
    except json.JSONDecodeError as fault:
        line = text.split("\n")[fault.lineno - 1]
        raise InvalidGameError(
            f"the game file is not valid JSON at line {fault.lineno}, column {fault.colno}, near "
            f"{brief(line[max(fault.colno - 10, 0) : fault.colno + 10])}: {fault.msg}. Write it like "
            f"{_EXAMPLE}, with plain double quotes, lower-case true and false, and no comments or "
            "trailing commas"
        ) from None
    except RecursionError:
        raise InvalidGameError("the game file is nested too deeply to be a game") from None


def _repeated(key: str) -> Exception:
    return InvalidGameError(f"the game file gives {brief(key)} twice; keep one")


def _bounded_int(digits: str) -> int:
    if len(digits) > 1000:
        raise InvalidGameError(f"the game file holds a number of {len(digits):,} digits, which is too long")
    return int(digits)


def _number(digits: str) -> int | float:
    """JSON has one kind of number, and some programs write 3 as 3.0."""
    whole = re.fullmatch(r"(-?[0-9]+)\.0+", digits)
    return _bounded_int(whole[1]) if whole else float(digits)


def _check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise InvalidGameError(f'"version" must be a whole number such as 1, not {brief(version)}')
    if version > VERSION:
        raise InvalidGameError(
            f"the game file is version {brief(version)}, and this symcount reads up to version {VERSION}; "
            "upgrade symcount to open it"
        )


def _grid_keys() -> tuple[str, ...]:
    return (*Grid._fields, *DEFAULTS)


def _custom_keys() -> tuple[str, ...]:
    return (*_CUSTOM_KEYS, *(name for name in DEFAULTS if name not in _ONLY_FOR_GRIDS))


def _all_keys() -> tuple[str, ...]:
    return tuple(dict.fromkeys(_grid_keys() + _custom_keys() + _COMMON_KEYS))


def _check_keys(fields: dict[str, Any]) -> None:
    known = _all_keys()
    for key in fields:
        if key not in known:
            from difflib import get_close_matches

            close = get_close_matches(key.lower(), known, n=1)
            advice = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(known)}"
            raise InvalidGameError(f"unknown key {brief(key)} in the game file; {advice}")
    if ("shape" in fields) == ("cells" in fields):
        raise InvalidGameError(
            'a game file has either "shape", for a grid, or "cells" and "lines", for a custom game; '
            f"this one has {'both' if 'shape' in fields else 'neither'}"
        )
    kind = "a grid" if "shape" in fields else "a custom game"
    allowed = _grid_keys() if "shape" in fields else _custom_keys()
    for key in fields:
        if key not in allowed + _COMMON_KEYS:
            raise InvalidGameError(f"{key!r} does not apply to {kind}, which takes {', '.join(allowed)}")
    if "cells" in fields and "lines" not in fields:
        raise InvalidGameError('a custom game needs "lines", the lists of cells that win')
