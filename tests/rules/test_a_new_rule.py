"""A rule that is added to `Rules` and `Play` alone fails safe.

The rule here is "most lines wins": play goes on until the board is full, and the player with more lines wins.
Every public function, method of `Game` and command must then agree with a plain enumeration, or be refused
with the rule's name. The last test fails until a new function or command is listed here.
"""

import inspect
import io
import json
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
from command_line import csv_rows, output, result
from command_line import symcount as run_command
from explorer.serving import lines_of

import symcount
from symcount import Engine, Game, TooLargeError, UnsupportedError
from symcount._cli.parser import SYMCOUNT, Group
from symcount._rules import building
from symcount._rules.play import Play
from symcount._rules.rules import DEFAULTS, LOSING_LINE, NO_LINE, WINNING_LINE, Rules

# The rule, as a contributor would add it


@dataclass(frozen=True)
class RulesWithMostLines(Rules):
    most_lines: bool = False

    @property
    def endings(self):
        return range(LOSING_LINE + 1) if self.most_lines else super().endings


def ending(play, board, cell, mark, usual=Play.ending):
    if not play.rules.most_lines:
        return usual(play, board, cell, mark)
    if board.bit_count() < play.rules.cells:
        return NO_LINE
    own, others = (len(play.completed(board, each)) for each in (mark, "XO".replace(mark, "")))
    if own == others:
        return NO_LINE
    return WINNING_LINE if own > others else LOSING_LINE


GAME_FILE = json.dumps({"shape": [2, 3], "k": 2, "most_lines": True})


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setattr(building, "Rules", RulesWithMostLines)
    monkeypatch.setitem(DEFAULTS, "most_lines", False)
    monkeypatch.setattr(Play, "ending", ending)
    return Game.from_json(GAME_FILE)


