"""`attack` and `breaker` join a search only once it is long, so here they are set on small games directly."""

import io
import random
from functools import cache
from itertools import combinations

import pytest

from proofs import check_proof
from symcount import Engine, Game, TooLargeError, game_value, iter_positions, prove, solved_table
from symcount._game import start_of
from symcount._methods.search import prover
from symcount._methods.search.attack import Attack, attack_for
from symcount._methods.search.breaker import breaker_for
from symcount._methods.search.control import YES
from symcount._methods.search.rounds import Rounds
from symcount._rules.automorphisms import widest_group
from symcount._runtime.job import Job
from symcount._runtime.resources import Deadline

SEARCH, LAYERS = Engine("search"), Engine("layers")
grid = Game.grid


def every_class(game, max_ply=None):
    positions = iter_positions(game, up_to="symmetry", max_ply=max_ply)
    return [game.at(position.board) for position in positions if not position.outcome]


def random_lines(seed, cells, sizes, count):
    generator = random.Random(seed)
    return [generator.sample(range(cells), generator.choice(sizes)) for _ in range(count)]


def rich_in_counter_threats(seed):
    return Game(13, random_lines(seed, 13, [3, 3, 4], 12 + seed))


def rounds_for(game, specialist):
    rounds = Rounds(Job(SEARCH, Deadline(None), start_of(game)), None)
    rounds.add(specialist)
    return lambda position: rounds.finish(specialist, (start_of(position),))[0] == YES


def assert_attack_agrees(game, max_ply=None, change=lambda attack: None):
    """With either piece, a win may need the defender to move, and so be missed."""
    table, positions = solved_table(game, engine=LAYERS), every_class(game, max_ply)
    for player in game.maker or "XO":
        change(attack := attack_for(start_of(game), player, keeps_proofs=False))
        wins = rounds_for(game, attack)
        found = {position.board for position in positions if wins(position)}
        expected = {position.board for position in positions if table[position].value == player}
        assert found <= expected if game.pieces == "either" else found == expected


@pytest.mark.parametrize(
    ("game", "max_ply"),
    [
        (grid((3, 3)), None),
        (grid((3, 3), maker="O"), None),
        (grid((3, 3), pieces="either", maker="O"), None),
        (grid((2, 4), 3, blocked=[0]), None),
        (grid((3, 4), 3, diagonals=False), 4),
        (grid((4, 4), pattern="XXX/.X."), 3),
        (grid((4, 4), pattern="XXX/X.."), 3),
        (grid((4, 4), pieces="either", maker="X"), 2),
        (Game(5, [[0], [1, 2], [2, 3, 4]]), None),
    ],
)
def test_the_attack_finds_just_the_wins_of_a_table(game, max_ply):
    assert_attack_agrees(game, max_ply)


@pytest.mark.parametrize("seed", range(12))
def test_the_same_on_lines_that_are_rich_in_counter_threats(seed):
    assert_attack_agrees(rich_in_counter_threats(seed), max_ply=2)


@pytest.mark.parametrize(
    "game",
    [
        *(Game(22, random_lines(seed, 22, [3, 4, 4, 4], 44)) for seed in range(6)),
        grid((7, 7), pattern="XXXX/X..."),
        grid((7, 7), pattern="XXXX"),
        grid((4, 10), 4).play(14, 5),
    ],
)
def test_the_checker_accepts_the_zones_of_deep_attacks(game):
    prove(game, engine=SEARCH).save(file := io.BytesIO())
    assert check_proof.check(file.getvalue())


def test_an_attack_that_is_blind_to_the_defenders_lines_is_caught():
    def blind(attack):
        attack._fields["lines"] = attack._fields["attackers_lines"]

    with pytest.raises(AssertionError):
        [assert_attack_agrees(rich_in_counter_threats(seed), 2, blind) for seed in range(12)]


def test_hashes_that_collide_prove_nothing_false():
    game = grid((3, 4), 3, diagonals=False)
    table, attack = solved_table(game, engine=LAYERS), attack_for(start_of(game), "X", keeps_proofs=False)
    attack._fields["zobrist"] &= 63
    rounds = Rounds(Job(SEARCH, Deadline(None), start_of(game)), None)
    won = [at for at in every_class(game, 5) if rounds.run(attack, (start_of(at),), 300)[0] == YES]
    assert attack.lemmas.used[0] > 10
    assert {table[position].value for position in won} == {"X"}


@pytest.mark.parametrize(
    ("make", "max_ply"),
    [
        (lambda maker: grid((3, 3), maker=maker), None),
        (lambda maker: grid((3, 4), 3, diagonals=False, maker=maker), 4),
        (lambda maker: grid((4, 4), maker=maker), 4),
        (lambda maker: grid((2, 8), 4, maker=maker), 4),
        (lambda maker: grid((4, 4), pattern="XXX/.X.", maker=maker), 3),
        *(
            (
                lambda maker, seed=seed: Game(
                    15, random_lines(seed, 15, [3, 4, 4, 5], 12 + seed), maker=maker
                ),
                2,
            )
            for seed in range(8)
        ),
    ],
)
def test_the_breaker_holds_just_where_a_table_says(make, max_ply):
    for maker in "XO":
        game = make(maker)
        table, holds = solved_table(game, engine=LAYERS), rounds_for(game, breaker_for(start_of(game), maker))
        wrong = [at.board for at in every_class(game, max_ply) if holds(at) == (table[at].value == maker)]
        assert wrong == []


