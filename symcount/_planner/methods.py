"""Every exact method, and those that can answer a request.

To add a method, add its folder under `_methods` and its line here.
"""

from typing import Any

from symcount._contract.description import Method
from symcount._contract.requests import Request
from symcount._errors import UnsupportedError
from symcount._methods.columns import COLUMNS
from symcount._methods.frontier import FRONTIER
from symcount._methods.layers import LAYERS
from symcount._methods.memo import MEMO
from symcount._methods.planes import PLANES
from symcount._methods.ring import RING
from symcount._methods.search import SEARCH
from symcount._methods.transfer import TRANSFER
from symcount._planner.burnside_terms import with_classes

# Where several would answer in an instant, the first of them does. The one at the top must take the most
# rules, since its obstacle is the one that is reported when no method can answer.
METHODS = (
    MEMO,
    SEARCH,
    TRANSFER,
    FRONTIER,
    PLANES,
    LAYERS,
    COLUMNS,
    with_classes(RING, FRONTIER),
)


def able_methods(request: Request[Any], name: str = "auto") -> list[Method]:
    """Those that can answer at some cost. If one is named, it alone is given, or else the reason why not.

    The list for "auto" is also the one from which `verify` takes its second method.
    """
    able = [method for method in METHODS if not method.obstacle(request)]
    if not able:
        most_general = METHODS[0]
        raise UnsupportedError(
            f"no method can answer: the {most_general.name} method {most_general.obstacle(request)}"
        )
    if name == "auto":
        return able
    (named,) = (method for method in METHODS if method.name == name)
    if named not in able:
        others = ", ".join(repr(other.name) for other in able)
        raise UnsupportedError(f"the {name} method {named.obstacle(request)}; use {others} or 'auto'")
    return [named]
