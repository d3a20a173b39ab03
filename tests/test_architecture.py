"""The public surface is a promise, and imports point one way."""

import ast
import dataclasses
import functools
import graphlib
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import symcount
from symcount import strategies
from symcount._rules.grid import Grid
from symcount._rules.rules import DEFAULTS

PACKAGE = Path(symcount.__file__).parent
# From the top down. A module may import only from its own part and those below.
PARTS = [
    "__main__",
    "_cli",
    "_explorer",
    "strategies",
    "examples",
    "__init__",
    "_graph",
    "_questions",
    "_planner",
    "_strips",
    "_methods",
    "_walks",
    "_arithmetic",
    "_costs",
    "_contract",
    "_tables",
    "_proofs",
    "_runtime",
    "_sheets",
    "_game",
    "_notation",
]
PARTS += ["_rules", "_errors", "_results", "_views"]

SAMPLING = "*, samples=100000, seed=None, confidence=0.95, engine=None"
VARIANTS = "misere=False, pieces='own', maker=None, turns='XO', blocked=(), losing=None"
SIGNATURES = {
    "count_tic_tac_toe_games": "board=None, turn='X'",
    "count_games": "game, *, up_to=None, max_ply=None, engine=None",
    "count_positions": "game, *, up_to=None, max_ply=None, engine=None",
    "iter_positions": "game, *, up_to=None, max_ply=None, engine=None",
    "outcome_table": "game, *, engine=None",
    "random_play_odds": "game, *, max_ply=None, engine=None",
    "count_fills": "game, *, up_to=None, board=None, engine=None",
    "fill_odds": "game, p=Fraction(1, 2), *, board=None, engine=None",
    "iter_fills": "game, *, up_to=None, board=None",
    "iter_games": "game, *, up_to=None",
    "gallery": "game, items, *, notes=()",
    "burnside_table": "question, game, *, engine=None, **arguments",
    "fill_generating_function": "width, k, *, diagonals=True, by_marks=False, engine=None",
    "cycle_index": "game",
    "count_colorings": "game, colors",
    "game_value": "game, *, engine=None",
    "best_move": "game, *, engine=None",
    "value_and_move": "game, *, engine=None",
    "prove": "game, *, engine=None",
    "solve": "game, *, engine=None",
    "count_values": "game, *, up_to=None, engine=None",
    "count_perfect_games": "game, *, up_to=None, engine=None",
    "estimate_games": f"game, {SAMPLING}",
    "estimate_random_play_odds": f"game, {SAMPLING}",
    "estimate_fill_odds": f"game, p=Fraction(1, 2), *, board=None,{SAMPLING.removeprefix('*,')}",
    "iter_position_arrays": "game, *, up_to=None, max_ply=None, engine=None",
    "sample_positions": "game, n, *, ply, seed=None, engine=None",
    "play_odds": "game, *, x='random', o='random', engine=None",
    "label_file": "game, file, *, extras=(), table=None, columns=None, marks=None, order='rows', first=None, "
    "turn=None, on_bad=None, on_note=None, engine=None",
    "solved_table": "game, *, max_ply=None, engine=None",
    "move_values": "game, *, engine=None",
    "review": "game, moves, *, engine=None",
    "evaluate_policy": "game, policy, *, side, engine=None",
    "label_boards": "game, batches, *, extras=(), engine=None",
    "compare_moves": "game, *, max_ply=None, engine=None",
    "forecast": "question, game, *, engine=None, **arguments",
    "verify": "question, game, *, engine=None, **arguments",
    "state_graph": "model, *, max_ply=None, trust_symmetries=False, engine=None",
    "Model": "start, moves, outcome=None, *, symbols='.XO', stuck=None, players=2, counters=(), "
    "symmetries=None",
    "Engine": "method='auto', threads=None, memory_limit=None, checkpoint=None, cluster=None, progress=None, "
    "time_limit=None, table=None",
    "Game": "cells, lines, *, symmetries=(), columns=(), " + VARIANTS + ", points=None",
}
GAME_METHODS = {
    "grid": "shape, k=None, *, wrap=False, gravity=False, diagonals=True, "
    f"{VARIANTS}, exact=False, pattern=None",
    "named": "name",
    "from_json": "source",
    "to_json": "self",
    "with_all_symmetries": "self",
    "at": "self, board, *, turn=None, marks=None, order='rows'",
    "play": "self, *cells",
    "drop": "self, columns, *, first=1",
    "drop_moves": "self, columns, *, first=1",
    "read_moves": "self, text",
    "canonicalize": "self, board, *, marks=None, order='rows'",
}
GAME_PROPERTIES = (
    "cells lines columns misere symmetries group_order shape k wrap board ply turn moves outcome "
    "pieces maker turns blocked losing exact pattern points"
)
FIELDS = {
    "Tally": "x_wins o_wins draws unfinished total by_ply",
    "Fills": "x_only o_only both neither total by_marks",
    "Canonical": "board multiplicity permutation",
    "Position": "board ply turn outcome multiplicity",
    "Fill": "board x_marks kind multiplicity",
    "PlayedGame": "moves board outcome multiplicity",
    "Gallery": "svg",
    "BurnsideTerm": "name symmetry size fixed",
    "Solution": "value best_moves plies fastest_moves",
    "Estimate": "value low high confidence samples seed",
    "Move": "cells columns games odds solution",
    "Reviewed": "move player before after better",
    "Evaluation": "against_random against_perfect against_best_response exploitability",
    "Forecast": "method fits memory seconds",
    "Labels": "reachable value plies best",
    "PositionArrays": "boards ply turn final outcome multiplicity",
    "Verified": "result methods by_checksum",
    "Counts": "by_outcome total by_ply",
    "GraphSolution": "value plies best",
    "GraphMove": "boards outcome value plies",
    "GraphArrays": "boards counters turn ply multiplicity final outcome indptr indices",
}
VALUE_ERRORS = ["InvalidGameError", "InvalidBoardError", "InvalidArgumentError", "UnsupportedError"]
ERRORS = [
    "SymcountError",
    "TooLargeError",
    "CheckpointError",
    "ClusterError",
    "VerificationError",
    *VALUE_ERRORS,
]


