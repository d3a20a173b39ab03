"""The checker and `Proof.load` take only a header that symcount could have written, within their limits."""

import json
import lzma
import random
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle_cases import Case, cases
from proof_files import checked_value, packed, saved, unpacked

from proofs import check_proof
from proofs.check_proof import RejectedError
from proofs.independent.oracle import legal_positions
from symcount import CheckpointError, Engine, Game, Proof, _errors, prove
from symcount._proofs import file

QUBIC, TIC_TAC_TOE = Game.named("qubic"), Game.named("tic-tac-toe")
PATTERN = Game.grid((4, 4), pattern="XX/X.")
CUSTOM = Game(4, [[0, 1], [0, 2]], columns=[[2, 3]])
GRAVITY = Game.grid((3, 3), gravity=True)
LEFT_OUT = object()


def forged(game, value="Draw", node=("potential",), **changes):
    """The shortest of proofs, which would hold for a game that had no lines, or no moves."""
    keys = json.loads(game.to_json()) | changes
    header = {"format": "symcount proof", "version": 1, "value": value, "nodes": 2, "symmetries": []}
    header["game"] = {key: each for key, each in keys.items() if each is not LEFT_OUT}
    header["strategies"] = {"X": [[0], 0], "O": [[], 1]} if value == "Draw" else {value: [[]]}
    return header, [node, node]


def without_lines(**changes):
    header, nodes = forged(Game.grid((2, 2), 3))
    return header | changes, nodes


@pytest.fixture
def load(tmp_path):
    def load(data):
        (tmp_path / "a.proof").write_bytes(data)
        return Proof.load(tmp_path / "a.proof")

    return load


def test_the_shortest_proof_holds_where_there_is_no_line(load):
    assert checked_value(packed(*without_lines())) == load(packed(*without_lines())).value == "Draw"


FORGERIES = [
    (forged(QUBIC, k=LEFT_OUT), 'lacks "k"'),
    *((forged(QUBIC, k=k), '"k" must be') for k in (None, 0, -4, 4.0, True, "4")),
    (forged(QUBIC, diagonals=0), '"diagonals" must be true or false'),
    (forged(QUBIC, version=2), '"version" must be 1'),
    (forged(QUBIC, version=2, maker="x"), '"maker" must be'),
    (forged(QUBIC, version=2, turns=""), '"turns" must be'),
    (forged(QUBIC, version=2, turns="X()"), '"turns" must be'),
    (forged(QUBIC, version=2, turns="XO"), "only where it differs"),
    (forged(QUBIC, version=2, maker="X", losing=3), "do not go together"),
    (forged(QUBIC, version=2, exact=True, wrap=True), "do not go together"),
    (forged(QUBIC, version=2, k=None, pattern="XX"), "two axes"),
    (forged(QUBIC, version=2, blocked=[10**30]), '"blocked" must be'),
    (forged(QUBIC, version=2, blocked=[1]), "# on just the blocked cells"),
    (forged(QUBIC, board="." * 64), "does not fit"),
    *(
        (forged(QUBIC, shape=shape), "1,024 cells")
        for shape in ([], [10**9] * 3, [33, 32], [1] * 33, [-4, -4])
    ),
    (forged(QUBIC, shape=[2] * 10, k=2), "over 100,000 lines"),
    (forged(PATTERN, pattern="xx/x."), '"pattern" must be'),
    (forged(PATTERN, pattern="../.."), '"pattern" must be'),
    (forged(PATTERN, k=2), "null beside a pattern"),
    *((forged(CUSTOM, lines=[line]), '"lines" must be') for line in ([0, 4], [0, 10**30], [-1], [], [1, 1])),
    (forged(CUSTOM, cells=10**30), '"cells" must be'),
    (forged(CUSTOM, node=["replies"], columns=[[0, 0], [1, 1]]), '"columns" must be'),
    (forged(CUSTOM, node=["replies"], columns=[[0, 1], [1, 0]]), '"columns" must be'),
    (forged(CUSTOM, version=2, blocked=[1], board=".#.."), "has a blocked cell"),
    (forged(TIC_TAC_TOE, "O", board="XXX/OO./O.."), "play went on"),
    (forged(TIC_TAC_TOE, "X", board="XXX/OOO/...", turn="O"), "play went on"),
    (forged(Game.grid((7,), 2), "X", board="XXOXXO.", turn="O"), "do not fit the turns"),
    (forged(Game.grid((8,), 2), "X", board="OXXOXXO.", turn="O"), "play went on"),
    (forged(GRAVITY, "X", board=".../OO./XXX"), "do not fit the turns"),
    (forged(GRAVITY, "X", board=".../OOO/XXX", turn="O"), "play went on"),
    (forged(Game.grid((2, 3), 2, gravity=True, diagonals=False), "X", board="OX./XXO", turn="O"), "went on"),
    (forged(GRAVITY, board=".../X../..O"), "floats"),
    (forged(Game.named("notakto"), board="O../.../..X"), "every mark is an X"),
    (without_lines(value="banana"), '"value" must be'),
    (without_lines(value="X"), "does not belong: 'O'"),
    (without_lines(version=True), "no proof of version 1"),
    (without_lines(nodes=10**30), "number of nodes"),
    (without_lines(nodes="2"), '"nodes" must be'),
    (without_lines(symmetries=[[0, 0, 1, 2]]), '"symmetries" must be'),
    (without_lines(strategies={"X": [[10**30], 0], "O": [[], 1]}), "an illegal move"),
    (without_lines(strategies={"X": [[0], 0], "O": [[], 2]}), "a cycle"),
    (without_lines(strategies={"X": [[0], 0, 0], "O": [[], 1]}), "not listed"),
    (without_lines(note="Qubic"), "does not belong"),
    (without_lines(game=[]), "no JSON object"),
]


