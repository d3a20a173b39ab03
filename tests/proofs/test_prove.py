"""`best_move`, `prove`, and the checker: it accepts what symcount proves, and nothing that is false."""

import json
import lzma
import random
from contextlib import suppress
from pathlib import Path

import pytest
from command_line import output
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle_cases import cases, empty_boards
from proof_files import GAMES, checked_value, packed, parts_of, saved, unpacked

from proofs import check_proof
from proofs.support import reference
from symcount import (
    CheckpointError,
    Engine,
    Game,
    InvalidArgumentError,
    InvalidBoardError,
    Proof,
    TooLargeError,
    best_move,
    prove,
    value_and_move,
)

SEARCH = Engine("search")
FIXTURES = Path(__file__).parents[1] / "fixtures"
TIC_TAC_TOE, GOMOKU = Game.named("tic-tac-toe"), Game.named("gomoku")


def play_out(proof, player, replies):
    """Each end of a game in which the player follows the proof, against these replies."""
    waiting, seen = [proof.game], set()
    while waiting:
        game = waiting.pop()
        if game.outcome:
            yield game.outcome
        elif game.board not in seen:
            seen.add(game.board)
            waiting += map(game.play, [proof.move(game)] if game.turn == player else replies(game))


def assert_holds(proof, value, replies=lambda game: game.moves):
    assert proof.value == checked_value(saved(proof)) == value
    for player in "XO" if value == "Draw" else value:
        assert set(play_out(proof, player, replies)) <= {player, value}


@settings(max_examples=150)
@given(cases(max_empty=8), st.sampled_from(["memo", "search", "search"]))
def test_any_rules_have_a_proof_that_is_accepted_and_can_be_played(case, method):
    proof = prove(case.game, engine=Engine(method))
    assert proof.game == case.game
    assert_holds(proof, case.oracle.game_value())


@given(cases(max_empty=8), st.sampled_from(["memo", "layers", "search", "search"]))
def test_the_best_move_keeps_the_value(case, method):
    expected, (value, move) = case.oracle.solve(), value_and_move(case.game, engine=Engine(method))
    assert value == expected["value"]
    assert move in (expected["best_moves"] or [None])


@given(empty_boards(max_cells=24, variants=True))
def test_the_checker_builds_the_lines_that_the_oracle_does(case):
    lines = check_proof.Game(json.loads(case.game.to_json())).lines
    for is_losing, expected in (False, case.rules.lines), (True, case.rules.losing):
        found = {frozenset(check_proof.members(line.cells)) for line in lines if line.is_losing == is_losing}
        assert found == expected


@pytest.mark.parametrize(
    ("game", "name", "key"),
    [
        (Game.grid((5, 5), 4), "k-in-a-row-values", "5x5 4"),
        (Game.grid((5, 6), 4), "k-in-a-row-values", "5x6 4"),
        (Game.grid((7, 7), 5), "k-in-a-row-values", "7x7 5"),
        (Game.grid((5, 5), 4, gravity=True), "connect-four-values", "5x5"),
        (Game.grid((4, 6), 4, gravity=True), "connect-four-values", "4x6"),
    ],
)
def test_published_values_are_proved_and_played(game, name, key):
    generator, figure = random.Random(1), reference.published()[name]["figures"][key]

    def replies(game):
        return generator.sample(game.moves, min(len(game.moves), 5 if game.ply < 4 else 1))

    assert_holds(prove(game, engine=SEARCH), {1: "X", -1: "O", 0: "Draw"}[figure], replies)


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (Game.grid((6, 6), pattern="XXX./..XX"), "X"),  # OEIS A380597
        (Game.grid((2, 40), 5), "Draw"),  # dominoes pair its 80 cells
        (Game.grid((10, 10), 10), "Draw"),  # Erdős and Selfridge
        (Game.grid((6, 6), 7, misere=True, pieces="either"), "Draw"),  # it has no line
        (Game.grid((700, 1), 2, gravity=True), "Draw"),  # the marks alternate, deeper than Python's stack
    ],
)
def test_large_boards(game, value):
    generator = random.Random(1)
    proof = prove(game, engine=SEARCH)
    if game.cells > 200:
        assert proof.value == value
    else:
        assert_holds(proof, value, lambda at: generator.sample(at.moves, 1 + (at.ply < 3)))


