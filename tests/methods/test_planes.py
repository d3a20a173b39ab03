"""The planes method where its matrices span several words. test_against_oracle.py has the smaller boards."""

import pytest

from symcount import Engine, Game, TooLargeError, UnsupportedError, count_values, verify

PLANES = Engine("planes")


@pytest.mark.parametrize(
    "game",
    [
        Game.grid((4, 4)),
        Game.grid((4, 4), 3, misere=True).play(1),
        Game.grid((4, 4), 3, wrap=True).play(0, 1, 6),
        Game.grid((3, 5), 3, maker="O"),
        Game.grid((3, 5), 4, maker="X", misere=True, blocked=[2]),
        Game.grid((2, 3, 3), 2).play(0),
        Game.grid((4, 4), pattern="XX/X.").at("O.../..../..../....", turn="X"),
        Game.grid((1, 13), 1),
    ],
    ids=repr,
)
def test_layers_agrees(game):
    assert count_values(game, engine=PLANES) == count_values(game, engine=Engine("layers"))


def test_it_is_a_second_opinion_on_4x4():
    assert verify(count_values, Game.grid((4, 4)), engine=Engine("layers")).methods == ("layers", "planes")


def test_what_it_refuses():
    for game in Game.grid((3, 7), 3), Game.grid((3, 3)).play(0, 3, 1, 4, 2):
        with pytest.raises(UnsupportedError, match="unfinished board with at most 20 empty cells"):
            count_values(game, engine=PLANES)
    with pytest.raises(TooLargeError, match="room for"):
        count_values(Game.grid((4, 5), 4), engine=Engine("planes", memory_limit=1 << 20))
