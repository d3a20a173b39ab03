"""Checks a proof that `symcount prove` wrote: python check_proof.py FILE. docs/proofs.md has the format.

It prints the game and its value, and exits 0, only if the proof holds. A win needs a strategy for the winner,
and a draw one for each side. A set of cells is an int. A position is (X's cells, O's cells, ply, outcome).
"""

import json
import lzma
import sys
from collections import namedtuple
from itertools import accumulate, product
from math import prod
from operator import or_
from pathlib import Path

OTHER = {"X": "O", "O": "X"}
USUAL = dict.fromkeys(["k", "pattern", "losing", "maker", "wrap", "gravity", "exact", "misere"])
USUAL |= {"diagonals": True, "pieces": "own", "turns": "XO", "blocked": [], "columns": []}
ANY_KEYS = {"misere", "pieces", "maker", "turns", "blocked", "losing", "board", "turn"}
ANY_KEYS |= {"version", "all_symmetries"}  # these, `symmetries` and `points` change no value
GRID_KEYS = ANY_KEYS | {"shape", "k", "pattern", "wrap", "gravity", "diagonals", "exact"}
CUSTOM_KEYS = ANY_KEYS | {"cells", "lines", "columns", "symmetries", "points"}
Line = namedtuple("Line", "wins cells ends")  # under `exact`, the ends must not hold the line's mark


def require(condition, fault):
    if not condition:
        raise ValueError(fault)


def bits(cells):
    return sum({1 << cell for cell in cells})


def members(cells):
    return [cell for cell, digit in enumerate(reversed(f"{cells:b}")) if digit == "1"]


def moved(cells, images):
    return sum(1 << images[cell] for cell in members(cells))


