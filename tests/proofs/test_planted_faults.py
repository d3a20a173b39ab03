"""The checks can fail: with a fault planted in symcount, a proof script or the engine itself objects."""

import runpy
from collections import Counter
from functools import partial
from itertools import count
from math import comb
from pathlib import Path

import pytest

from symcount import (
    Engine,
    Game,
    VerificationError,
    count_colorings,
    count_fills,
    count_games,
    count_positions,
    count_values,
    random_play_odds,
    verify,
)
from symcount._methods.frontier import counts as frontier
from symcount._methods.layers import blocks
from symcount._methods.memo import counts as memo
from symcount._methods.memo import fills, table, vectors
from symcount._methods.planes import counts as planes
from symcount._methods.transfer import counts as transfer
from symcount._planner import second_opinion
from symcount._rules import rules, start
from symcount._rules.grid import Grid
from symcount._rules.play import Play

PROOFS = Path(__file__).resolve().parents[2] / "proofs"


def tamper(monkeypatch, owner, name, change):
    """Passes what a function returns through `change`."""
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments, **named: change(original(*arguments, **named)))


def dropped_diagonal(monkeypatch):
    tamper(monkeypatch, Grid, "_directions", lambda directions: [d for d in directions if d != (1, -1)])


def dropped_generator(monkeypatch):
    """What is left is still a group, so every plain count stays right."""
    tamper(monkeypatch, Grid, "generators", lambda generators: list(generators)[:-1])


def dropped_symmetry(monkeypatch):
    tamper(monkeypatch, rules, "elements", lambda group: group[:-1])


def wrong_multiplicity(monkeypatch):
    """A board with a mirror is weighted as if it had none."""
    for module in table, fills:
        tamper(monkeypatch, module, "multiplicity", lambda weight: 8 if weight == 4 else weight)


def wrong_listed_multiplicity(monkeypatch):
    tamper(
        monkeypatch, memo, "Listed", lambda listed: listed._replace(multiplicity=[8] * len(listed.endings))
    )


def dropped_move(monkeypatch):
    """Forward and backward then agree with each other, on a game that lacks its last moves."""
    moves = Play.moves
    faulty = staticmethod(lambda *given: kept if len(kept := moves(*given)) > 1 else [])
    monkeypatch.setattr(Play, "moves", faulty)


def wrong_class_size(monkeypatch):
    tamper(monkeypatch, start, "conjugacy_classes", lambda sizes: sizes | {max(sizes): sizes[max(sizes)] + 1})


def wrong_weights(monkeypatch):
    tamper(monkeypatch, blocks, "carried", lambda digits: 2 * digits)


def late_fault_in_memo(monkeypatch):
    """The start gains a game of seven moves."""
    add_up = vectors.add_up_vectors

    def faulty(start, entries, *arguments, **options):
        added, root = add_up(start, entries, *arguments, **options), table.root_of(entries)
        return added | {root: (*added[root][:15], added[root][15] + 1, *added[root][16:])}

    for module in vectors, memo:
        monkeypatch.setattr(module, "add_up_vectors", faulty)


def late_fault_in_layers(monkeypatch):
    def faulty(digits):
        digits[0, 0, 0] += digits.shape[2] == comb(8, 4)
        return digits

    tamper(monkeypatch, blocks, "carried", faulty)


def fault_in_frontier(monkeypatch, at=(5, 4), error=1000):
    """Adds to the line-free boards that have so many marks of each player."""

    def faulty(counts):
        next(iter(counts.values()))[sum(at), at[0]] += error
        return counts

    tamper(monkeypatch, frontier, "run_sweeps", faulty)


def fault_in_transfer(monkeypatch, at=(5, 4), error=1000):
    calls = count()
    tamper(monkeypatch, transfer, "_count", lambda sums: sums + Counter({at: error * (next(calls) == 0)}))


SWEEP_FAULTS = {"frontier": fault_in_frontier, "transfer": fault_in_transfer}


