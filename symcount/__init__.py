"""Exact counting of games, positions, odds and perfect play in tic-tac-toe and its relatives.

Describe a game with `Game`, and pass it to the function for your question:

>>> from symcount import Game, count_games, count_positions, game_value
>>> game = Game.grid((3, 3))
>>> count_games(game).total
255168
>>> count_positions(game, up_to="symmetry").total  # rotations and reflections count once
765
>>> game_value(game.play(4, 1))  # X takes the centre, and O an edge
'X'

Where to look next:

    count_tic_tac_toe_games        the games of plain tic-tac-toe, from any board
    count_fills, fill_odds         who has a line when a coin marks every cell
    random_play_odds, play_odds    the chance of each outcome
    solve, solved_table, review    perfect play
    iter_positions, iter_games     what is counted, one by one
    estimate_games                 games that are too large to count
    Model, state_graph             any game or puzzle whose rules you write in Python
    Engine, forecast, verify       limits on time and memory, the cost in advance, and a second opinion

Cells are numbered from 0, row by row. A board is written as its rows, such as "XO./.X./...". A *ply* is one
move by one player, so the ply of a board is its number of marks. Exact counts are Python ints, and exact odds
are Fractions. Every error of symcount's own is a `SymcountError`.
"""

from typing import TYPE_CHECKING

from symcount._errors import (
    CheckpointError,
    ClusterError,
    InvalidArgumentError,
    InvalidBoardError,
    InvalidGameError,
    SymcountError,
    TooLargeError,
    UnsupportedError,
    VerificationError,
)
from symcount._game import Game
from symcount._planner.engine import Engine
from symcount._questions.colorings import count_colorings, cycle_index
from symcount._questions.estimates import estimate_fill_odds, estimate_games, estimate_random_play_odds
from symcount._questions.fills import count_fills, fill_odds
from symcount._questions.forecast_and_verify import forecast, verify
from symcount._questions.formulas import fill_generating_function
from symcount._questions.games import count_games, random_play_odds
from symcount._questions.moves import compare_moves, move_values
from symcount._questions.perfect import (
    best_move,
    count_perfect_games,
    count_values,
    game_value,
    solve,
    solved_table,
    value_and_move,
)
from symcount._questions.positions import count_positions, iter_position_arrays, iter_positions
from symcount._questions.proofs import Proof, prove
from symcount._questions.samples import sample_positions
from symcount._questions.tables import OutcomeTable, SolvedTable, outcome_table
from symcount._questions.tic_tac_toe import count_tic_tac_toe_games
from symcount._results import Canonical, Estimate, Fills, Forecast, Move, Position, Solution, Tally, Verified

if TYPE_CHECKING:
    from symcount._graph.board import Board
    from symcount._graph.graph import StateGraph, state_graph
    from symcount._graph.model import Model
    from symcount._graph.results import Counts, GraphArrays, GraphMove, GraphSolution
    from symcount._questions.burnside import BurnsideTerm, burnside_table
    from symcount._questions.labels import label_boards, label_file
    from symcount._questions.listings import Fill, Gallery, PlayedGame, gallery, iter_fills, iter_games
    from symcount._questions.players import Evaluation, evaluate_policy, play_odds
    from symcount._questions.reviews import Reviewed, review
    from symcount._tables import Labels, PositionArrays
else:
    # These load on first use, because each dataclass would add a millisecond to every command.
    _ON_FIRST_USE = {
        "_graph.board": ("Board",),
        "_graph.graph": ("StateGraph", "state_graph"),
        "_graph.model": ("Model",),
        "_graph.results": ("Counts", "GraphArrays", "GraphMove", "GraphSolution"),
        "_questions.burnside": ("BurnsideTerm", "burnside_table"),
        "_questions.labels": ("label_boards", "label_file"),
        "_questions.listings": ("Fill", "Gallery", "PlayedGame", "gallery", "iter_fills", "iter_games"),
        "_questions.players": ("Evaluation", "evaluate_policy", "play_odds"),
        "_questions.reviews": ("Reviewed", "review"),
        "_tables": ("Labels", "PositionArrays"),
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _ON_FIRST_USE.items():
            if name in names:
                return getattr(import_module(f"symcount.{module}"), name)
        raise AttributeError(f"module 'symcount' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = "0.2.0"

__all__ = [
    "Board",
    "BurnsideTerm",
    "Canonical",
    "CheckpointError",
    "ClusterError",
    "Counts",
    "Engine",
    "Estimate",
    "Evaluation",
    "Fill",
    "Fills",
    "Forecast",
    "Gallery",
    "Game",
    "GraphArrays",
    "GraphMove",
    "GraphSolution",
    "InvalidArgumentError",
    "InvalidBoardError",
    "InvalidGameError",
    "Labels",
    "Model",
    "Move",
    "OutcomeTable",
    "PlayedGame",
    "Position",
    "PositionArrays",
    "Proof",
    "Reviewed",
    "Solution",
    "SolvedTable",
    "StateGraph",
    "SymcountError",
    "Tally",
    "TooLargeError",
    "UnsupportedError",
    "VerificationError",
    "Verified",
    "best_move",
    "burnside_table",
    "compare_moves",
    "count_colorings",
    "count_fills",
    "count_games",
    "count_perfect_games",
    "count_positions",
    "count_tic_tac_toe_games",
    "count_values",
    "cycle_index",
    "estimate_fill_odds",
    "estimate_games",
    "estimate_random_play_odds",
    "evaluate_policy",
    "fill_generating_function",
    "fill_odds",
    "forecast",
    "gallery",
    "game_value",
    "iter_fills",
    "iter_games",
    "iter_position_arrays",
    "iter_positions",
    "label_boards",
    "label_file",
    "move_values",
    "outcome_table",
    "play_odds",
    "prove",
    "random_play_odds",
    "review",
    "sample_positions",
    "solve",
    "solved_table",
    "state_graph",
    "value_and_move",
    "verify",
]