@pytest.mark.parametrize(
    "game",
    [
        GOMOKU.play("h8", "a1", "i9", "a15"),
        Game.named("qubic").play(0, 1, 21, 42),
        Game.named("order-and-chaos").play("X14", "O0", "X21", "O1"),
        Game.grid((6, 10), 4, gravity=True).drop("878679489876478368"),
    ],
)
def test_a_move_of_a_hard_position_comes_with_a_checked_proof_that_it_wins(game):
    generator, (value, move) = random.Random(1), value_and_move(game, engine=SEARCH)
    proof = prove(game.play(move), engine=SEARCH)
    assert value == game.turn
    assert_holds(proof, value, lambda at: generator.sample(at.moves, 3 if at.ply < game.ply + 6 else 1))


def test_a_line_that_has_grown_too_long_is_no_danger():
    assert_holds(prove(Game.grid((12,), 3, exact=True, blocked=[5, 7, 9]).at("XX.XO#O#O#..")), "Draw")


def test_a_lost_position_is_not_given_up_at_once():
    lost = Game.grid((5, 5), 3).play("c3", "a1", "c4", "c5")
    assert best_move(lost.play("c2"), engine=SEARCH) is None
    assert best_move(Game.grid((5, 5), 3).play("a3", "e5", "b3"), engine=SEARCH) == 12


def test_positions_that_a_proof_has_no_move_for():
    proof = prove(Game.grid((4, 4), 3))
    first = proof.move(proof.game)
    with pytest.raises(InvalidBoardError, match="strategy only for X"):
        proof.move(proof.game.play(first))
    with pytest.raises(InvalidBoardError, match="cannot arise"):
        proof.move(proof.game.play(*[cell for cell in (0, 3, 12) if cell != first][:2]))
    with pytest.raises(InvalidArgumentError, match="another game"):
        proof.move(TIC_TAC_TOE)
    assert proof.move("..../..../..../....") == first
    assert proof.move("XXX./OO../..../....") is None


def test_a_proof_that_does_not_fit_is_refused():
    with pytest.raises(TooLargeError, match=r"proof does not fit.*memory_limit"):
        prove(Game.grid((6, 6), 4, gravity=True), engine=Engine("search", memory_limit=1 << 20))


# Changes that matter. Each takes the header and the nodes, and edits them in place.


def last(nodes, kind, condition=lambda node: True):
    return next(node for node in reversed(nodes) if node[0] == kind and condition(node))


def with_a_node(node):
    return next(step for step in node[1:] if len(step) > 1)


def name_itself(header, nodes):
    node = last(nodes, "replies", lambda node: any(step[1:] for step in node[1:]))
    with_a_node(node)[1] = len(nodes) - 1 - nodes[::-1].index(node)


def play_on_the_reply(header, nodes):
    moves = last(nodes, "replies")[1][0]
    moves[1] = moves[0]


def swap_two_cells(header, nodes):
    images = header["symmetries"][0]
    images[0], images[1] = images[1], images[0]


def answer_a_reply_with_the_wrong_step(header, nodes):
    node = last(nodes, "threat", lambda node: len(node) > 3)
    node[2][0].append(node[2][1][1])


def shrink_a_pair(header, nodes):
    last(nodes, "pairs", lambda node: node[1])[1].pop()


def overlap_two_pairs(header, nodes):
    pairs = last(nodes, "pairs", lambda node: node[1])[1]
    pairs[0][0] = pairs[1][0]


def claim_at_the_root(kind, *parts):
    def change(header, nodes):
        nodes[header["strategies"]["O"][1]] = [kind, *parts]

    return change


def game_with(**keys):
    """A variant needs version 2 of the game file."""
    version = 2 if keys.keys() & check_proof.VARIANTS.keys() else 1
    return lambda header, nodes: header["game"].update(keys, version=version)


def claim_a_win_for(player):
    def change(header, nodes):
        header.update(value=player, strategies={player: header["strategies"]["X"]})

    return change


