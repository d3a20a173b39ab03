"""The inner loops of the layers method.

    table[row, rank]    an entry: the row is a shard of one block, the rank is a pattern's place
    links[link]         (PARENT row, CHILD row, the parent's KEY, the CELL played, the SYMMETRY applied)
    ranks[link, i]      the child's rank for the parent's entry `offset + i`, or NO_MOVE
    lines[line]         (its cells, its ends, the BIT of the side that makes it, the STATUS that it gives)

Keys are signed words that are only shifted and masked, so bit 63 is a cell like any other.
"""

import numpy as np

from symcount._rules.rules import LOSING_LINE
from symcount._runtime.kernels import count_ones, inlined, kernel, subroutine
from symcount._runtime.tasks import Array

PARENT, CHILD, KEY, CELL, SYMMETRY = range(5)
NO_CELL = NO_MOVE = -1
BIT, STATUS = 2, 3
UNREACHED, RUNNING = 0, 1  # an entry that play reaches has one more than its ending
_CHUNK = 4096


@kernel
def list_patterns(patterns: Array, ones: int) -> None:
    """The least numbers with so many ones, in order."""
    pattern = (1 << ones) - 1
    for rank in range(len(patterns)):
        patterns[rank] = pattern
        lowest = max(pattern & -pattern, 1)
        carried = pattern + lowest
        pattern = carried | ((pattern ^ carried) >> 2) // lowest


@kernel
def list_links(
    links: Array,
    first: int,
    keys: Array,
    running: Array,
    needs: Array,
    image_bits: Array,
    every_symmetry: bool,
) -> int:
    """From the `running` shards, numbered from `first`, with each child as its key. Returns their number.

    needs[cell]    the bit of the cell that must be played before it, if any. With none at all, the links
                   lead from each shard to itself, by each other symmetry that keeps its key.
    """
    count, images = 0, np.empty(image_bits.shape[1], np.int64)
    for row in range(len(keys)):
        key, images[:] = keys[row], 0
        for cell in range(len(image_bits)):
            for g in range(len(images) if key >> cell & 1 else 0):
                images[g] |= image_bits[cell, g]
        for g in range(1, 0 if len(needs) else len(images)):
            if images[g] == key:
                count = _add_link(links, count, first + row, first + row, key, NO_CELL, g)
        for cell in range(len(needs) if running[row] else 0):
            if key & (1 << cell | needs[cell]) == needs[cell]:
                least = key | 1 << cell
                for g in range(len(images)):
                    least = min(least, images[g] | image_bits[cell, g])
                for g in range(len(images)):
                    if images[g] | image_bits[cell, g] == least:
                        count = _add_link(links, count, first + row, least, key, cell, g)
                        if not every_symmetry:
                            break
    return count


@inlined
def _add_link(links: Array, count: int, parent: int, child: int, key: int, cell: int, symmetry: int) -> int:
    links[count, PARENT], links[count, CHILD], links[count, KEY] = parent, child, key
    links[count, CELL], links[count, SYMMETRY] = cell, symmetry
    return count + 1


@kernel
def follow_links(
    ranks: Array, links: Array, patterns: Array, group: Array, new_bit: int, half: int, tables: Array
) -> None:
    """Fills `ranks`. A pattern is looked up in two halves, and so is its image.

    tables[0], tables[1]    given: what a low and a high half add to a rank
    tables[2], tables[3]    scratch: the images of a low and a high half
    """
    low_ranks, high_ranks, low_images, high_images = tables[0], tables[1], tables[2], tables[3]
    low, alike = (1 << half) - 1, np.empty(64, np.int64)
    alike[:] = -1
    for link in range(len(links)):
        key, played, g = links[link, KEY], links[link, CELL], group[links[link, SYMMETRY]]
        if not links[link, SYMMETRY]:  # under the identity, only the new bit's place matters
            place = count_ones(key & (1 << played) - 1)
            if alike[place] >= 0:
                same, out = ranks[alike[place]], ranks[link]
                for i in range(len(out)):
                    out[i] = same[i]
                continue
            alike[place] = link
        child = 0
        for cell in range(len(g)):
            if key >> cell & 1 or cell == played:
                child |= 1 << g[cell]
        low_images[0] = high_images[0] = 0
        if played != NO_CELL:
            low_images[0] = new_bit << count_ones(child & ((1 << g[played]) - 1))
        bit = 0
        for cell in range(len(g)):
            if key >> cell & 1:
                moved = 1 << count_ones(child & ((1 << g[cell]) - 1))
                row, known = (2, 1 << bit) if bit < half else (3, 1 << (bit - half))
                for part in range(known):
                    tables[row, known + part] = tables[row, part] | moved
                bit += 1
        for i in range(len(patterns)):
            pattern = np.int64(patterns[i])
            image = np.int64(low_images[pattern & low] | high_images[pattern >> half])
            ranks[link, i] = low_ranks[image & low] + high_ranks[image >> half]


