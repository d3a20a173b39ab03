"""Laws that tie one answer to another, on any method."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st
from oracle_cases import methods_for

import symcount
from proofs.independent.rules import image
from symcount import Engine, count_games, random_play_odds, strategies

FEWER = settings(max_examples=settings().max_examples // 2)
OUTCOMES = ("x_wins", "o_wins", "draws", "unfinished", "total")
POSITIONS = strategies.games().flatmap(strategies.positions)


@FEWER
@given(POSITIONS, st.data())
def test_counts_do_not_change_under_a_symmetry(game, data):
    symmetry = data.draw(strategies.symmetries(game))
    turned = game.at(image(game.board.replace("/", ""), symmetry), turn=game.turn)
    for name in ("count_games", "count_positions", "count_fills", "count_values", "count_perfect_games"):
        up_to = data.draw(st.sampled_from([None, "symmetry"]))
        engine = Engine(data.draw(st.sampled_from(methods_for(name, game, up_to=up_to))))
        question = getattr(symcount, name)
        assert question(turned, up_to=up_to, engine=engine) == question(game, up_to=up_to, engine=engine)


@FEWER
@given(POSITIONS.filter(lambda game: game.moves), st.data())
def test_a_tally_is_the_sum_of_its_childrens(game, data):
    methods = st.sampled_from(methods_for("count_games", game)).map(Engine)
    for question, share in [(count_games, 1), (random_play_odds, Fraction(1, len(game.moves)))]:
        parent = question(game, engine=data.draw(methods))
        children = [question(game.play(cell), engine=data.draw(methods)) for cell in game.moves]
        rows = [(parent, children)]
        rows += [
            (parent.by_ply[ply], [child.by_ply[ply] for child in children]) for ply in children[0].by_ply
        ]
        for whole, parts in rows:
            for name in OUTCOMES:
                assert getattr(whole, name) == share * sum(getattr(part, name) for part in parts)
