"""`Allowed`: the one way for a piece of code to say which rules it takes.

Only `Play` knows every rule. Any code that reasons about a game for itself, in place of asking `Play`, is
right only for the rules that its author had in mind. So it lists them, and checks each game against the list:

    ALLOWS = ANY_LINES | {"gravity", "maker"}

    ALLOWS.require(start, "my_question")    # raises UnsupportedError, which names the rule
    if ALLOWS.covers(start): ...            # guards a shortcut

A new field of `Rules` is in no list, so the new rule is refused where it could be miscounted.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from symcount._errors import UnsupportedError
from symcount._views.wording import argument

# A *feature* is the name of a rule in `Rules.variants`, or one of these facts about the board and the start.
# A game has the feature "any board" if it is not on a grid of two axes. Cubes and custom games have it.
# The words for each finish the sentence "It cannot ...".
_BOARD_FEATURES = {
    "gravity": "follow gravity",
    "no gravity": "count a game without gravity",
    "wrap": "wrap lines round the board",
    "any board": "count on anything but a grid of rows and columns",
    "later start": "start from a board that has marks",
    "more symmetries": "use symmetries of a grid that are no rigid motions",
    "fixed by": "count the boards that one symmetry fixes",
}


class RulesOrStart(Protocol):
    @property
    def features(self) -> frozenset[str]: ...


@dataclass(frozen=True)
class Allowed:
    """The features that a piece of code is known to be right for. None stands for all of them."""

    features: frozenset[str] | None

    def __or__(self, more: Iterable[str]) -> Allowed:
        return self if self.features is None else Allowed(self.features.union(more))

    def covers(self, game: RulesOrStart) -> bool:
        return self.features is None or game.features <= self.features

    def obstacle(self, game: RulesOrStart) -> str | None:
        """Such as "cannot follow gravity", or None if there is none. A rule is named before the board."""
        if self.features is None or not (missing := game.features - self.features):
            return None
        if rules := missing - _BOARD_FEATURES.keys():
            return f"cannot follow the rule {argument(min(rules))}"
        return f"cannot {_BOARD_FEATURES[min(missing)]}"

    def require(self, game: RulesOrStart, who: str) -> None:
        """`who` is the subject of the error's sentence."""
        if obstacle := self.obstacle(game):
            raise UnsupportedError(f"{who} {obstacle}")


def only(*features: str) -> Allowed:
    return Allowed(frozenset(features))


# Many pieces of code share the next three, so add no new rule to them. Add it where it has been taught.

# The players alternate with their own marks, and a line of any shape wins. There is no gravity.
PLAIN_LINES = only("no gravity", "wrap", "any board", "later start", "more symmetries", "blocked", "pattern")
# The same, but a line may also lose.
ANY_LINES = PLAIN_LINES | {"misere"}
# The rules of docs/variants.md. Under each of them, the first line that is completed ends the game.
STANDARD_RULES = ANY_LINES | {"gravity", "pieces", "maker", "turns", "losing", "exact"}

# For code that learns every move and every ending from `Play`.
EVERY_RULE = Allowed(None)