@kernel
def masks_on(key: int, lines: Array) -> Array:
    """The lines that lie on a shard's cells. For each: the bits of a pattern to look at, what they must
    be, and the status that it then has."""
    masks, count = np.empty((len(lines), 3), np.uint32), 0
    for line in range(len(lines)):
        if lines[line, 0] & key == lines[line, 0]:
            cells, ends = _among(key, lines[line, 0]), _among(key, lines[line, 1] & key)
            masks[count, 0], masks[count, 1] = cells | ends, cells if lines[line, BIT] else ends
            masks[count, 2] = lines[line, STATUS]
            count += 1
    return masks[:count]


@subroutine
def _among(key: int, cells: int) -> int:
    """Some of a shard's cells, as bits of its patterns."""
    mask = 0
    while cells:
        mask |= 1 << count_ones(key & ((cells & -cells) - 1))
        cells &= cells - 1
    return mask


@kernel
def mark_endings(status: Array, keys: Array, patterns: Array, lines: Array) -> None:
    """Of the entries that play reaches. Where there are several lines, the last one counts."""
    for row in range(len(keys)):
        masks = masks_on(keys[row], lines)
        for begin in range(0, len(patterns), _CHUNK):
            entries, chunk = status[row, begin : begin + _CHUNK], patterns[begin : begin + _CHUNK]
            for line in range(len(masks)):
                looked_at, needed, ended = masks[line, 0], masks[line, 1], np.uint8(masks[line, 2])
                for i in range(len(chunk)):
                    made = np.uint32(chunk[i] & looked_at) == needed and entries[i] != UNREACHED
                    entries[i] = ended if made else entries[i]


@kernel
def spread_reach(children: Array, parents: Array, links: Array, ranks: Array, offset: int) -> None:
    for link in range(len(links)):
        child, parent = children[links[link, CHILD]], parents[links[link, PARENT], offset:]
        for i in range(ranks.shape[1]):
            child[np.uint32(ranks[link, i])] |= parent[i] == RUNNING


@kernel
def push_digits(
    children: Array, parents: Array, links: Array, ranks: Array, offset: int, factors: Array
) -> None:
    """Adds one digit of each parent's weight to its children's. The carries come later."""
    for link in range(len(links)):
        child, parent = children[links[link, CHILD]], parents[links[link, PARENT], offset:]
        factor = factors[link]
        for i in range(ranks.shape[1]):
            if ranks[link, i] > NO_MOVE:
                child[ranks[link, i]] += parent[i] * factor


@kernel
def pull_digits(parents: Array, children: Array, links: Array, ranks: Array, offset: int) -> None:
    """Adds one digit of each child's vector to its parent's. The first axis is the place in the vector."""
    for place in range(len(children)):
        for link in range(len(links)):
            child, parent = children[place, links[link, CHILD]], parents[place, links[link, PARENT], offset:]
            for i in range(ranks.shape[1]):
                parent[i] += child[np.uint32(ranks[link, i])]


@kernel
def pull_scores(parents: Array, children: Array, links: Array, ranks: Array, offset: int, flip: int) -> None:
    for link in range(len(links)):
        child, parent = children[links[link, CHILD]], parents[links[link, PARENT], offset:]
        for i in range(ranks.shape[1]):
            parent[i] = max(parent[i], flip * child[np.uint32(ranks[link, i])])


@kernel
def count_kinds(counts: Array, kinds: Array) -> None:
    """counts[row, kind - 1], for the kinds from 1 up."""
    for row in range(len(kinds)):
        entries = kinds[row]
        for kind in range(counts.shape[1]):
            count = 0
            for i in range(len(entries)):
                count += entries[i] == kind + 1
            counts[row, kind] = count


@kernel
def sum_and_stop(sums: Array, digits: Array, status: Array) -> None:
    """sums[row, ending], for one digit of the weights. Games that have a line go no further."""
    for row in range(len(status)):
        weights, entries = digits[row], status[row]
        running = lost = every = 0
        for i in range(len(entries)):
            weight = np.int64(weights[i])
            goes_on = weight * (entries[i] == RUNNING)
            running += goes_on
            lost += weight * (entries[i] == RUNNING + LOSING_LINE)
            every += int(weight)
            weights[i] = goes_on
        sums[row, 0], sums[row, 1], sums[row, 2] = running, every - running - lost, lost
