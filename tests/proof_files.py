"""Real proofs, taken apart and packed again."""

import io
import json
import lzma
from functools import cache

from proofs import check_proof
from symcount import Engine, Game, prove

# Between them, they have each kind of node.
GAMES = {
    "replies": Game.named("tic-tac-toe"),
    "threat": Game.grid((5, 6), 4),
    "sets": Game.grid((7, 7), 5).play("d4", "c3", "d3"),
    "pairs": Game.grid((6, 6), 5),
    "potential": Game.grid((9, 9), 9),
    "on_top": Game.grid((4, 6), 4, gravity=True),
}


def saved(proof):
    proof.save(file := io.BytesIO())
    return file.getvalue()


def unpacked(data):
    header, *nodes = map(json.loads, lzma.decompress(data).splitlines())
    return header, nodes


def packed(header, nodes):
    return lzma.compress("".join(json.dumps(line) + "\n" for line in (header, *nodes)).encode(), preset=0)


@cache
def _file_of(kind):
    return saved(prove(GAMES[kind], engine=Engine("search")))


def parts_of(kind):
    return unpacked(_file_of(kind))


def checked_value(data):
    return check_proof.check(data).rpartition("value: ")[2]
