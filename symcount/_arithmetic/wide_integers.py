"""Two ways to count exactly past a machine word.

- By residues: bound the result, count modulo enough moduli, and join the residues.
- By digits: keep each number as several 32-bit digits, and carry between them.

Neither way limits the size of a number. Residues take less memory, but need a pass for each modulus.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import gcd, prod

from symcount._errors import self_check
from symcount._runtime.tasks import Array

# A kernel may add three residues and subtract the modulus without leaving a signed word.
WORD = 1 << 62
# A caller may add this prime to its moduli, so that `from_residues` can catch a wrong residue. Its residues
# take half a word, so the extra pass is cheap.
SPARE_MODULUS = (1 << 30) - 35


def moduli_for(bound: int) -> list[int]:
    """Moduli whose product exceeds `bound`, coprime to each other and to the spare."""
    moduli = [WORD]
    candidate = WORD
    while prod(moduli) <= bound:
        candidate -= 1
        if gcd(candidate, prod(moduli) * SPARE_MODULUS) == 1:
            moduli.append(candidate)
    return moduli


def from_residues(residues: Mapping[int, Sequence[int]], bound: int) -> list[int]:
    """The numbers with these residues, by the Chinese remainder theorem.

    With a spare modulus, a wrong residue gives a number far above the bound, and is caught.
    """
    whole = prod(residues)
    basis = [whole // modulus * pow(whole // modulus, -1, modulus) for modulus in residues]
    numbers = [
        sum(residue * unit for residue, unit in zip(column, basis, strict=True)) % whole
        for column in zip(*residues.values(), strict=True)
    ]
    self_check(all(number <= bound for number in numbers), "the residues agree with the spare modulus")
    return numbers


# Wide integers in arrays: as many 32-bit digits as they need, least first, on an array's first axis.
#
# Digits are summed in 64 bits and then carried, so nothing can wrap.

DIGIT_BITS = 32


def digit_bytes(bound: int) -> int:
    """The room for any number up to `bound`."""
    return (bound.bit_length() // DIGIT_BITS + 1) * DIGIT_BITS // 8


def number_of(digits: Iterable[int]) -> int:
    return sum(digit << place * DIGIT_BITS for place, digit in enumerate(digits))


def carried(sums: list[Array]) -> Array:
    """Digits below 2^32, from sums that may be larger. It empties the list as it goes, to save memory."""
    import numpy as np

    for place, total in enumerate(sums):
        if total.max() >> DIGIT_BITS:
            if place + 1 == len(sums):
                sums.append(total >> DIGIT_BITS)
            else:
                sums[place + 1] += total >> DIGIT_BITS
    digits = np.empty((len(sums), *sums[0].shape), np.uint32)
    while sums:
        digits[len(sums) - 1] = sums[-1]  # keeps the low 32 bits; the rest were carried above
        sums.pop()
    return digits


def trimmed(digits: Array) -> Array:
    """Without the highest digit, if that is 0 in every number."""
    return digits[:-1].copy() if len(digits) > 1 and not digits[-1].any() else digits
