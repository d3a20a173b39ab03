"""Step 2: build the memo table, with one entry for each class of positions."""

from collections.abc import Iterable
from operator import or_

from symcount._errors import TooLargeError
from symcount._methods.memo.canonical import Images, canonicalize, mark_images, multiplicity
from symcount._methods.memo.forecast import shortage
from symcount._rules.play import Option, board_of
from symcount._rules.start import Start
from symcount._runtime.job import Job

_IMAGES_BETWEEN_REPORTS = 1 << 18


class Entry:
    """A class of positions."""

    __slots__ = ("children", "ending", "key", "multiplicity", "sequences")

    def __init__(self, key: int, multiplicity: int, sequences: int, ending: int) -> None:
        self.key = key  # its canonical board
        self.multiplicity = multiplicity  # how many boards it has
        self.sequences = sequences  # how many move sequences reach any one of them
        self.ending = ending  # NO_LINE, WINNING_LINE or LOSING_LINE
        self.children: list[Entry] = []  # one for each legal move


Layer = dict[int, Entry]  # the entries at one depth, by key
Table = list[Layer]
_Running = tuple[Entry, Images]  # an entry from which play goes on, with the images of one of its boards


def build_table(start: Start, depth: int, job: Job) -> Table:
    """Plays every move from one board of each class, a ply at a time, up to `depth` moves from the start.

    The board after a move is first looked for among the `members` of the classes found so far, which is
    quick. Only if it is not there is it canonicalized, and only if its key is new does it get an entry.
    """
    play, group = start.play, start.symmetries
    images_of_move = {mark: mark_images(mark, group) for mark in "XO"}
    root = Entry(board_of(start.marks), multiplicity=1, sequences=1, ending=start.ending)
    table = [{root.key: root}]
    running: list[_Running] = [] if start.ending else [(root, [root.key] * len(group))]
    members = {root.key: root}  # every image of the running boards, so that each is canonicalized once
    for played, options in enumerate(start.options[:depth], 1):  # an option is a mark on a cell
        parents, earlier_members = running, members
        running, members = [], {}
        layer: Layer = {}
        table.append(layer)
        for parent, images in _with_progress(parents, running, table, start, job):
            for cell, mark, board in play.moves(images[0], options):
                if (child := members.get(board)) is None:
                    child_images = list(map(or_, images, images_of_move[mark][cell]))
                    key = canonicalize(child_images)
                    if (child := layer.get(key)) is None:
                        sequences = _sequences(board, options, earlier_members)
                        ending = play.ending(board, cell, mark)
                        child = layer[key] = Entry(key, multiplicity(child_images), sequences, ending)
                        if not ending and played < depth:
                            running.append((child, child_images))
                            members.update(dict.fromkeys(child_images, child))
                parent.children.append(child)
    return table


def root_of(table: Table) -> Entry:
    return next(iter(table[0].values()))


def check_room(entries: int, expanding: int, start: Start, job: Job) -> None:
    if cause := shortage(entries, expanding, start, job):
        raise TooLargeError(cause)


def _sequences(board: int, options: list[Option], earlier: dict[int, Entry]) -> int:
    """The move sequences that reach a board, as a sum over the ways to take back the last move. This makes no
    use of multiplicities, so that it can check them."""
    total = 0
    for _cell, _mark, bit, _here, _support in options:
        if board & bit and (parent := earlier.get(board ^ bit)):
            total += parent.sequences
    return total


def _with_progress(
    parents: list[_Running], children: list[_Running], table: Table, start: Start, job: Job
) -> Iterable[_Running]:
    """The parents, with a look at the progress and the memory between each few."""
    step = min(_IMAGES_BETWEEN_REPORTS // (start.group_order * len(start.options[0])) + 1, 4096)
    for done in range(0, len(parents), step):
        job.report(f"ply {start.ply + len(table) - 1}", done, len(parents))
        check_room(sum(map(len, table)), len(parents) + len(children), start, job)
        yield from parents[done : done + step]