@pytest.mark.parametrize(("parts", "cause"), FORGERIES, ids=[cause for _, cause in FORGERIES])
def test_a_forged_header_is_refused_with_its_cause(parts, cause, load):
    with pytest.raises(RejectedError, match=cause):
        check_proof.check(packed(*parts))
    with pytest.raises(CheckpointError):
        load(packed(*parts))


def test_a_key_that_comes_twice_is_refused(load):
    text = lzma.decompress(packed(*without_lines())).replace(b'"k": 3', b'"k": 2, "k": 3')
    with pytest.raises(RejectedError, match="comes twice"):
        check_proof.check(lzma.compress(text))
    with pytest.raises(CheckpointError):
        load(lzma.compress(text))


def test_forty_pairs_on_top_are_refused():
    pairs = [[cell, cell + 1] for cell in range(2, 82, 2)]
    with pytest.raises(RejectedError, match="over 10 pairs"):
        check_proof.check(packed(*forged(Game(82, []), node=["on_top", pairs])))


@pytest.mark.parametrize(
    ("filler", "times", "cause"),
    [(b'["potential"]\n', 10**6, "unpacks to over"), (b" ", 2 << 20, "line .*over"), (b"[", 10**5, "proof")],
)
@pytest.mark.parametrize("is_header", [True, False])
def test_a_bomb_is_refused(filler, times, cause, is_header, load, monkeypatch):
    for module in check_proof, file:
        monkeypatch.setattr(module, "FREE_TEXT_BYTES", 4 << 20)
        monkeypatch.setattr(module, "MAX_LINE_BYTES", 1 << 20)
    header, first, second = lzma.decompress(packed(*without_lines())).splitlines(keepends=True)
    lines = [filler * times, header, first, second] if is_header else [header, filler * times, first, second]
    bomb = lzma.compress(b"".join(lines), preset=0)
    with pytest.raises(RejectedError, match=cause):
        check_proof.check(bomb)
    with pytest.raises(CheckpointError, match=cause):
        load(bomb).move(Game.grid((2, 2), 3).play(0, 1))


def test_the_limits_are_symcounts_own():
    for module, names in [
        (_errors, "MAX_CELLS MAX_AXES MAX_LINES MAX_SYMMETRIES"),
        (file, "MAX_FILE_BYTES MAX_LINE_BYTES FREE_TEXT_BYTES MAX_EXPANSION"),
    ]:
        assert [getattr(check_proof, name) for name in names.split()] == [
            getattr(module, name) for name in names.split()
        ]


@pytest.mark.parametrize(
    "game",
    [
        Game.grid((1,) * 32, 1),
        Game.grid((2, 2), 10**30),
        Game.grid((2, 3), pattern="X/.X.."),
        Game.grid((3, 3), blocked=[0]).with_all_symmetries(),
        Game(5, [[0, 1], [0, 2], [3, 4]], blocked=[4], losing=[[1, 2]]).with_all_symmetries(),
        Game(3, [[0, 1]], points=[(0, 0), (1.5, 0), (2, 1)], losing=[[0, 2]], blocked=[2]),
        Game(2, [], blocked=[0, 1]),
    ],
)
def test_the_rarer_headers_that_symcount_writes_are_taken(game, load):
    proof = prove(game)
    assert checked_value(saved(proof)) == proof.value
    assert load(saved(proof)).game == game


