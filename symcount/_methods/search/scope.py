"""Which games suit the search, and which of its kernels are ready. The planner asks, so it loads no NumPy."""

from symcount._rules.allowed import PLAIN_LINES
from symcount._rules.rules import Rules
from symcount._rules.start import Start

# The players put their own marks in alternate turns, and a line is never bad for its owner. The search can
# prune the most under these rules.
USUAL_RULES = PLAIN_LINES | {"gravity", "maker"}

MOST_BITBOARD_COLUMNS = 16

_MOST_CELLS_OF_A_SMALL_BOARD = 64

loaded_kernels: set[str] = set()  # the `name` of each searcher that has run in this process


def is_large(start: Start) -> bool:
    """Whether the search may well never end. On such a board, `auto` gives up after a while."""
    return len(start.empty) > _MOST_CELLS_OF_A_SMALL_BOARD


def bitboard_bits(rules: Rules) -> int | None:
    """The size of a bitboard, if the game is Connect Four on a board that `four/` takes."""
    grid = rules.grid
    if grid is None or len(grid.shape) != 2 or grid.k != 4 or grid.shape[1] > MOST_BITBOARD_COLUMNS:
        return None
    if grid.wrap or rules.variants or not (grid.gravity and grid.diagonals):
        return None
    rows, columns = grid.shape
    longest_shift = 3 * (rows + 2)  # from one end of a diagonal line to the other
    for bits in (64, 128):
        if (rows + 1) * columns <= bits and longest_shift < bits:
            return bits
    return None


def bitboard_kernel_name(rules: Rules) -> str:
    return f"four{bitboard_bits(rules)}"


def bitboard_kernel_is_loaded(rules: Rules) -> bool:
    return bitboard_kernel_name(rules) in loaded_kernels