class Game:
    def __init__(self, keys):
        """From the keys of a game file."""
        is_known = keys.keys() <= GRID_KEYS or keys.keys() <= CUSTOM_KEYS
        require(is_known, "the game has a rule that this checker does not know")
        vars(self).update(USUAL | keys)
        lines = [Line(True, bits(line), 0) for line in self.lines] if "lines" in keys else self.grid()
        lines += [Line(False, bits(line), 0) for line in self.losing or []] if "lines" in keys else []
        self.board = board = bits(range(self.cells)) & ~bits(self.blocked)
        self.lines = {Line(wins, cells, ends & board) for wins, cells, ends in lines if not cells & ~board}
        self.through = [[line for line in self.lines if line.cells >> c & 1] for c in range(self.cells)]
        self.counted = {"own": self.maker or "XO", "either": "XO", "same": "X"}[self.pieces]  # marks
        self.puts = {p: {"own": p, "either": "XO", "same": "X"}[self.pieces] for p in "XO"}
        beneath = {cell: bits(column[:i]) & board for column in self.columns for i, cell in enumerate(column)}
        self.beneath = {cell: beneath.get(cell, 0) for cell in members(board)}
        text = keys["board"].replace("/", "")
        xs, os, empty = (bits(cell for cell, each in enumerate(text) if each == mark) for mark in "XO.")
        require(len(text) == self.cells and xs | os | empty == board, "the board does not fit the game")
        ply = (xs | os).bit_count()
        self.turns = "OX" if self.turns == "XO" and self.player(ply) != self.turn else self.turns
        require(self.player(ply) == self.turn, "the wrong player is next")
        self.start = self.position(xs, os, ply, self.lines)

    def grid(self):
        points = {point: cell for cell, point in enumerate(product(*map(range, self.shape)))}
        self.cells, width = len(points), prod(self.shape[1:])
        self.columns = [range(top, self.cells, width)[::-1] for top in range(width)] if self.gravity else []
        wraps = [self.wrap and not (self.gravity and axis == 0) for axis in range(len(self.shape))]

        def placed(point, shifts):
            axes = (zip(point, shift, self.shape, wraps, strict=True) for shift in shifts)
            return {points.get(tuple((a + b) % n if wrap else a + b for a, b, n, wrap in at)) for at in axes}

        figures = []  # as lines, but with shifts from one of their cells
        for way in product((-1, 0, 1), repeat=len(self.shape)):
            for wins, k in (True, self.k), (False, self.losing):
                if k and k <= self.cells and any(way) and (self.diagonals or sum(map(abs, way)) == 1):
                    before, *run, after = ([i * step for step in way] for i in range(-1, k + 1))
                    figures.append((wins, run, [before, after] if self.exact and wins and k > 1 else []))
        rows = (self.pattern or "").split("/")
        marks = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "X"]
        for a, b, axes in product((1, -1), repeat=3) if marks else []:
            figures += [
                (True, [(a * (r - marks[0][0]), b * (c - marks[0][1]))[::axes] for r, c in marks], [])
            ]
        return [
            Line(wins, bits(cells), bits(placed(point, ends) - {None}))
            for (wins, figure, ends), point in product(figures, points)
            if len(cells := placed(point, figure) - {None}) == len(figure)
        ]

    def player(self, ply):
        opening, _, repeated = self.turns.rstrip(")").rpartition("(")
        return opening[ply] if 0 <= ply < len(opening) else repeated[(ply - len(opening)) % len(repeated)]

    def winner(self, line, mover):
        """By this line, or for None, by a full board."""
        winner = (self.maker or (mover if line.wins else OTHER[mover])) if line else OTHER.get(self.maker)
        return (OTHER.get(winner) if self.misere else winner) or "Draw"

    def position(self, xs, os, ply, lines):
        owns = [xs if mark == "X" else os for mark in self.counted]
        done = [line for own in owns for line in lines if own & (line.cells | line.ends) == line.cells]
        is_over = done or xs | os == self.board
        return xs, os, ply, is_over and self.winner(max(done, default=None), self.player(ply - 1))

    def moves(self, position):
        """A move is a cell. With either piece, the number of cells is added to it for an O."""
        empty = self.board & ~position[0] & ~position[1]
        cells = [cell for cell in members(empty) if not self.beneath[cell] & empty]
        return {*cells, *(cell + self.cells for cell in cells if self.pieces == "either")}

    def after(self, position, move):
        (xs, os, ply, _), (which, cell) = position, divmod(move, self.cells)
        marks, empty = self.puts[self.player(ply)], self.board & ~xs & ~os
        is_free = empty >> cell & 1 and not self.beneath[cell] & empty
        require(is_free and 0 <= which < len(marks), "an illegal move")
        xs, os = (xs | 1 << cell, os) if marks[which] == "X" else (xs, os | 1 << cell)
        return self.position(xs, os, ply + 1, self.through[cell])

    def lacks(self, position, player):
        """The empty cells of each line that could yet be this player's win."""
        lacks = []
        for mark, mover in product(self.counted, "XO"):
            own, other = position[:2] if mark == "X" else position[1::-1]
            lines = self.lines if mark in self.puts[mover] else []
            live = [line for line in lines if not (line.cells & other or line.ends & own)]
            lacks += [line.cells & ~own for line in live if self.winner(line, mover) == player]
        return lacks

    def symmetry(self, images):
        """Tests it, and gives it with its inverse."""
        require(sorted(images) == list(range(self.cells)), "a false symmetry")
        lines = {Line(wins, moved(cells, images), moved(ends, images)) for wins, cells, ends in self.lines}
        beneath = {images[cell]: moved(cells, images) for cell, cells in self.beneath.items()}
        require(lines == self.lines and beneath == self.beneath, "a false symmetry")
        return images, sorted(range(self.cells), key=images.__getitem__)


