"""Every option, under the heading that `--help` gives it. Its settings are keywords of `add_argument`."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from typing import Any

from symcount import Engine
from symcount._cli import values

# argparse takes a value such as -X-O----- for an option. So it gets this prefix, which no argument can hold.
VERBATIM_PREFIX = "\0"
VERBATIM_OPTIONS = ("--board", "--marks")


class _Once(Action):
    """Refuses two different values. argparse would keep the last, and drop the first in silence."""

    def __call__(self, parser: ArgumentParser, args: Namespace, value: Any, flag: str | None = None) -> None:
        if getattr(args, self.dest) not in (None, value):
            raise ArgumentError(self, "it is given twice, with different values; give it once")
        setattr(args, self.dest, value)


class _JoinedByCommas(Action):
    """Adds up the values of a repeated option, for a list that the library takes as one text."""

    def __call__(self, parser: ArgumentParser, args: Namespace, value: Any, flag: str | None = None) -> None:
        earlier = getattr(args, self.dest)
        setattr(args, self.dest, value if earlier is None else f"{earlier},{value}")


def _flag(help: str) -> dict[str, Any]:
    return {"action": "store_true", "help": help}


def _value(metavar: str, type: Any, help: str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "type": type, "help": help, "action": _Once, **more}


def _verbatim(metavar: str, help: str) -> dict[str, Any]:
    return _value(metavar, lambda text: text.removeprefix(VERBATIM_PREFIX), help)


def _choice(choices: str, help: str, **more: Any) -> dict[str, Any]:
    return {"choices": choices.split(), "help": help, "action": _Once, **more}


OPTIONS: dict[str, dict[str, dict[str, Any]]] = {
    "the game": {
        "-k": _value("K", values.whole, "marks in a row that win (default: the shortest side)"),
        "--wrap": _flag("lines go on across the edges"),
        "--gravity": _flag("marks fall to the bottom"),
        "--no-diagonals": _flag("only lines along an axis win"),
        "--misere": _flag("swaps the winner, so whoever completes a line loses"),
        "--pieces": _choice("own either same", "each move puts the mover's mark, X or O at will, or X"),
        "--maker": _value("X|O", str, "this player wants a line, and the other wins on a full board"),
        "--turns": _value("TEXT", str, "who puts each mark: XXO repeats, and so does the end of 'X(OOXX)'"),
        "--blocked": _value(
            "CELLS", values.cells, "cells that are out of play: 4 or 0,8 or 'b2 a3'", action="extend"
        ),
        "--losing": _value("K", values.whole, "so many in a row lose, unless the same move wins"),
        "--exact": _flag("more than K in a row is no line"),
        "--pattern": _value("ROWS", str, "in place of K in a row, this figure, such as XX./.XX"),
        "--all-symmetries": _flag("use every permutation of the cells that keeps the lines"),
        "--board": _verbatim("TEXT", "start from XO./..X/O.."),
        "--board-file": _value("PATH", values.not_empty, "the board from a file; - is standard input"),
        "--marks": _verbatim("EMPTY,X,O", "what stands for each on that board, such as -1,0,1 or .bw"),
        "--order": _choice("rows columns", "how it is listed; columns are each from the bottom"),
        "--turn": _value("X|O", str, "who is next on that board (default: as if X began)"),
        "--drop": _value("COLUMNS", str, "then drop marks into these columns: 4453 or ddec"),
        "--first-column": _value("0|1", values.whole, "the number of the first of them (default: 1)"),
        "--play": _value(
            "CELLS",
            str,
            "or play these cells: 4,0,8 or 'b2 a3' or '(1,1) (0,0)'; with either piece, 'O4 Xa3'",
        ),
    },
    "the question": {
        "--sizes": _value("A..B", values.sizes, "the values of N, such as 1..8", required=True),
        "--up-to": _choice("symmetry equivalent-moves", "count classes (equivalent-moves: games only)"),
        "--max-ply": _value("N", values.whole, "stop when N marks are on the board"),
        "--trust-symmetries": _flag("check the model's own `symmetries` only on a sample of the positions"),
        "-p": _value("P", values.chance, "the chance that a cell gets X, such as 0.3 or 1/3"),
        "--by-marks": _flag("count the X's too, as powers of t"),
        "--fills": _flag("list the full boards of X's and O's"),
        "--games": _flag("list the move sequences"),
        "--x": _value("PLAYER", values.player, "how X plays: random (the default), depth-N, perfect or best"),
        "--o": _value(
            "PLAYER", values.player, "how O plays; depth-N sees N plies ahead, and best exploits the other"
        ),
        "--value-only": _flag("only who wins and one move that shows it, which reaches further"),
        "--only": _choice("values games odds", "leave out the other parts, and give this one all the time"),
        "--final": _flag("only boards on which the game is over"),
        "--with": _value(
            "COLUMNS",
            values.extras,
            "any of value, best-moves, fastest-moves, move-values, games, plies; "
            "for label or a sample, canonical too",
            dest="extras",
            action="extend",
        ),
        "--sample": _value("N", values.whole, "only N positions, drawn from random play at --max-ply"),
        "--samples": _value("N", values.whole, "how many to draw (default: 100,000)"),
        "--seed": _value("N", values.whole, "repeat an earlier run (default: a new seed, which is shown)"),
        "--confidence": _value("C", float, "the level of the intervals (default: 0.95)"),
    },
    "the file": {
        "--columns": _value(
            "LIST",
            values.not_empty,
            "those that hold the position, then any that says who is next: names, or such as 2-10",
            action=_JoinedByCommas,
        ),
        "--skip-bad": _flag("leave out stray rows that hold no legal position, and say how many"),
    },
    "the page": {
        "--port": _value("N", values.port, "listen on this port of 127.0.0.1 (default: any that is free)"),
        "--no-browser": _flag("print the address, and do not open it"),
    },
    "the output": {
        "--field": _value("NAME", str, "the figure to give: a field, or a sum such as o_only+neither"),
        "--by-ply": _flag("a row for each ply; for fills, for each number of X's"),
        "--explain": _flag("count up to symmetry, and show what each kind of symmetry fixes"),
        "--format": _choice("table json csv", "how to write it"),
        "-o": _value("PATH", values.not_empty, "write to a file, whole or not at all", dest="output"),
    },
    "the cost": {
        "--method": _choice(" ".join(Engine.methods()), "a named method never falls back"),
        "--threads": _value("N", values.whole, "default: every core"),
        "--memory-limit": _value("SIZE", values.memory, "such as 2GB (default: most of what is available)"),
        "--time-limit": _value("SECONDS", float, "give up after so long in all"),
        "--checkpoint": _value("DIR", values.not_empty, "save work here; the same command goes on from it"),
        "--scheduler": _value("ADDRESS", values.not_empty, "run on the workers of this Dask scheduler"),
        "--table": _value("PATH", values.not_empty, "look positions up in this saved table or opening book"),
        "--forecast": _flag("show the method, memory and time, and count nothing"),
        "--verify": _flag("recompute by a second method, and compare"),
    },
}

# The rest of this file replaces the settings above for some commands: `sequence`, `graph` and `label`.

K_FOR_EACH_N = _value(
    "K", values.whole_or_linear, "marks in a row that win: 3 or N-1 (default: the shortest side)"
)

FOR_A_MODEL: dict[str, dict[str, Any]] = {
    "--max-ply": {"help": "stop N moves from the start"},
    "--by-ply": {"help": "a row for each ply"},
}

FOR_A_FILE: dict[str, dict[str, Any]] = {
    "--marks": {"help": "what stands for each in the file, such as -1,0,1 or .bw"},
    "--order": {"help": "how the file lists a board's cells; columns are each from the bottom"},
    "--turn": {"metavar": "X|O|either", "help": "who began, unless a turn column tells (default: X)"},
    "--first-column": {"help": "the number of the first column, in moves under gravity (default: 1)"},
}
