"""The inner loops of the layers method.

    table[row, rank]    an entry of a block: the row is a shard, and the rank is that of a pattern
    links[link]         PARENT row | CHILD row | the parent's KEY | the CELL played | the SYMMETRY applied
    ranks[link, i]      the child's rank for the parent's entry `offset + i`, or NO_MOVE
    lines[line]         its CELLS | its ENDS | the BIT of the side that makes it | the STATUS that it gives

An entry's *status* is UNREACHED, or else RUNNING plus the kind of line that has ended its game. A line's ends
matter only under `exact`, where they must not hold the line's own mark.

Keys are signed words that are only shifted and masked, so bit 63 is a cell like any other.

Callers give the kernels their working space, since a kernel that makes no array is quicker to compile.
"""

import numpy as np

from symcount._rules.rules import LOSING_LINE
from symcount._runtime.kernels import borrowing, count_ones, inlined, subroutine
from symcount._runtime.tasks import Array

LINK_FIELDS = 5
PARENT, CHILD, KEY, CELL, SYMMETRY = range(LINK_FIELDS)
CELLS, ENDS, BIT, STATUS = range(4)
NO_CELL = NO_MOVE = -1
UNREACHED, RUNNING = 0, 1
CHUNK = 4096  # entries, which stay in the processor's cache while every line is tried on them


@borrowing
def list_patterns(patterns: Array, ones: int) -> None:
    """The least numbers with so many 1s, in order (Gosper's hack)."""
    pattern = (1 << ones) - 1
    for rank in range(len(patterns)):
        patterns[rank] = pattern
        lowest = max(pattern & -pattern, 1)
        carried = pattern + lowest
        pattern = carried | ((pattern ^ carried) >> 2) // lowest


@borrowing
def list_links(
    links: Array,
    first: int,
    keys: Array,
    running: Array,
    supports: Array,
    image_bits: Array,
    every_symmetry: bool,
    images: Array,
) -> int:
    """Lists the links from the `running` shards, whose rows begin at `first`. Returns their number.

    A link's CHILD is its key for now. See `Geometry` for the other arguments. `images[symmetry]` is working
    space.
    """
    count = 0
    for row in range(len(keys)):
        if not running[row]:
            continue
        key = keys[row]
        _find_images(images, key, image_bits)
        for cell in range(len(supports)):
            # The cell must be empty, and any cell that supports it must have been played.
            is_playable = key & (1 << cell | supports[cell]) == supports[cell]
            if is_playable:
                least = key | 1 << cell
                for g in range(len(images)):
                    least = min(least, images[g] | image_bits[cell, g])
                for g in range(len(images)):
                    if images[g] | image_bits[cell, g] == least:
                        count = _add_link(links, count, first + row, least, key, cell, g)
                        if not every_symmetry:
                            break
    return count


@borrowing
def list_self_links(links: Array, first: int, keys: Array, image_bits: Array, images: Array) -> int:
    """Lists the links of `Geometry.self_links`, for rows that begin at `first`. Returns their number."""
    count = 0
    for row in range(len(keys)):
        _find_images(images, keys[row], image_bits)
        for g in range(1, len(images)):
            if images[g] == keys[row]:
                count = _add_link(links, count, first + row, first + row, keys[row], NO_CELL, g)
    return count


@subroutine
def _find_images(images: Array, key: int, image_bits: Array) -> None:
    for g in range(len(images)):
        images[g] = 0
    for cell in range(len(image_bits)):
        if (key >> cell) & 1:
            for g in range(len(images)):
                images[g] |= image_bits[cell, g]


@inlined
def _add_link(links: Array, count: int, parent: int, child: int, key: int, cell: int, symmetry: int) -> int:
    links[count, PARENT] = parent
    links[count, CHILD] = child
    links[count, KEY] = key
    links[count, CELL] = cell
    links[count, SYMMETRY] = symmetry
    return count + 1


@borrowing
def follow_links(
    ranks: Array,
    links: Array,
    patterns: Array,
    group: Array,
    new_bit: int,
    half: int,
    tables: Array,
    link_by_place: Array,
) -> None:
    """Fills `ranks`. A link inserts the new bit into a pattern and permutes the bits. That is done by looking
    up the pattern's low and high halves, and the result's rank is looked up in the same way.

    tables[0], tables[1]    given: what a low and a high half add to a rank
    tables[2], tables[3]    working space: the images of a low and a high half, under the current link
    link_by_place[place]    working space: a link under the identity that inserts its bit there, or -1
    """
    low_ranks, high_ranks, low_images, high_images = tables[0], tables[1], tables[2], tables[3]
    low = (1 << half) - 1
    for place in range(len(link_by_place)):
        link_by_place[place] = -1
    for link in range(len(links)):
        key, played, g = links[link, KEY], links[link, CELL], group[links[link, SYMMETRY]]

        # Under the identity, only the new bit's place matters, so an earlier link may have the same ranks.
        if not links[link, SYMMETRY]:
            place = count_ones(key & ((1 << played) - 1))
            if link_by_place[place] >= 0:
                same, out = ranks[link_by_place[place]], ranks[link]
                for i in range(len(out)):
                    out[i] = same[i]
                continue
            link_by_place[place] = link

        # Fill the tables of images. Each bit of the pattern doubles the known part of its half's table.
        child_key = 0
        for cell in range(len(g)):
            if (key >> cell) & 1 or cell == played:
                child_key |= 1 << g[cell]
        low_images[0] = high_images[0] = 0
        if played != NO_CELL:
            low_images[0] = new_bit << count_ones(child_key & ((1 << g[played]) - 1))
        bit = 0
        for cell in range(len(g)):
            if (key >> cell) & 1:
                moved = 1 << count_ones(child_key & ((1 << g[cell]) - 1))
                row, known = (2, 1 << bit) if bit < half else (3, 1 << (bit - half))
                for part in range(known):
                    tables[row, known + part] = tables[row, part] | moved
                bit += 1

        for i in range(len(patterns)):
            pattern = np.int64(patterns[i])
            image = np.int64(low_images[pattern & low] | high_images[pattern >> half])
            ranks[link, i] = low_ranks[image & low] + high_ranks[image >> half]


