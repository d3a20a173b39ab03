"""What forecasts share: the words of a refusal, and the widths of a sweep. None of it enters a count."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import exp, hypot, inf, log
from operator import mul
from typing import NamedTuple

from symcount._contract.description import Cost
from symcount._costs.sweep_order import across_levels, spans_in_play
from symcount._errors import NoRoom
from symcount._runtime.resources import Resources
from symcount._views.wording import count_text, duration_text, size_text

HOUR, DAY = 3600, 86400


class Need(NamedTuple):
    """The size of a job, as a refusal gives it."""

    who: str
    amount: int
    unit: str = "states"

    def refusal(self, cause: str) -> str:
        return f"the {self.who} is predicted to need {count_text(self.amount)} {self.unit} or more, {cause}"

    def no_room(self, size: int, room: int, part: str) -> str:
        return NoRoom(
            self.refusal(f"with {size_text(size)} for {part}, and there is room for {size_text(room)}")
        )

    def shortage(self, size: int, resources: Resources, part: str = "its tables") -> str | None:
        return None if resources.has_room_for(size) else self.no_room(size, resources.memory, part)

    def too_slow(self, seconds: float, longest: float) -> str | None:
        if seconds <= longest:
            return None
        return self.refusal(f"which is {duration_text(min(seconds, 1e300))} of work, and out of reach")

    def cost(self, seconds: float, memory: int, resources: Resources, longest: float = inf) -> Cost:
        """For a method that cannot make do with less memory."""
        refusal = self.too_slow(seconds, longest)
        return Cost(seconds, memory, refusal, shortage=lambda: self.shortage(memory, resources))


# The players who avoid lines, and the marks that a unit can be given. Then the fitted weights: of the blend,
# the bound by units, the number of tracks, and the number of units that the tracks come to next.
_ONE_PLAYER = 1, 2, (0.854, -0.02, -0.13, 0.379)
_BOTH_PLAYERS = 2, 3, (0.94, -0.056, -0.203, 0.492)
_BOTH_ON_A_FULL_BOARD = 2, 2, (1.222, -0.158, -0.344, 0.583)
_LARGEST_LOG = 600


def sweep_widths(lines: Sequence[Sequence[int]], units: int, full: bool) -> tuple[list[int], list[int]]:
    """At each level, one player's states, and the pairs of states. A line is its units, in rising order.

    A track is a run of lines that cross a level between the same two units. If tracks were independent,
    their states would multiply. But they share units, and there can be no more states than ways to mark the
    units still in play. This blends the logarithms of those two bounds. It is within about 3x on the fifty
    boards that it was fitted to, but far too high for full boards with short lines.
    """
    tracks = Counter(ends for line in lines for ends in pairwise(line))
    earliest = {after: before for before, after in sorted(tracks, reverse=True)}
    in_play = across_levels(spans_in_play(lines), units)
    crossing = across_levels(((*ends, 1) for ends in tracks), units)
    upcoming = across_levels(((before, after, 1) for after, before in earliest.items()), units)

    def widths(players: int, marks: int, weights: Sequence[float]) -> Iterable[int]:
        spans = ((*ends, log(1 + players * count)) for ends, count in tracks.items())
        for level, by_tracks in enumerate(across_levels(spans, units)):
            by_units = in_play[level] * log(marks)
            blend = by_tracks * by_units / hypot(by_tracks, by_units) if crossing[level] else 0
            fitted = sum(map(mul, weights, (blend, by_units, crossing[level], upcoming[level])))
            yield round(exp(min(max(fitted, blend / 2), by_tracks, by_units, _LARGEST_LOG)))

    return list(widths(*_ONE_PLAYER)), list(widths(*(_BOTH_ON_A_FULL_BOARD if full else _BOTH_PLAYERS)))