@cache
def can_be_blocked(sets):
    """With the maker next, by the definition."""

    def has_an_answer(sets):
        cells = frozenset().union(*sets)
        return all(sets) and any(can_be_blocked(frozenset(s for s in sets if c not in s)) for c in cells)

    return all(sets) and all(
        has_an_answer(frozenset(s - {c} for s in sets)) for c in frozenset().union(*sets)
    )


def verdict_on(game):
    breaker = breaker_for(start_of(game), "X")
    verdict, state = Rounds(Job(SEARCH, Deadline(None), start_of(game)), None).finish(
        breaker, (start_of(game),)
    )
    return verdict, {cell for place, cell in enumerate(breaker.cells) if state["zone"] >> place & 1}


def test_the_breaker_needs_no_cell_outside_its_zone():
    """A zone of the whole board would pass that too, so many zones must also leave some cell out."""
    held = smaller = 0
    for seed in range(600):
        game = Game(10, random_lines(seed, 10, [2, 3, 3, 4, 4, 4, 4], 8), maker="X")
        verdict, zone = verdict_on(game)
        assert (verdict == YES) == can_be_blocked(frozenset(map(frozenset, game.lines)))
        if verdict == YES:
            assert can_be_blocked(frozenset(frozenset(zone & {*line}) for line in game.lines))
            held += 1
            smaller += zone < set().union(*game.lines)
    assert held > 100
    assert smaller > held / 4


def test_symmetries_change_no_verdict_of_the_breaker():
    """On 18 cells in a circle, with lines that look the same after a third of a turn."""
    turned, verdicts = [(cell + 6) % 18 for cell in range(18)], set()
    for seed in range(300):
        some = random_lines(seed, 18, [3, 4, 4], 6)
        lines = [[(cell + step) % 18 for cell in line] for line in some for step in (0, 6, 12)]
        verdict, _ = verdict_on(Game(18, lines, maker="X"))
        assert verdict_on(Game(18, lines, symmetries=[turned], maker="X"))[0] == verdict
        verdicts.add(verdict)
    assert len(verdicts) == 2


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "game", [grid((4, 4), 3), grid((4, 5), 4), grid((4, 4), pattern="XXX/.X.", maker="X")]
)
def test_specialists_that_join_at_once_change_no_value(game, threads, monkeypatch):
    for module in "prover", "rounds":
        monkeypatch.setattr(f"symcount._methods.search.{module}.FIRST_BUDGET", 16)
    monkeypatch.setattr(prover, "_CYCLES_WITHOUT_SPECIALISTS", 0)
    generator = random.Random(1)
    for _ in range(4):
        game = game.play(generator.choice(game.moves))
        if game.cells - game.ply <= 17:
            assert game_value(game, engine=Engine("search", threads=threads)) == game_value(
                game, engine=LAYERS
            )


def test_qubic_is_searched_under_its_whole_group():
    qubic = Game.named("qubic")
    assert widest_group(start_of(qubic).rules, 384) == qubic.with_all_symmetries().symmetries
    assert widest_group(start_of(qubic).rules, 100) == qubic.symmetries
    pairs = Game(5, combinations(range(5), 2))
    assert len(widest_group(start_of(pairs).rules, 384)) == 120


def test_lemmas_are_dropped_when_memory_is_short_and_the_proof_stays_whole(monkeypatch):
    kept, keep, begin = [], Attack._keep, Attack.__init__

    def begin_half_full(self, *arguments):
        """The search wastes next to no lemmas here, so pretend that it has."""
        begin(self, *arguments)
        self.lemmas.used[0] = len(self.lemmas.heads) // 2

    game = Game.named("gomoku").play("h8", "a1", "i9", "g8")
    needed = len(prove(game, engine=Engine("search", threads=1)))
    monkeypatch.setattr(Attack, "__init__", begin_half_full)
    monkeypatch.setattr("symcount._methods.search.attack._FEWEST_LEMMAS", 3 * needed // 2)
    monkeypatch.setattr(Rounds, "_fits", lambda *_: False)
    monkeypatch.setattr(
        Attack, "_keep", lambda self, old, wanted: kept.append(sum(wanted)) or keep(self, old, wanted)
    )
    prove(game, engine=Engine("search", threads=1)).save(file := io.BytesIO())
    assert check_proof.check(file.getvalue()).endswith("X")
    assert kept
    monkeypatch.setattr("symcount._methods.search.attack._FEWEST_LEMMAS", 8)
    with pytest.raises(TooLargeError, match="does not fit"):
        prove(game, engine=SEARCH)


@pytest.mark.parametrize(
    ("game", "value"),
    [(grid((7, 7), pattern="XXXX"), "X"), (grid((7, 7), 5), "Draw"), (grid((6, 6), 4, gravity=True), "O")],
)
def test_a_search_goes_on_from_its_checkpoint(game, value, tmp_path, monkeypatch):
    """The values are from OEIS A380597, Hsu and others, and Tromp."""
    monkeypatch.setattr(prover, "_CYCLES_WITHOUT_SPECIALISTS", 0)
    nodes = []
    game_value(game, engine=Engine("search", threads=1, progress=lambda _, done, __: nodes.append(done)))

    def interrupt(stage, done, total):
        if done > max(nodes) * 2 // 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        game_value(game, engine=Engine("search", threads=1, progress=interrupt, checkpoint=tmp_path))
    again = []
    engine = Engine("search", threads=1, progress=lambda _, done, __: again.append(done), checkpoint=tmp_path)
    assert game_value(game, engine=engine) == value
    assert max(again) < 0.8 * max(nodes)