@pytest.mark.parametrize(
    ("plant", "script", "statement"),
    [
        (dropped_diagonal, "check_games.py", "A closed form"),
        (dropped_diagonal, "check_inclusion_exclusion.py", "Games agree"),
        (dropped_diagonal, "check_published.py", "A061221"),
        (dropped_generator, "check_published.py", "A008907"),
        (dropped_generator, "check_symmetry.py", "For every entry"),
        (dropped_symmetry, "check_symmetry.py", "The symmetries of a square"),
        (wrong_listed_multiplicity, "check_symmetry.py", "For every entry"),
        (fault_in_frontier, "check_subset_sums.py", "So do the sweeps"),
        (fault_in_transfer, "check_subset_sums.py", "So do the sweeps"),
        (dropped_move, "check_games.py", "Played on to a full board"),
    ],
)
def test_a_script_catches_it(plant, script, statement, monkeypatch, capsys):
    monkeypatch.syspath_prepend(PROOFS)

    def passes():
        proof = runpy.run_path(str(PROOFS / script))["proof"]
        proof.claims = [claim for claim in proof.claims if claim.statement.startswith(statement)]
        return proof.run()

    assert passes()
    plant(monkeypatch)
    assert not passes()
    # It must be a wrong figure that fails the claim, not a crash from a badly planted fault.
    assert ", expected " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("plant", "question", "law"),
    [
        (wrong_class_size, partial(count_colorings, colors=3), "Burnside"),
        (wrong_class_size, partial(count_positions, up_to="symmetry", engine=Engine("frontier")), "Burnside"),
        (wrong_weights, partial(count_games, engine=Engine("layers")), "weight out = weight in"),
        (wrong_multiplicity, partial(count_games, engine=Engine("memo")), "the root's vector"),
        (wrong_multiplicity, partial(count_positions, engine=Engine("memo")), "the root's vector"),
        (wrong_multiplicity, partial(count_fills, engine=Engine("memo")), "multiplicities add up"),
        (late_fault_in_memo, partial(count_games, engine=Engine("memo")), "the root's vector"),
        (late_fault_in_memo, partial(random_play_odds, engine=Engine("memo")), "the odds add up to 1"),
        (late_fault_in_layers, partial(count_games, engine=Engine("layers")), "weight out = weight in"),
        *(
            (partial(plant, at=at, error=error), partial(question, engine=Engine(method)), law)
            for method, plant in SWEEP_FAULTS.items()
            for at, error, question, law in [
                ((4, 4), 10**6, count_games, "no more sequences are running"),
                ((5, 4), 10**6, count_fills, "a part of all fills|finds every fill"),
            ]
        ),
        (
            partial(fault_in_frontier, at=(2, 1), error=-1),
            partial(count_games, engine=Engine("frontier")),
            "before a line",
        ),
    ],
)
def test_the_engine_catches_it(plant, question, law, monkeypatch):
    question(Game.grid((3, 3)))
    plant(monkeypatch)
    with pytest.raises(VerificationError, match=law):
        question(Game.grid((3, 3)))


@pytest.mark.parametrize("method", SWEEP_FAULTS)
@pytest.mark.parametrize(
    ("question", "at"), [(count_games, (5, 4)), (random_play_odds, (5, 4)), (count_fills, (8, 8))]
)
def test_only_a_second_method_catches_a_late_fault_in_a_sweep(method, question, at, monkeypatch):
    """The sweeps derive wins from the running games, so their own figures always add up."""
    game, engine = Game.grid((4, 4), 3), Engine(method)
    right = verify(question, game, engine=engine).result
    with monkeypatch.context() as patch:
        SWEEP_FAULTS[method](patch, at, error=1)
        assert question(game, engine=engine) != right
    SWEEP_FAULTS[method](monkeypatch, at, error=1)
    with pytest.raises(VerificationError, match=r"methods disagree: at (ply 9|marks 8)"):
        verify(question, game, engine=engine)


@pytest.mark.parametrize(
    ("question", "at"),
    [(count_games, (5, 4)), (count_games, (8, 8)), (random_play_odds, (6, 6)), (count_fills, (8, 8))],
)
def test_the_checksum_catches_it_too(question, at, monkeypatch):
    game, engine = Game.grid((4, 4), 3), Engine("frontier")
    monkeypatch.setattr(second_opinion, "_CHECKSUM_HANDICAP", -1000)
    assert verify(question, game, engine=engine).by_checksum
    fault_in_frontier(monkeypatch, at, error=1)
    with pytest.raises(VerificationError, match="checksum"):
        verify(question, game, engine=engine)


def test_a_second_method_catches_a_dropped_move_in_planes(monkeypatch):
    def faulty(cells, half=planes.Half):
        (patterns := half(cells)).children[..., 0] = planes._PADDING
        return patterns

    game, engine = Game.grid((3, 4), 3), Engine("planes")
    verify(count_values, game, engine=engine)
    monkeypatch.setattr(planes, "Half", faulty)
    with pytest.raises(VerificationError, match="methods disagree"):
        verify(count_values, game, engine=engine)
