"""Transposes a matrix of bits, in squares of 64 x 64.

In `words[row, word]`, a square is one word from each of 64 rows, beginning at a multiple of 64.
"""

from symcount._runtime.kernels import kernel
from symcount._runtime.tasks import Array


@kernel
def transpose_squares(words: Array) -> None:
    """In place. Each square swaps its off-diagonal blocks of 32 x 32, then those of 16 x 16, and so on."""
    flat = words.reshape(-1)
    width, mask = 32, 0xFFFFFFFF  # the mask has the low `width` bits of each pair of blocks
    while width:
        span = width * words.shape[1]
        for at in range(0, len(flat), 2 * span):
            upper, lower = flat[at : at + span], flat[at + span : at + 2 * span]
            for word in range(span):
                above, beneath = upper[word], lower[word]
                change = ((above >> width) ^ beneath) & mask
                upper[word], lower[word] = above ^ change << width, beneath ^ change
        width >>= 1
        mask ^= mask << width