class Strategy:
    """One `player`'s. Each check gives a *zone*, a list of growing sets of cells. The strategy also holds
    against extra marks of the opponent's, if none is in the first set, one at most in the next, and so on."""

    def __init__(self, game, nodes, symmetries, player, value):
        self.game, self.nodes, self.symmetries, self.player = game, nodes, symmetries, player
        self.other, self.goals, self.checked, self.families = OTHER[player], {player, value}, {}, {}
        self.no_room = [game.board] * max((line.cells.bit_count() for line in game.lines), default=1)
        in_turn = game.turns in ("XO", "OX") and not (game.misere or game.losing or game.exact)
        self.is_usual, self.is_flat = in_turn and game.pieces == "own", not any(game.beneath.values())
        self.has_zones = self.is_flat and (self.is_usual or (in_turn and game.maker == player))
        self.blocking_will_do = game.winner(None, None) in self.goals

    def step(self, position, parent, moves, node=None, symmetry=None):
        """Some moves, which end the game or lead to an image of an earlier node."""
        game, is_mine = self.game, self.game.player(position[2]) == self.player
        if position[3]:
            require(position[3] in self.goals, f"a game ends short of the value, against {self.player}")
            require(not moves and node is None, "an illegal move, after the end")
            if not self.has_zones or position[0] | position[1] == game.board:
                return self.no_room
            zone = [0] * len(self.no_room)  # extra marks must not have made a line
            for cells in game.lacks(position, self.other):
                zone[cells.bit_count() - 1] |= cells
            return list(accumulate(zone, or_))
        if moves and is_mine:
            zone = self.step(game.after(position, moves[0]), parent, moves[1:], node, symmetry)
            return [cells | 1 << moves[0] % game.cells for cells in zone]
        if moves:  # short for a threat to win on that cell. With either piece, the wrong mark there wins too
            win = (moves[0] + game.cells) % (game.cells * len(game.puts["X"]))
            wrong = [[[], [win]]] if win != moves[0] else []
            return self.threat(position, parent, [[win]], [[], moves, node, symmetry], *wrong)
        require(node is not None and not is_mine, "a move is left out")
        require(0 <= node < parent, "a cycle: a node names one that does not come before it")
        if symmetry is not None:
            there, back = self.symmetries[symmetry]
            image = moved(position[0], there), moved(position[1], there), *position[2:]
            zone = self.step(image, parent, [], node)
            return [moved(cells, back) for cells in zone] if self.has_zones else self.no_room
        if node not in self.checked:
            kind, *parts = json.loads(self.nodes[node])
            require(kind in ("replies", "threat", "potential", "pairs", "on_top"), "an unknown kind of node")
            self.checked[node] = position[:2], getattr(self, kind)(position, node, *parts) or self.no_room
        require(self.checked[node][0] == position[:2], "one node stands for two positions")
        return self.checked[node][1]

    def replies(self, position, node, *steps):
        require(self.game.moves(position) <= {moves[0] for moves, *_ in steps}, "a reply is left out")
        for (reply, *moves), *onward in steps:
            self.step(self.game.after(position, reply), node, moves, *onward)

    def threat(self, position, node, after_a_pass, *steps):
        """A reply outside a step's zone is an extra mark to that step, and uses up one of its allowances."""
        require(self.has_zones, "these rules allow no zones")
        passed = self.step((*position[:2], position[2] + 1, None), node, *after_a_pass)
        left, zone = self.game.moves(position), passed[1:] + passed[-1:]
        for also, (reply, *moves), *onward in steps:
            needed = self.step(self.game.after(position, reply), node, moves, *onward)
            require(not also or (self.is_usual and not bits(also) & needed[0]), "a reply is inside the zone")
            zone = list(map(or_, zone, needed[1:] + needed[-1:] if also else needed))
            left -= {reply, *also}
        require(not bits(move % self.game.cells for move in left) & passed[0], "a reply is left out")
        return zone

    def potential(self, position, node):
        """Erdős and Selfridge: take the cell whose lines are worth most, and their sum never reaches 1."""
        lacks = self.game.lacks(position, self.other)
        require(self.blocking_will_do and (not lacks or (self.is_usual and self.is_flat)), "blocking fails")
        worth = sum(1 << self.game.cells - cells.bit_count() for cells in lacks)
        require(2 * worth < 1 << self.game.cells, "the potential is too high")

    def pairs(self, position, node, pairs, family):
        require(self.blocking_will_do and self.is_usual and self.is_flat, "blocking fails")
        self.blocks(self.game.lacks(position, self.other), node - 1, pairs, family)

    def blocks(self, sets, last, pairs, family):
        """With the opponent next, the player gets a cell of each set. One that holds a pair is blocked by
        answering either cell with the other. Any other holds a set of the `family`, clear of the pairs."""
        pairs, paired = [bits(pair) for pair in pairs], bits(cell for pair in pairs for cell in pair)
        require(
            paired.bit_count() == 2 * len(pairs) == sum(p.bit_count() == 2 for p in pairs) * 2, "bad pairs"
        )
        require(family is None or 0 <= family <= last, "a cycle: a node names one that comes after it")
        if family is not None and family not in self.families:
            _, smaller, *answers = json.loads(self.nodes[family])
            self.families[family] = own = [bits(cells) for cells in smaller]
            unanswered = ~bits(cell for cells, *_ in answers for cell in cells)
            require(all(cells and not cells & unanswered for cells in own), "a reply is left out")
            for cells, answer, *onward in answers:  # each leaves fewer free cells, so it may name this node
                require(answer not in cells, "an illegal move")
                self.blocks([each & ~bits(cells) for each in own if not each >> answer & 1], family, *onward)
        for cells in sets:
            is_held = any(not each & ~(cells & ~paired) for each in self.families.get(family, []))
            require(is_held or any(cells & pair == pair for pair in pairs), "a line is left open")

    def on_top(self, position, node, pairs):
        """Answer a paired cell with its partner, and any other move on top of it. A line of the player's
        must lie beneath each line of the opponent's, and beneath each cell that has no answer."""
        game, filled, paired = self.game, position[0] | position[1], bits(c for pair in pairs for c in pair)
        is_sound = all(a != b and {a, b} <= game.moves(position) for a, b in pairs)
        require(self.is_usual and is_sound and paired.bit_count() == 2 * len(pairs), "bad pairs")
        columns = [
            [c for c in column if (game.board & ~filled & ~paired) >> c & 1] for column in game.columns
        ]
        answers = bits(cell for column in columns for cell in column[1::2])
        stray = members(game.board & ~filled & ~paired & ~bits(c for column in columns for c in column))
        tops = [1 << cell for cell in stray + [column[-1] for column in columns if len(column) % 2]]
        mine, theirs = game.lacks(position, self.player), game.lacks(position, self.other)
        for taken in (answers | bits(choice) for choice in product(*pairs)):
            wins = [cells for cells in mine if not cells & ~taken]
            require(wins or self.blocking_will_do, "answering on top makes no line")
            for cells in tops + [cells for cells in theirs if not cells & taken]:
                first = bits(below for cell in members(cells) for below in members(game.beneath[cell]))
                require(any(not win & ~first for win in wins), "a line is left open")


def check(data):
    header, *nodes = lzma.decompress(data).splitlines()
    header = json.loads(header)
    require((header["format"], header["version"]) == ("symcount proof", 1), "it is no proof of version 1")
    require(len(nodes) == header["nodes"], "the file is cut short")
    game, value = Game(header["game"]), header["value"]
    symmetries = list(map(game.symmetry, header["symmetries"]))
    for player in {"X": "X", "O": "O", "Draw": "XO"}[value]:
        require(player in header["strategies"], f"the value needs a strategy for {player}")
        Strategy(game, nodes, symmetries, player, value).step(
            game.start, len(nodes), *header["strategies"][player]
        )
    return f"game: {json.dumps(header['game'])}\nvalue: {value}"


if __name__ == "__main__":
    sys.setrecursionlimit(10_000)
    try:
        print(check(Path(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__)).read_bytes()))
    except lzma.LZMAError as fault:
        sys.exit(f"rejected: the file is cut short, damaged or no proof ({fault})")
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as fault:
        sys.exit(
            f"rejected: {fault}" if type(fault) is ValueError else f"rejected: cannot read it ({fault!r})"
        )