def parameters(function):
    bare = [p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values()]
    return str(inspect.Signature(bare))[1:-1]


def test_the_public_names():
    classes = {"Board", "OutcomeTable", "Proof", "SolvedTable", "StateGraph"}
    assert set(symcount.__all__) == {*SIGNATURES, *FIELDS, *ERRORS, *classes}
    assert set(strategies.__all__) == {"games", "positions", "move_sequences", "symmetries"}
    assert {name for name in dir(symcount.Game) if name[0] != "_"} == {
        *GAME_METHODS,
        *GAME_PROPERTIES.split(),
    }


def test_the_names_that_load_on_first_use_are_like_the_rest():
    assert set(symcount.__all__) <= set(dir(symcount))
    assert not hasattr(symcount, "galleries")


def test_the_signatures():
    assert {name: parameters(getattr(symcount, name)) for name in SIGNATURES} == SIGNATURES
    assert {name: parameters(getattr(symcount.Game, name)) for name in GAME_METHODS} == GAME_METHODS


@pytest.mark.parametrize("name", FIELDS)
def test_the_fields_of_the_results(name):
    fields = dataclasses.fields(getattr(symcount, name))
    assert [field.name for field in fields if field.kw_only] == FIELDS[name].split()


@pytest.mark.parametrize("name", ERRORS)
def test_the_errors(name):
    assert issubclass(getattr(symcount, name), symcount.SymcountError)
    assert issubclass(getattr(symcount, name), ValueError) == (name in VALUE_ERRORS)


def imports(of="symcount"):
    """Each (importer, imported) from the package into `of`, as tuples of names.

    It includes the imports inside functions, and those that are only for the type checker.
    """
    return [(importer, name[1:] or ("__init__",)) for importer, name in every_import() if name[0] == of]


