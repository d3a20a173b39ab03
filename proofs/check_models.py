"""Games and puzzles written as models: their state graphs give the figures in data/models.json."""

from collections import Counter
from collections.abc import Iterator

from support import reference
from support.harness import Checks, Proof, equal

from symcount import Board, Counts, Model, StateGraph, state_graph
from symcount.examples import (
    eight_puzzle,
    hex,
    othello,
    peg_solitaire,
    teeko,
    three_mens_morris,
    vanishing_tic_tac_toe,
)

proof = Proof(__doc__)
FIGURES = reference.models()


def totals_by_ply(counts: Counts[int]) -> list[int]:
    return [row.total for row in counts.by_ply.values()]


def for_the_mover(graph: StateGraph) -> dict[str, int]:
    """In these games the players alternate, so the ply tells who is to move."""
    counts: Counter[str] = Counter()
    for ply, row in graph.count_values().by_ply.items():
        for value, positions in row.by_outcome.items():
            counts[{1: "win", -1: "loss", 0: "draw"}[-value if ply % 2 else value]] += positions
    return dict(counts)


def compare(name: str, **found: object) -> Checks:
    """Every figure that the file has for this game must be among those found."""
    for figure, expected in FIGURES[name].items():
        yield equal(f"{name}, {figure}", found.get(figure), expected)


def basics(graph: StateGraph) -> dict[str, object]:
    solution = graph.solve()
    return {
        "positions": graph.count_positions().total,
        "classes": len(graph),
        "value": solution.value,
        "plies": solution.plies,
    }


def marked_cell(board: Board) -> int:
    return next(cell for cell in range(9) if board[cell])


@proof.claim("Vanishing tic-tac-toe and three men's morris, which have cycles, have their counts and values")
def with_cycles(full: bool) -> Checks:
    graph = state_graph(vanishing_tic_tac_toe.model)
    positions = graph.count_positions()
    yield from compare(
        "vanishing tic-tac-toe",
        **basics(graph),
        final=positions.total - positions.by_outcome[None],
        for_the_mover=for_the_mover(graph),
        winning_openings=sorted(map(marked_cell, graph.solve().best)),
    )
    graph = state_graph(three_mens_morris.model)
    values = {marked_cell(board): move.value for move in graph.moves() for board in move.boards}
    yield from compare(
        "three men's morris",
        **basics(graph),
        for_the_mover=for_the_mover(graph),
        value_after={"centre": values[4], "corner": values[0], "edge": values[1]},
    )


@proof.claim("Othello has its counts and its value on 4x4, and its first eight plies on 8x8")
def with_passes_and_scores(full: bool) -> Checks:
    graph = state_graph(othello.model)
    games: Counter[str] = Counter()
    for score, count in graph.count_games().by_outcome.items():
        games["black" if score > 0 else "white" if score < 0 else "draw"] += count
    yield from compare("Othello 4x4", **basics(graph), games=dict(games))
    graph = state_graph(othello.othello(8), max_ply=8)
    yield from compare(
        "Othello 8x8",
        games_by_ply=totals_by_ply(graph.count_games()),
        positions_by_ply=totals_by_ply(graph.count_positions()),
    )


@proof.claim("Hex on 3x3 keeps two of the square's eight symmetries, and has its counts and its value")
def with_broken_symmetries(full: bool) -> Checks:
    graph = state_graph(hex.model)
    yield from compare(
        "Hex 3x3", **basics(graph), games=graph.count_games().total, group_order=graph.group_order
    )


@proof.claim("The positions of the 8-puzzle have their distances from the solved board")
def sliding(full: bool) -> Checks:
    graph = state_graph(eight_puzzle.model)
    yield from compare("8-puzzle", positions_by_ply=totals_by_ply(graph.count_positions()))


# The pocket cube, with the corner at the bottom, back and left held still. Cells 0 to 6 say which corner is
# in each other place, and cells 7 to 13 how it is twisted. A quarter turn of a face is four places in a
# cycle, and the twist that a corner gains as it leaves each.
FACES = [((0, 1, 2, 3), (0, 0, 0, 0)), ((0, 3, 6, 4), (1, 2, 1, 2)), ((1, 0, 4, 5), (1, 2, 1, 2))]


def turns_of_a_face(board: Board) -> Iterator[Board]:
    for places, twists in FACES:
        turned = board
        for _ in range(3):
            before = turned
            for step in range(4):
                source, target = places[step], places[(step + 1) % 4]
                twist = (before[7 + source] + twists[step]) % 3
                turned = turned.put(target, before[source]).put(7 + target, twist)
            yield turned


@proof.claim("The positions of the 2x2x2 cube have their distances from the solved cube")
def cube(full: bool) -> Checks:
    graph = state_graph(Model("0123456/0000000", turns_of_a_face, symbols="0123456", players=1))
    yield from compare("2x2x2 cube", positions_by_ply=totals_by_ply(graph.count_positions()))


@proof.claim("English peg solitaire has its positions, classes and games", full_only=True)
def pegs(full: bool) -> Checks:
    graph = state_graph(peg_solitaire.model)
    games = graph.count_games()
    yield from compare(
        "English peg solitaire",
        positions=graph.count_positions().total,
        classes=len(graph),
        games=games.total,
        games_that_end_with_one_peg_in_the_centre=games.by_outcome[32],
    )


@proof.claim("Teeko is a draw with 44 goals, and the first player wins with 58", full_only=True)
def teeko_values(full: bool) -> Checks:
    yield from compare(
        "Teeko",
        value_with_44_goals=state_graph(teeko.model).solve().value,
        value_with_58_goals=state_graph(teeko.teeko(largest_square=5)).solve().value,
    )


if __name__ == "__main__":
    proof.main()
