"""Random models, and the comparison of a state graph with the oracle, which uses no symmetry."""

from collections import Counter
from contextlib import contextmanager
from itertools import islice, product
from unittest.mock import patch

from hypothesis import strategies as st

from proofs.independent.models import Enumeration, image
from symcount import Model
from symcount._graph import runner, work

PLIES = 7  # to which the games of a graph with cycles are compared


@contextmanager
def compiling_at_once():
    with patch.object(runner, "BOARDS_WORTH_COMPILING", 0), patch.object(work, "STEPS_WORTH_COMPILING", 0):
        yield


def enumeration_of(model, most=None):
    keywords = {name: getattr(model, name) for name in ("symbols", "stuck", "players", "counters")}
    return Enumeration(model.start, model.moves, model.outcome, most=most, **keywords)


def rotations_and_reflections(rows, columns):
    found = set()
    for down, across, turned in product((1, -1), (1, -1), (False, True) if rows == columns else (False,)):
        grid = [range(row * columns, (row + 1) * columns)[::across] for row in range(rows)][::down]
        found.add(tuple(cell for line in (zip(*grid, strict=True) if turned else grid) for cell in line))
    return sorted(found)


@st.composite
def models(draw, wide=False):
    """A move rewrites two cells. Most rules come with their images, and the others may break a symmetry.

    With `wide`, a large counter spreads the position over three words.
    """
    rows, columns = draw(st.sampled_from([(2, 2), (1, 4), (2, 3), (3, 3)]))
    holes = draw(st.sampled_from([{4}, {1, 3, 5, 7}, {0, 4, 8}])) if rows == 3 else set()
    cells = [cell for cell in range(rows * columns) if cell not in holes]
    group = [g for g in rotations_and_reflections(rows, columns) if {g[cell] for cell in holes} == holes]
    symbols = ".X" if len(cells) > 5 else draw(st.sampled_from([".X", ".XO"]))
    players = draw(st.sampled_from([2, 1, 2, 3]))
    cell, value = st.sampled_from(cells), st.integers(0, len(symbols) - 1)

    def with_images(rule):
        permutations = draw(st.sampled_from([group, group, group, group[::3], group[:1]]))
        return [(g[rule[0]], g[rule[1]], *rule[2:]) for g in permutations]

    # Two cells, what they must hold, what they get, whether the mover goes again, and a counter's step.
    rewrite = st.tuples(cell, cell, value, value, value, value, st.integers(0, 1), st.integers(0, 1))
    opening = (draw(cell), draw(cell), 0, 0, 1, 1, 0, 0)
    rewrites = [(g[opening[0]], g[opening[1]], *opening[2:]) for g in group]
    rewrites += [rule for drawn in draw(st.lists(rewrite, max_size=3)) for rule in with_images(drawn)]
    goal = st.tuples(cell, cell, st.integers(1, len(symbols) - 1), value, st.integers(-3, 3))
    goals = [rule for drawn in draw(st.lists(goal, min_size=1, max_size=2)) for rule in with_images(drawn)]
    goals_count_from = draw(st.integers(0, 1))
    counter = rows * columns
    scale = 1 << 60 if wide else 1

    def moves(board):
        for a, b, old_a, old_b, new_a, new_b, again, step in rewrites:
            if board[a] == old_a and board[b] == old_b:
                after = board.put(a, new_a).put(b, new_b)
                after = after.put(counter, (board[counter] // scale + step) % 2 * scale)
                yield after.again() if again else after

    def outcome(board):
        scores = [score for a, b, on_a, on_b, score in goals if board[a] == on_a and board[b] == on_b]
        return max(scores) if len(scores) > 1 and board[counter] >= goals_count_from else None

    def stuck(board):
        return sum(held == 1 for held in board) % 3 - board.turn

    marks = "".join("#" if cell in holes else "." for cell in range(rows * columns))
    start = "/".join(marks[row * columns :][:columns] for row in range(rows))
    counters = [scale + 1] * (2 if wide else 1)
    return Model(start, moves, outcome, symbols=symbols, stuck=stuck, players=players, counters=counters)


def board_of(model, position):
    values, turn = position
    cells = len(values) - len(model.counters)
    text = "".join((model.symbols + "#")[value] for value in values[:cells])
    return model.board(text, turn=turn, counters=values[cells:])


def position_of(board):
    return tuple(board), board.turn


def respected_group(model, oracle):
    """Two symmetries that differ only on the holes are one."""
    rows = model.start.split("/")
    marks = "".join(rows)
    return {
        tuple(cell if marks[cell] == "#" else target for cell, target in enumerate(g))
        for g in rotations_and_reflections(len(rows), len(rows[0]))
        if oracle.respects(g)
    }


def rows_of(counts):
    return [dict(row.by_outcome) for row in counts.by_ply.values()]


def by_ply(oracle, label, positions):
    rows = [Counter() for _ in range(max(map(oracle.ply.get, positions)) + 1)]
    for position in positions:
        rows[oracle.ply[position]][label[position]] += 1
    return rows


def assert_agrees(graph, oracle, group=None):
    """Every question, against the oracle's answer."""
    model = graph.model
    group = group or respected_group(model, oracle)
    classes = {min(image(position, g) for g in group) for position in oracle.ply}
    assert (graph.group_order, len(graph)) == (len(group), len(classes))
    assert rows_of(graph.count_positions()) == by_ply(oracle, oracle.outcome, oracle.ply)
    assert rows_of(graph.count_positions(up_to="symmetry")) == by_ply(oracle, oracle.outcome, classes)

    assert graph.has_cycles == oracle.has_cycles()
    max_ply = PLIES if graph.has_cycles else None
    for odds, question in enumerate((graph.count_games, graph.random_play_odds)):
        rows = list(islice(oracle.sequences(odds), max_ply and max_ply + 1))
        counts = question(max_ply=max_ply)
        assert rows_of(counts) == rows
        ended = sum((Counter(row) for row in rows), Counter())
        ended[None] = rows[-1].get(None, 0)
        assert dict(counts.by_outcome) == +ended
        assert counts.total == ended.total()

    if model.players <= 2:
        values = oracle.values()
        assert rows_of(graph.count_values()) == by_ply(oracle, values, oracle.ply)
        assert rows_of(graph.count_values(up_to="symmetry")) == by_ply(oracle, values, classes)
        plies = {score: oracle.plies_to_force(score) for score in set(values.values()) - {0}}
        for position in list(oracle.ply)[:: len(oracle.ply) // 20 + 1]:
            assert_solves(graph, position, oracle.after[position], values, plies.get(values[position]))


def assert_solves(graph, position, children, values, plies):
    solution = graph.solve(board_of(graph.model, position))
    best = list(map(position_of, solution.best))
    assert solution.value == values[position]
    assert sorted(best) == sorted(child for child in children if values[child] == values[position])
    assert solution.plies == (plies[position] if plies else None)
    if plies:
        is_ahead = position[1] == (0 if solution.value > 0 else 1)
        assert best == sorted(best, key=plies.get, reverse=not is_ahead)