@functools.cache
def every_import(package=PACKAGE):
    found = []
    for path in package.rglob("*.py"):
        importer = path.relative_to(package).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found += [(importer, tuple(alias.name.split("."))) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                for alias in node.names:  # what is taken from a folder may be a module of it
                    name = (*node.module.split("."), alias.name)
                    place = package.parent.joinpath(*name)
                    is_module = {alias.name, f"{alias.name}.py"} & names_in(place.parent)
                    found.append((importer, name if is_module else name[:-1]))
    return found


def names_in(folder):
    """As they are spelled, since some file systems would take `Board.py` for `board.py`."""
    return {path.name for path in folder.iterdir()} if folder.is_dir() else set()


def circle_in(package):
    """The modules of one circle of imports, or None if there is no circle."""
    needs = {}
    for importer, imported in every_import(package):
        module = ".".join((package.name, *importer)).removesuffix(".__init__")
        needs.setdefault(module, set()).add(".".join(imported))
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        return set(error.args[1])
    return None


def test_no_modules_import_each_other_in_a_circle():
    assert circle_in(PACKAGE) is None


def test_a_circle_is_found_even_inside_a_function(tmp_path):
    (package := tmp_path / "ring").mkdir()
    (package / "__init__.py").write_text("from ring.first import name")
    (package / "first.py").write_text("def load():\n    from ring import second")
    (package / "second.py").write_text("import ring")
    assert circle_in(package) == {"ring", "ring.first", "ring.second"}


def test_imports_point_down():
    upward = {(a, b[0]) for a, b in imports() if PARTS.index(a[0]) > PARTS.index(b[0])}
    assert upward == set()


def test_the_command_line_uses_only_the_public_api_the_views_and_the_comparison_of_moves():
    used = {b for a, b in imports() if a[0] == "_cli"}
    assert {b for b in used if b[0] not in ("_cli", "_explorer", "__init__", "_views")} == {
        ("_questions", "moves")
    }


def test_each_folder_says_what_to_read():
    """Its `__init__.py` names every file in it."""
    folders = (
        "_cli _views "
        "_arithmetic _contract _costs _planner _proofs _questions _questions/labels _rules _tables _walks"
    )
    for folder in folders.split():
        guide = ast.get_docstring(ast.parse((PACKAGE / folder / "__init__.py").read_text(encoding="utf-8")))
        files = {path.stem for path in (PACKAGE / folder).glob("[a-z]*.py")}
        assert files - set(re.findall(r"\w+", guide)) == set(), folder


def test_no_method_knows_another():
    folders = {path.parent.name for path in PACKAGE.glob("_methods/*/__init__.py")}
    assert folders == {*symcount.Engine.methods(), "sampling"} - {"auto"}
    between = {(a[1], b[1]) for a, b in imports() if a[0] == b[0] == "_methods" and a[1] != b[1]}
    assert [pair for pair in between if pair[1] in folders] == []


def test_transfer_finds_its_boards_with_none_of_frontiers_code():
    def shared_files(method):
        used = {b for a, b in imports() if a[:2] == ("_methods", method)}
        return {b[1] for b in used if b[0] in ("_methods", "_walks", "_arithmetic")}

    assert shared_files("transfer") & shared_files("frontier") == {"burnside", "line_free"}


def test_numba_is_entered_by_one_door():
    importers = {a[:2] for package in ("numba", "llvmlite") for a, _ in imports(package)}
    assert importers == {("_runtime", "kernels"), ("_graph", "compiled")}
    assert (("_graph", "compiled", "__init__"), ("_runtime", "kernels")) in set(imports())


def test_every_keyword_of_a_grid_is_known_to_the_planner():
    """A field of `Rules` is a feature by itself. A new one of `Grid` needs a line in `Rules.features`."""
    assert Grid._fields == ("shape", "k", "wrap", "gravity", "diagonals")
    assert list(inspect.signature(symcount.Game.grid).parameters) == [*Grid._fields, *DEFAULTS]


def test_small_boards_load_nothing_heavy():
    script = """
import sys
from symcount import *
game = Game.grid((3, 3))
count_tic_tac_toe_games()
for question in (count_games, count_positions, count_fills, fill_odds, random_play_odds, outcome_table,
                 solve, count_values, count_perfect_games, iter_positions, iter_fills, iter_games):
    question(game)
print({"numpy", "numba", "sympy", "rich", "psutil"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
