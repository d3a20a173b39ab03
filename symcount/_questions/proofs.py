"""Values that come with a strategy, which anyone can check. The code for their files loads on first use."""

import os
from typing import TYPE_CHECKING, Any, BinaryIO

from symcount._contract.requests import PROOF, Request
from symcount._errors import CheckpointError, InvalidArgumentError, InvalidBoardError
from symcount._game import Game, start_of
from symcount._notation import read_marks
from symcount._planner.engine import Engine
from symcount._proofs import ALLOWS
from symcount._questions.arguments import checked_path, save_to
from symcount._questions.query import Query
from symcount._rules.legality import legal_position
from symcount._rules.start import Move, Start
from symcount._views.wording import lacking

if TYPE_CHECKING:
    from symcount._proofs.file import ProofText

# `load` leaves the nodes unread, so this comes to light only in play.
_MALFORMED = "the proof has a node that symcount cannot have written; make it again"


class Proof:
    """A strategy that shows who wins a game, in a form that a separate program can check.

    It holds the winner's answer to every defence or, in a draw, a strategy for each side that never loses.
    `prove` or `Proof.load` makes one. The command `symcount-check-proof` checks a saved one, and shares no
    code with symcount. `len(proof)` is its size, as a number of nodes.

    >>> game = Game.grid((3, 3))
    >>> proof = prove(game)
    >>> proof.value, proof.move(game.play(0))
    ('Draw', 4)
    """

    __iter__ = None

    def __init__(self, text: "ProofText") -> None:
        self._text = text

    @property
    def game(self) -> Game:
        """The rules and the start position that the proof is about."""
        return Game._from(self._text.start)

    @property
    def value(self) -> str:
        """What the proof shows: that "X" wins, that "O" wins, or that perfect play ends in a "Draw"."""
        return self._text.value

    def __len__(self) -> int:
        return len(self._text)

    def __repr__(self) -> str:
        return f"<Proof in {len(self):,} nodes that the value of {self.game!r} is {self.value!r}>"

    def move(self, position: Any) -> Move | None:
        """Returns the move that the strategy plays, with no search, or None once the game is over.

        position: a `Game`, or a board such as "X../.../...".

        Raises InvalidBoardError if the player who is next is the loser, who has no strategy, or if the
        position cannot arise while that player follows the strategy. A `Game` with other rules raises
        InvalidArgumentError.
        """
        from symcount._proofs.following import move_in

        start = self._text.start
        now = start_of(position) if isinstance(position, Game) else self._position_on(position)
        aspects = ("ending_lines", "below", "variants")
        if any(getattr(now.rules, aspect) != getattr(start.rules, aspect) for aspect in aspects):
            raise InvalidArgumentError("this position is of another game than the proof")
        if not now.moves:
            return None
        if now.turn not in self._text.strategies:
            raise InvalidBoardError(f"{now.turn} is next, and the proof has a strategy only for {self.value}")
        try:
            move = move_in(self._text, now) if now.play.swapped == start.play.swapped else None
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise CheckpointError(_MALFORMED) from error
        if move is None:
            raise InvalidBoardError(f"this position cannot arise while {now.turn} follows the proof")
        if move not in now.moves:
            raise CheckpointError(_MALFORMED)
        return move

    def _position_on(self, board: Any) -> Start:
        """The position that a board shows, if the game was begun by the same player as in the proof.

        `move` takes no `turn` and no list of moves, so its errors must not advise them.
        """
        play = self._text.start.play

        def position(marks: str) -> Start:
            return legal_position(play, marks, Start(play, marks).turn)

        with lacking("turn", "play", "drop"):
            return position(read_marks(board, play.rules, check=position))

    def save(self, path: str | os.PathLike[str] | BinaryIO) -> None:
        """Writes the proof to a file, for `Proof.load` or the command `symcount-check-proof`.

        path: the file's name, or a file that is open for writing bytes. A named file is written whole or not
            at all.

        Raises CheckpointError if the named file cannot be written.
        """
        save_to(path, self._text.write, "proof")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Proof":
        """Returns the proof that `save` wrote to the file named `path`.

        It tests the file's checksum and header, and raises CheckpointError if the file is missing or damaged.
        It does not test the reasoning: the command `symcount-check-proof` does that.
        """
        from symcount._proofs.file import read_proof

        return cls(read_proof(checked_path(path)))


def prove(game: Game, *, engine: Engine | None = None) -> Proof:
    """Finds who wins under perfect play, together with a strategy that shows it.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a `Proof`, which can play its strategy, or be saved for the command `symcount-check-proof` to
    check. Raises TooLargeError if the job does not fit in the memory or time at hand.

    >>> prove(Game.grid((3, 3)).play(4, 1)).value
    'X'
    """
    return proof_query(game).answer(engine)


def proof_query(game: Game) -> Query["ProofText", Proof]:
    start = start_of(game)
    ALLOWS.require(start.rules, "a proof")
    return Query(Request(PROOF, start, len(start.empty)), Proof)