CHANGES = [
    ("replies", lambda header, nodes: last(nodes, "replies").pop(), "a reply is left out"),
    ("replies", play_on_the_reply, "an illegal move"),
    ("replies", lambda header, nodes: last(nodes, "replies")[1][0].pop(), "a move is left out"),
    ("replies", name_itself, "a cycle"),
    ("replies", swap_two_cells, "a false symmetry"),
    ("replies", claim_a_win_for("X"), "short of the value|blocking fails"),
    ("replies", lambda header, nodes: header["strategies"].pop("O"), 'lacks "O"'),
    ("replies", lambda header, nodes: nodes.pop(), "cut short"),
    ("replies", lambda header, nodes: header.update(version=2), "no proof of version 1"),
    ("replies", game_with(k=2), "short of the value|after the end|left open"),
    ("replies", game_with(misere=True), "short of the value|no zones|blocking fails"),
    ("replies", game_with(wrap=True), "short of the value|after the end|left open|too high"),
    ("replies", game_with(swap=True), "does not belong"),
    ("replies", game_with(cells=9, lines=[]), "does not belong"),
    ("replies", game_with(board=".../.../.../..."), "does not fit"),
    ("replies", game_with(turns="OOX"), "the wrong player"),
    ("replies", game_with(board="X../.../...", turn="O"), "illegal|left out|two positions"),
    ("replies", claim_at_the_root("potential"), "the potential is too high"),
    ("replies", claim_at_the_root("check"), "unknown kind"),
    ("threat", lambda header, nodes: last(nodes, "threat").pop(), "a reply is left out"),
    ("threat", answer_a_reply_with_the_wrong_step, "a reply is inside the zone"),
    ("threat", claim_a_win_for("O"), "a move is left out|a reply is left out|illegal"),
    ("threat", lambda header, nodes: (node := last(nodes, "threat")).append(node[-1]), "a reply of its own"),
    ("threat", game_with(losing=3), "no zones|short of the value"),
    ("threat", game_with(exact=True), "no zones"),
    ("threat", game_with(k=5), "a move is left out"),
    ("sets", lambda header, nodes: last(nodes, "sets").pop(), "a reply is left out"),
    ("sets", lambda header, nodes: last(nodes, "sets")[1].pop(), "a line is left open"),
    ("sets", lambda header, nodes: last(nodes, "sets")[1].append([]), "an empty set"),
    (
        "sets",
        lambda header, nodes: (answer := last(nodes, "sets")[2])[0].append(answer[1]),
        "an illegal move",
    ),
    ("sets", lambda header, nodes: last(nodes, "sets").__setitem__(0, "replies"), "is none"),
    ("sets", lambda header, nodes: (sets := last(nodes, "sets")[1]).extend(sets * 256), "over 256 sets"),
    ("pairs", shrink_a_pair, "a line is left open"),
    ("pairs", overlap_two_pairs, "bad pairs"),
    ("pairs", game_with(turns="XXO"), "blocking fails|left out|no zones|two positions"),
    ("potential", game_with(k=6), "the potential is too high"),
    ("potential", game_with(gravity=True), "blocking fails|illegal"),
    ("on_top", claim_at_the_root("on_top", [[18, 0]]), "bad pairs"),
    ("on_top", claim_at_the_root("on_top", [[18, 19]]), "a line is left open"),
]


@pytest.mark.parametrize("kind", GAMES)
def test_each_kind_of_node_is_made_and_accepted(kind):
    header, nodes = parts_of(kind)
    assert kind in {node[0] for node in nodes}
    assert checked_value(packed(header, nodes)) == header["value"]


@pytest.mark.parametrize(("kind", "change", "cause"), CHANGES)
def test_a_changed_proof_is_rejected_with_its_cause(kind, change, cause):
    header, nodes = parts_of(kind)
    change(header, nodes)
    with pytest.raises(check_proof.RejectedError, match=cause):
        check_proof.check(packed(header, nodes))


def test_a_zone_must_allow_for_counter_threats():
    """X's 0 threatens the fork 1. O's 5 touches none of that, but threatens 6, and then wins by 7."""
    game = json.loads(Game(10, [[0, 1, 2], [0, 1, 3]]).to_json())
    fork = ["threat", [[1, 2, 3]]]
    header = {"format": "symcount proof", "version": 1, "value": "X", "nodes": 1, "symmetries": []}
    header |= {"strategies": {"X": [[0], 0]}}
    game["lines"] += [[0, 4, 8], [0, 4, 9]]
    fork += [[[], [reply, 4, 8, 9]] for reply in (1, 2, 3)]
    assert checked_value(packed(header | {"game": game}, [fork])) == "X"
    game["lines"] += [[5, 6], [5, 7]]
    with pytest.raises(ValueError, match="a reply is left out"):
        check_proof.check(packed(header | {"game": game}, [fork]))