def room_for_masks(lines: Array) -> Array:
    return np.empty((len(lines), 3), np.uint32)


@subroutine
def list_masks(masks: Array, key: int, lines: Array) -> int:
    """Lists the lines that lie on a shard's cells, and returns their number. For each, `masks` gets the bits
    of a pattern to look at, what they must be, and the status that the entry then has."""
    count = 0
    for line in range(len(lines)):
        if lines[line, CELLS] & key == lines[line, CELLS]:
            cells = _among(key, lines[line, CELLS])
            ends = _among(key, lines[line, ENDS] & key)
            masks[count, 0] = cells | ends
            masks[count, 1] = cells if lines[line, BIT] else ends
            masks[count, 2] = lines[line, STATUS]
            count += 1
    return count


@subroutine
def _among(key: int, cells: int) -> int:
    """Some of a shard's cells, as bits of its patterns."""
    mask = 0
    while cells:
        mask |= 1 << count_ones(key & ((cells & -cells) - 1))
        cells &= cells - 1
    return mask


@borrowing
def mark_endings(status: Array, keys: Array, patterns: Array, lines: Array, masks: Array) -> None:
    """Sets the status of each reached entry that has a line. Of several lines, the last counts."""
    for row in range(len(keys)):
        count = list_masks(masks, keys[row], lines)
        for begin in range(0, len(patterns), CHUNK):
            entries, chunk = status[row, begin : begin + CHUNK], patterns[begin : begin + CHUNK]
            for line in range(count):
                looked_at, needed, ended = masks[line, 0], masks[line, 1], np.uint8(masks[line, 2])
                for i in range(len(chunk)):
                    made = np.uint32(chunk[i] & looked_at) == needed and entries[i] != UNREACHED
                    entries[i] = ended if made else entries[i]


@borrowing
def spread_reach(children: Array, parents: Array, links: Array, ranks: Array, offset: int) -> None:
    """The children of running entries become RUNNING, until `mark_endings` has seen them."""
    for link in range(len(links)):
        child, parent = children[links[link, CHILD]], parents[links[link, PARENT], offset:]
        for i in range(ranks.shape[1]):
            child[np.uint32(ranks[link, i])] |= parent[i] == RUNNING


@borrowing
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


@borrowing
def pull_digits(parents: Array, children: Array, links: Array, ranks: Array, offset: int) -> None:
    """Adds one digit of each child's vector to its parent's. The first axis is the place in the vector."""
    for place in range(len(children)):
        for link in range(len(links)):
            child, parent = children[place, links[link, CHILD]], parents[place, links[link, PARENT], offset:]
            for i in range(ranks.shape[1]):
                parent[i] += child[np.uint32(ranks[link, i])]


@borrowing
def pull_scores(parents: Array, children: Array, links: Array, ranks: Array, offset: int, flip: int) -> None:
    """Raises each parent's score to its child's times `flip`, which is -1 if the turn passes."""
    for link in range(len(links)):
        child, parent = children[links[link, CHILD]], parents[links[link, PARENT], offset:]
        for i in range(ranks.shape[1]):
            parent[i] = max(parent[i], flip * child[np.uint32(ranks[link, i])])


@borrowing
def count_kinds(counts: Array, kinds: Array) -> None:
    """Fills counts[row, kind - 1] with the row's entries of each kind. Kind 0 is not counted."""
    for row in range(len(kinds)):
        entries = kinds[row]
        for kind in range(counts.shape[1]):
            count = 0
            for i in range(len(entries)):
                count += entries[i] == kind + 1
            counts[row, kind] = count


@borrowing
def sum_and_stop(sums: Array, digits: Array, status: Array) -> None:
    """Fills sums[row, ending], for one digit of the weights. It then clears the weights of the entries that
    have a line, since those games go no further."""
    for row in range(len(status)):
        weights, entries = digits[row], status[row]
        running = lost = total = 0
        for i in range(len(entries)):
            weight = np.int64(weights[i])
            goes_on = weight * (entries[i] == RUNNING)
            running += goes_on
            lost += weight * (entries[i] == RUNNING + LOSING_LINE)
            total += int(weight)
            weights[i] = goes_on
        sums[row, 0], sums[row, 1], sums[row, 2] = running, total - running - lost, lost