@pytest.fixture
def files(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.json").write_text(GAME_FILE)
    (tmp_path / "boards.csv").write_text("board\nXX.O..\n")


# The oracle. A position is the tuple of the cells played, and the board is    0 1 2
#                                                                              3 4 5

LINES = [{a, b} for a, b in combinations(range(6), 2) if abs(a % 3 - b % 3) <= 1]
SYMMETRIES = [(0, 1, 2, 3, 4, 5), (2, 1, 0, 5, 4, 3), (3, 4, 5, 0, 1, 2), (5, 4, 3, 2, 1, 0)]
GAMES = list(permutations(range(6)))
A_LINE_FOR_X = (0, 3, 1)  # which would end the usual game


def winner(moves):
    xs, os = (sum(line <= set(moves[first::2]) for line in LINES) for first in (0, 1))
    return "Draw" if xs == os else "XO"[xs < os]


def text(moves):
    marks = "".join("XO"[moves.index(cell) % 2] if cell in moves else "." for cell in range(6))
    return f"{marks[:3]}/{marks[3:]}"


def images(moves):
    return [tuple(symmetry[cell] for cell in moves) for symmetry in SYMMETRIES]


def free(moves):
    return [cell for cell in range(6) if cell not in moves]


def value(moves=()):
    if not free(moves):
        return winner(moves)
    preference = ["X", "Draw", "O"] if len(moves) % 2 == 0 else ["O", "Draw", "X"]
    return min((value((*moves, cell)) for cell in free(moves)), key=preference.index)


def best_moves(moves=()):
    return tuple(cell for cell in free(moves) if value((*moves, cell)) == value(moves))


def outcome(moves):
    return None if free(moves) else winner(moves)


def games_from(moves=()):
    return Counter(winner(each) for each in GAMES if each[: len(moves)] == moves)


def odds_from(moves=()):
    return {who: Fraction(count, games_from(moves).total()) for who, count in games_from(moves).items()}


POSITIONS = {text(each[:ply]): each[:ply] for each in GAMES for ply in range(7)}
CLASSES = {min(map(text, images(moves))): moves for moves in POSITIONS.values()}
OUTCOMES = {board: outcome(moves) for board, moves in POSITIONS.items()}


def perfect_games(moves=()):
    return sum(perfect_games((*moves, cell)) for cell in best_moves(moves)) if free(moves) else 1


def colorings():
    subsets = (cells for size in range(7) for cells in combinations(range(6), size))
    return len({min(tuple(sorted(image)) for image in images(cells)) for cells in subsets})


def figures(tally):
    """Of a `Tally`, or of its JSON."""
    fields = tally if isinstance(tally, dict) else vars(tally)
    names = {"X": "x_wins", "O": "o_wins", "Draw": "draws", None: "unfinished"}
    return {who: Fraction(fields[name]) for who, name in names.items() if Fraction(fields[name])}


def test_the_rule_changes_the_game(game):
    usual = Game.grid((2, 3), 2)
    assert set(games_from()) == {"X", "O", "Draw"}
    assert figures(symcount.count_games(usual)) != games_from()
    assert (usual.play(*A_LINE_FOR_X).outcome, game.play(*A_LINE_FOR_X).outcome) == ("X", None)


# Functions, and the methods of Game. Each of those that are answered gives (answer, expected).


def outcomes_in_arrays(game):
    marks, winners = {0: ".", 1: "X", -1: "O"}, {0: "Draw", 1: "X", -1: "O"}
    return {
        "/".join("".join(map(marks.get, row)) for row in board.tolist()): winners[code] if final else None
        for arrays in symcount.iter_position_arrays(game)
        for board, final, code in zip(arrays.boards, arrays.final, arrays.outcome.tolist(), strict=True)
    }


def solutions(game):
    found = (symcount.solve(game.play(*moves)) for moves in CLASSES.values())
    return [(solution.value, solution.best_moves, solution.plies) for solution in found]


def comparison(game):
    moves = symcount.compare_moves(game)
    return [(move.cells[0], figures(move.games), figures(move.odds), move.solution.value) for move in moves]


COMPARISON = [(cell, games_from((cell,)), odds_from((cell,)), value((cell,))) for cell in (0, 1)]
ANSWERED = {
    "count_games": lambda game: (figures(symcount.count_games(game)), games_from()),
    "count_games up to symmetry": lambda game: (
        figures(symcount.count_games(game, up_to="symmetry")),
        Counter(map(winner, {min(images(each)) for each in GAMES})),
    ),
    "random_play_odds": lambda game: (figures(symcount.random_play_odds(game)), odds_from()),
    "play_odds at random": lambda game: (figures(symcount.play_odds(game)), odds_from()),
    "count_positions": lambda game: (figures(symcount.count_positions(game)), Counter(OUTCOMES.values())),
    "count_positions up to symmetry": lambda game: (
        figures(symcount.count_positions(game, up_to="symmetry")),
        Counter(map(outcome, CLASSES.values())),
    ),
    "iter_positions": lambda game: ({p.board: p.outcome for p in symcount.iter_positions(game)}, OUTCOMES),
    "iter_position_arrays": lambda game: (outcomes_in_arrays(game), OUTCOMES),
    "iter_games": lambda game: (
        [(each.moves, each.outcome) for each in symcount.iter_games(game)],
        [(each, winner(each)) for each in GAMES],
    ),
    "gallery": lambda game: (
        f"{len(CLASSES)} classes"
        in symcount.gallery(game, symcount.iter_positions(game, up_to="symmetry")).svg,
        True,
    ),
    "outcome_table": lambda game: (
        {board: figures(tally) for board, tally in symcount.outcome_table(game).items()},
        {board: games_from(POSITIONS[board]) for board in CLASSES},
    ),
    "burnside_table of positions": lambda game: (
        sum(term.size * term.fixed.total for term in symcount.burnside_table(symcount.count_positions, game)),
        len(SYMMETRIES) * len(CLASSES),
    ),
    "count_colorings": lambda game: (symcount.count_colorings(game, 2), colorings()),
    "cycle_index": lambda game: (symcount.cycle_index(game)(2, 2), colorings()),
    "game_value": lambda game: (symcount.game_value(game.play(*A_LINE_FOR_X)), value(A_LINE_FOR_X)),
    "best_move": lambda game: (symcount.best_move(game) in best_moves(), True),
    "value_and_move": lambda game: (symcount.value_and_move(game), (value(), best_moves()[0])),
    "solve": lambda game: (
        solutions(game),
        [(value(moves), best_moves(moves), len(free(moves))) for moves in CLASSES.values()],
    ),
    "count_values": lambda game: (
        figures(symcount.count_values(game)),
        Counter(map(value, POSITIONS.values())),
    ),
    "count_perfect_games": lambda game: (
        figures(symcount.count_perfect_games(game)),
        {value(): perfect_games()},
    ),
    "move_values": lambda game: (
        {cell: solution.value for cell, solution in symcount.move_values(game).items()},
        {cell: value((cell,)) for cell in range(6)},
    ),
    "compare_moves": lambda game: (comparison(game), COMPARISON),
    "review": lambda game: (
        [move.after for move in symcount.review(game, GAMES[100])],
        [value(GAMES[100][:ply]) for ply in range(1, 7)],
    ),
    "forecast": lambda game: (symcount.forecast(symcount.count_games, game).method, "memo"),
    "Game.play": lambda game: ({b: game.play(*moves).outcome for b, moves in POSITIONS.items()}, OUTCOMES),
    "Game.read_moves": lambda game: (game.read_moves("0 3 1 4"), (0, 3, 1, 4)),
    "Game.drop": lambda game: (with_gravity().drop("112233").outcome, winner((3, 0, 4, 1, 5, 2))),
    "Game.drop_moves": lambda game: (with_gravity().drop_moves("112233"), (3, 0, 4, 1, 5, 2)),
    "Game.canonicalize": lambda game: (game.canonicalize("XX./O..").board, min(map(text, images((0, 3, 1))))),
    "Game.to_json": lambda game: (Game.from_json(game.to_json()) == game != Game.grid((2, 3), 2), True),
}
BOARDS = np.array([[1, 1, 0, -1, 0, 0]], np.int8)
REFUSED = {
    "count_fills": symcount.count_fills,
    "fill_odds": symcount.fill_odds,
    "iter_fills": symcount.iter_fills,
    "estimate_games": symcount.estimate_games,
    "estimate_random_play_odds": symcount.estimate_random_play_odds,
    "estimate_fill_odds": symcount.estimate_fill_odds,
    "burnside_table of games": lambda game: symcount.burnside_table(symcount.count_games, game),
    "prove": symcount.prove,
    "solved_table": symcount.solved_table,
    "solved_table as a book": lambda game: symcount.solved_table(game, max_ply=2),
    "play_odds of the best response": lambda game: symcount.play_odds(game, x="best"),
    "play_odds of perfect play": lambda game: symcount.play_odds(game, x="perfect"),
    "play_odds with a depth": lambda game: symcount.play_odds(game, x="depth-2"),
    "sample_positions": lambda game: symcount.sample_positions(game, 5, ply=4),
    "evaluate_policy": lambda game: symcount.evaluate_policy(game, np.ones_like, side="X"),
    "label_boards": lambda game: list(symcount.label_boards(game, [BOARDS])),
    "label_file": lambda game: list(symcount.label_file(game, io.BytesIO(b"board\nXX.O..\n"))),
    "verify": lambda game: symcount.verify(symcount.count_games, game),
    "forecast of an estimate": lambda game: symcount.forecast(symcount.estimate_games, game),
    "Game.at": lambda game: game.at("XX./O.."),
    "Game.from_json with a board": lambda game: Game.from_json(game.play(*A_LINE_FOR_X).to_json()),
    "Game.with_all_symmetries": Game.with_all_symmetries,
}
TAKE_NO_GAME = {
    "count_tic_tac_toe_games",
    "fill_generating_function",
    "state_graph",
    "Game.grid",
    "Game.named",
}


def with_gravity():
    return Game.from_json(json.dumps(json.loads(GAME_FILE) | {"gravity": True}))


@pytest.mark.parametrize("name", ANSWERED)
def test_a_function_gives_the_oracles_answer(name, game):
    answer, expected = ANSWERED[name](game)
    assert answer == expected


@pytest.mark.parametrize("name", REFUSED)
def test_a_function_is_refused_with_the_name_of_the_rule(name, game):
    with pytest.raises((UnsupportedError, TooLargeError), match=r'cannot follow the rule "?most_lines'):
        REFUSED[name](game)


@pytest.mark.parametrize("method", sorted(set(Engine.methods()) - {"auto", "memo"}))
def test_every_method_but_memo_refuses_it(method, game):
    question = {"search": symcount.solve, "planes": symcount.count_values}.get(method, symcount.count_games)
    with pytest.raises(UnsupportedError, match=f"the {method} method cannot follow the rule most_lines"):
        question(game, engine=Engine(method))


def test_it_shares_no_table_with_the_usual_game(game):
    with pytest.raises(symcount.InvalidArgumentError, match="for other rules"):
        symcount.solve(game, engine=Engine(table=symcount.solved_table(Game.grid((2, 3), 2))))


def test_a_draw_before_the_board_is_full_is_caught(game, monkeypatch):
    """A score cannot say how long such a game lasts, so `Play` forbids it."""
    monkeypatch.setattr(Play, "ending", lambda play, board, cell, mark: int(board.bit_count() == 2))
    monkeypatch.setattr(Play, "outcome", lambda play, ply, ending: "Draw" if ending else None)
    with pytest.raises(symcount.VerificationError, match="has a winner"):
        symcount.solve(game)


# Commands


def moves_in_json():
    rows = result("moves game.json")
    return [(row["cells"][0], figures(row["games"]), figures(row["odds"]), row["value"]) for row in rows]


def figures_in_the_report():
    pytest.importorskip("matplotlib")
    page = output("report game.json")
    shown = [*games_from().values(), *odds_from().values(), len(POSITIONS), len(CLASSES)]
    return [figure for figure in shown if f">{figure}<" not in page], "most lines" in page


ANSWERED_COMMANDS = {
    "games": lambda: (figures(result("games game.json --play '0 3 1'")), games_from(A_LINE_FOR_X)),
    "positions": lambda: (figures(result("positions game.json")), Counter(OUTCOMES.values())),
    "odds": lambda: (figures(result("odds game.json")), odds_from()),
    "solve": lambda: (result("solve game.json")["best_moves"], list(best_moves())),
    "values": lambda: (figures(result("values game.json")), Counter(map(value, POSITIONS.values()))),
    "perfect-games": lambda: (figures(result("perfect-games game.json")), {value(): perfect_games()}),
    "moves": lambda: (moves_in_json(), COMPARISON),
    "review": lambda: (
        [row["after"] for row in csv_rows("review game.json --play '0 3 1 4'")],
        [value((0, 3, 1, 4)[:ply]) for ply in range(1, 5)],
    ),
    "export": lambda: ({r["board"]: r["outcome"] or None for r in csv_rows("export game.json")}, OUTCOMES),
    "export of games": lambda: (
        Counter(row["outcome"] for row in csv_rows("export game.json --games")),
        games_from(),
    ),
    "canon": lambda: (result("canon game.json --play '0 3 1'")["board"], min(map(text, images((0, 3, 1))))),
    "report": lambda: (figures_in_the_report(), ([], True)),
}
REFUSED_COMMANDS = [
    "fill game.json",
    "games game.json --board XX./O..",
    "games game.json --explain",
    "games game.json --verify",
    "odds game.json --x best",
    "odds game.json --x depth-1",
    "moves game.json --only odds --o depth-2",
    "export game.json --sample 5 --max-ply 4",
    "prove game.json -o answer",
    "table game.json -o answer",
    "label game.json boards.csv",
    "export game.json --with value",
    "export game.json --fills",
    "estimate games game.json",
    "estimate odds game.json",
    "estimate fill game.json",
]
# The first three take no game file, and `explore` has a test of its own.
OTHER_COMMANDS = {"sequence", "formula", "graph", "explore"}


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("name", ANSWERED_COMMANDS)
def test_a_command_gives_the_oracles_answer(name):
    answer, expected = ANSWERED_COMMANDS[name]()
    assert answer == expected


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("line", REFUSED_COMMANDS)
def test_a_command_is_refused_with_the_name_of_the_rule(line):
    status, out, err = run_command(line)
    assert (status > 0, out) == (True, "")
    assert "cannot follow the rule --most-lines" in err


def test_the_page_refuses_it(game):
    with pytest.raises(UnsupportedError, match="cannot follow the rule most_lines"):
        lines_of("position", json.loads(GAME_FILE))


@pytest.mark.usefixtures("files")
def test_a_heading_names_the_rule(game):
    assert "Game: 2 rows x 3 columns, 2 in a row, most lines\n" in output("games game.json")
    assert "most_lines=True" in repr(game)


def test_every_function_and_command_is_listed_here():
    functions = {name for name in symcount.__all__ if inspect.isfunction(getattr(symcount, name))}
    functions |= {f"Game.{name}" for name in dir(Game) if name[0] != "_" and callable(getattr(Game, name))}
    assert {name.split()[0] for name in [*ANSWERED, *REFUSED, *TAKE_NO_GAME]} == functions

    lines = [*ANSWERED_COMMANDS, *REFUSED_COMMANDS, *OTHER_COMMANDS]
    assert {line.split()[0] for line in lines} == set(SYMCOUNT.commands)
    for name, member in SYMCOUNT.commands.items():
        if isinstance(member, Group) and name not in OTHER_COMMANDS:
            assert {line.split()[1] for line in lines if line.startswith(name)} == set(member.commands)