JUNK = [None, True, False, -1, 0, 1, 2, 3, 2.0, 10**30, "", "x", "X", "O", [], [0], [[]], [[0, 0]], {}]
NEAR_MISSES = {
    "pieces": ["either", "same", "own", "Same"],
    "maker": ["X", "O", "o"],
    "turns": ["OX", "XXO", "X(OOXX)", "O(X)", "xo", "X("],
    "pattern": ["XX", "X.X", "XX/X.", "xx", "X/"],
    "losing": [1, 2, 3, [[0, 1]]],
    "exact": [True],
    "blocked": [[0], [1, 0], [99]],
    "k": [1, 2, 3, 4],
    "turn": ["X", "O"],
    "columns": [[], [[0, 1]], [[1, 0]], [[0, 1], [1, 0]]],
}


def mutate(header, generator):
    game, choose = header["game"], generator.choice
    match choose(["junk", "drop", "rule", "rule", "flag", "mark", "marks", "line", "shape", "value"]):
        case "junk":
            game[choose([*game, *NEAR_MISSES])] = deepcopy(choose(JUNK))
        case "drop":
            del game[choose(list(game))]
        case "rule":
            key = choose(list(NEAR_MISSES))
            game.update({key: choose(NEAR_MISSES[key])}, version=choose([game.get("version"), 2]))
        case "flag":
            key = choose(["misere", "wrap", "gravity", "diagonals"])
            game[key] = not game.get(key)
        case "mark" if isinstance(board := game.get("board"), str) and board:
            at = generator.randrange(len(board))
            game.update(board=board[:at] + choose("XO.#x") + board[at + 1 :], turn=choose("XO"))
        case "marks" if isinstance(board := game.get("board"), str):
            marks = iter(generator.sample(list(flat := board.replace("/", "")), len(flat)))
            game["board"] = "".join(mark if mark == "/" else next(marks) for mark in board)
        case "line" if isinstance(lines := game.get("lines"), list):
            added = sorted(generator.sample(range(10), choose([1, 2, 3])))
            game["lines"] = sorted([*lines[choose([0, 1]) :], *choose([[], [added]])], key=str)
        case "shape" if isinstance(shape := game.get("shape"), list):
            game["shape"] = choose([shape[::-1], shape[1:], [*shape, 1]])
        case "value":
            header["value"] = value = choose(["X", "O", "Draw"])
            steps = list(header["strategies"].values())
            header["strategies"] = {player: choose(steps) for player in ("XO" if value == "Draw" else value)}


def assert_the_oracle_agrees(header, report):
    arguments = dict(header["game"])
    board, turn, _ = map(arguments.pop, ("board", "turn", "version"))
    if "shape" in arguments:
        arguments["shape"] = tuple(arguments["shape"])
    else:
        del arguments["symmetries"]  # a changed line may break them, and the value does not depend on them
    case = Case(arguments, board, turn)
    assert f"\nlines: {len(case.rules.lines)}\n" in report
    assert report.endswith(f"value: {case.oracle.game_value()}")
    if not (case.rules.columns or case.rules.overlines):  # there the checker looks for no order of the moves
        assert (case.oracle.board, turn) in legal_positions(case.rules, case.oracle.turn_at(""))


def test_a_changed_header_is_accepted_only_where_the_oracle_agrees(load):
    accepted = set()

    @settings(max_examples=50)
    @given(cases(max_empty=6, max_cells=6), st.sampled_from(["memo", "search"]), st.integers(0, 999))
    def try_changes(case, method, seed):
        generator, whole = random.Random(seed), saved(prove(case.game, engine=Engine(method)))
        assert load(whole).game == case.game
        for _ in range(30):
            header, nodes = unpacked(whole)
            for _ in range(generator.choice([1, 1, 2])):
                mutate(header, generator)
            with suppress(CheckpointError):
                assert json.loads(load(packed(header, nodes)).game.to_json()) == header["game"]
            with suppress(RejectedError):
                report = check_proof.check(packed(header, nodes))
                if header != unpacked(whole)[0] and report not in accepted:
                    assert_the_oracle_agrees(header, report)
                    accepted.add(report)

    try_changes()
    assert len(accepted) > 20
