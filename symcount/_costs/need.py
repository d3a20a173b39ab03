"""`Need`: the predicted size of a job, and the words in which a job of that size is refused."""

from math import inf
from typing import NamedTuple

from symcount._contract.description import Cost
from symcount._errors import NoRoom
from symcount._runtime.resources import Resources
from symcount._views.wording import count_text, duration_text, size_text

HOUR, DAY = 3600, 86400


class Need(NamedTuple):
    """Such as Need("memo table", 10**9, "entries"). Every text that it returns is a refusal."""

    who: str
    amount: int
    unit: str = "states"

    def refusal(self, cause: str) -> str:
        return f"the {self.who} is predicted to need {count_text(self.amount)} {self.unit} or more, {cause}"

    def no_room(self, size: int, room: int, part: str) -> str:
        """`NoRoom` is a kind of str, which tells the planner that more memory would help."""
        return NoRoom(
            self.refusal(f"with {size_text(size)} for {part}, and there is room for {size_text(room)}")
        )

    def shortage(self, size: int, resources: Resources, part: str = "its tables") -> str | None:
        """The refusal, if so many bytes do not fit in memory."""
        return None if resources.has_room_for(size) else self.no_room(size, resources.memory, part)

    def too_slow(self, seconds: float, longest: float) -> str | None:
        """The refusal, if the job would take more than `longest` seconds."""
        if seconds <= longest:
            return None
        return self.refusal(f"which is {duration_text(min(seconds, 1e300))} of work, and out of reach")

    def cost(self, seconds: float, memory: int, resources: Resources, longest: float = inf) -> Cost:
        """For a method that cannot make do with less memory."""
        refusal = self.too_slow(seconds, longest)
        return Cost(seconds, memory, refusal, shortage=lambda: self.shortage(memory, resources))
