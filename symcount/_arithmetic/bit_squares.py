"""Transposes a matrix of bits, in squares of 64 x 64.

In `words[row, word]`, a square is one word from each of 64 rows, beginning at a multiple of 64.
"""

from symcount._runtime.kernels import borrowing
from symcount._runtime.tasks import Array


def transpose_squares(words: Array) -> None:
    """In place, so `words` must be contiguous."""
    # Numba would take as long to compile its `reshape` as the whole kernel, so that is done here.
    _swap_blocks(words.reshape(-1), words.shape[1])


@borrowing
def _swap_blocks(flat: Array, words_in_a_row: int) -> None:
    """Each square swaps its off-diagonal blocks of 32 x 32, then those of 16 x 16, and so on."""
    width, mask = 32, 0xFFFFFFFF  # the mask has the low `width` bits of each pair of blocks
    while width:
        span = width * words_in_a_row
        for at in range(0, len(flat), 2 * span):
            upper, lower = flat[at : at + span], flat[at + span : at + 2 * span]
            for word in range(span):
                above, beneath = upper[word], lower[word]
                change = ((above >> width) ^ beneath) & mask
                upper[word], lower[word] = above ^ change << width, beneath ^ change
        width >>= 1
        mask ^= mask << width