@pytest.mark.parametrize("player", "XO")
@pytest.mark.parametrize("seed", range(10))
def test_the_zone_of_a_finished_game_holds_every_gap_of_the_opponent(seed, player):
    generator = random.Random(seed)
    lines = [generator.sample(range(30), generator.choice([2, 3, 4, 4, 4])) for _ in range(12)]
    game = check_proof.Game(json.loads(Game(30, lines).to_json()))
    cells = generator.sample(range(30), 8)
    marks = {"X": set(cells[:4]), "O": set(cells[4:])}
    end = check_proof.Position(*map(check_proof.set_of, marks.values()), 8, player)
    zone = check_proof.Strategy(game, None, None, player, player).end_of_game(end)
    gaps = [set(line) - set(cells) for line in lines if marks[player].isdisjoint(line)]
    assert [gap for gap in gaps if not gap <= set(check_proof.members(zone[len(gap) - 1]))] == []


JUNK = [None, True, -1, 0, 1, 2.0, 10**30, "", "sets", [], [[]], [0], [0, 0], [[0, 1]], [10**30], {}]


def damage(node, generator):
    """One part, at any depth, is dropped or replaced."""
    place = generator.randrange(len(node))
    if isinstance(node[place], list) and node[place] and generator.random() < 0.7:
        damage(node[place], generator)
    else:
        node[place : place + 1] = generator.choice([[], *([junk] for junk in JUNK)])


@pytest.mark.parametrize("name", ["either", "on_top", "replies", "sets", "threat"])
def test_a_malformed_node_meets_a_clear_error_in_the_checker_and_in_play(name, tmp_path):
    generator, path, rejected = random.Random(1), tmp_path / "a.proof", 0
    for _ in range(40):
        header, nodes = unpacked((FIXTURES / "proof-1" / f"{name}.proof").read_bytes())
        damage(generator.choice(nodes[-3:]), generator)
        path.write_bytes(packed(header, nodes))
        try:
            check_proof.check(path.read_bytes())
        except check_proof.RejectedError:
            rejected += 1
        with suppress(CheckpointError, InvalidBoardError):
            for player in header["strategies"]:
                list(play_out(Proof.load(path), player, lambda at: generator.sample(at.moves, 1)))
    assert rejected > 25


def test_a_damaged_file_is_never_opened(tmp_path):
    whole, path = saved(prove(TIC_TAC_TOE)), tmp_path / "damaged.proof"
    flipped = (whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :] for at in range(len(whole)))
    for data in [*flipped, *(whole[:size] for size in range(len(whole))), b"{}", lzma.compress(b"[]\n")]:
        path.write_bytes(data)
        with pytest.raises(CheckpointError, match="cut short, damaged or no proof"):
            Proof.load(path)
        with pytest.raises(check_proof.RejectedError):
            check_proof.check(data)
    header, nodes = parts_of("replies")
    path.write_bytes(packed(header | {"version": 2}, nodes))
    with pytest.raises(CheckpointError, match=r"version 2.*upgrade"):
        Proof.load(path)
    with pytest.raises(CheckpointError, match="cannot read"):
        Proof.load(tmp_path / "missing")
    with pytest.raises(CheckpointError, match="cannot save"):
        prove(TIC_TAC_TOE).save(tmp_path / "missing" / "a.proof")


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("proof-1/*")), ids=lambda path: path.name)
def test_version_1_opens(path):
    generator, proof = random.Random(1), Proof.load(path)
    assert_holds(proof, checked_value(path.read_bytes()), lambda at: generator.sample(at.moves, 1))


def test_the_command_names_the_move():
    assert "best cell (from 0)  2\n" in output("solve --board XX./OO./... --value-only")
    assert (
        json.loads(output("solve connect-four --drop 121212 --value-only --format json"))["best_move"] == 14
    )
