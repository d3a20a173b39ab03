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
    """A strategy for the winner of `game`, or one for each side in a draw. Its length is its nodes.

    `prove` or `Proof.load` makes one.
    """

    __iter__ = None

    def __init__(self, text: "ProofText") -> None:
        self._text = text

    @property
    def game(self) -> Game:
        return Game._from(self._text.start)

    @property
    def value(self) -> str:
        return self._text.value

    def __len__(self) -> int:
        return len(self._text)

    def __repr__(self) -> str:
        return f"<Proof in {len(self):,} nodes that the value of {self.game!r} is {self.value!r}>"

    def move(self, position: Any) -> Move | None:
        """The strategy's move in a `Game` or on a board, with no search. None once the game is over.

        The player who is next must have a strategy here, and have followed it so far.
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
        """The proof has settled who began, and it takes no moves, so no advice offers those."""
        play = self._text.start.play

        def position(marks: str) -> Start:
            return legal_position(play, marks, Start(play, marks).turn)

        with lacking("turn", "play", "drop"):
            return position(read_marks(board, play.rules, check=position))

    def save(self, path: str | os.PathLike[str] | BinaryIO) -> None:
        """Writes one file, whole or not at all. It also takes a file that is open for writing bytes."""
        save_to(path, self._text.write, "proof")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Proof":
        """Tests the file's checksum and header, but not its reasoning. `symcount-check-proof` does that."""
        from symcount._proofs.file import read_proof

        return cls(read_proof(checked_path(path)))


def prove(game: Game, *, engine: Engine | None = None) -> Proof:
    """The value of the start position, with the strategy that shows it."""
    return proof_query(game).answer(engine)


def proof_query(game: Game) -> Query["ProofText", Proof]:
    start = start_of(game)
    ALLOWS.require(start.rules, "a proof")
    return Query(Request(PROOF, start, len(start.empty)), Proof)
