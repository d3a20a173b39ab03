"""`symcount sequence`: one figure over a range of sizes, each term as it comes."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain
from math import prod
from reprlib import repr as brief
from typing import Any

from symcount import (
    Engine,
    Game,
    InvalidArgumentError,
    InvalidGameError,
    SymcountError,
    TooLargeError,
    __version__,
)
from symcount._cli.asking import ask, engine_from
from symcount._cli.exact import arguments_of, question_for
from symcount._cli.files import say
from symcount._cli.games import describe_game, rule_options
from symcount._cli.output import VERSION, qualified, question_record, start_record
from symcount._cli.values import FILL_FIELDS, TALLY_FIELDS, Linear, field_names, figure_of, sides_of
from symcount._views.captions import rules_text
from symcount._views.records import Record, write_json
from symcount._views.results import breakdown_of, cell_text
from symcount._views.tables import in_full
from symcount._views.wording import lacking


def sweep(args: Namespace) -> None:
    """A *term* is a record of one figure: `term` is the figure, and the other keys say what it is for."""
    names = _names(args)
    sides = _sides("NxN" if args.game is None else args.game, args.k)
    field = "+".join(names)
    # The value alone reaches much further than a whole solution.
    args.value_only = names == ["value"]
    rules = rule_options(args) | {"k": args.k and args.k.written(), "all_symmetries": args.all_symmetries}
    head = [
        f"{qualified(question_for(args.of, args).title, args)}: {field}",
        f"Game: {rules_text({'shape': [side.written() for side in sides], **rules})}",
    ]
    with engine_from(args) as engine:
        terms = _terms(args, sides, names, engine)
        if args.format == "json":
            _write_json(terms, field, args)
        elif args.format == "bfile":
            _write_bfile(_numbered(terms, sides, args), head)
        elif args.format == "csv":
            _write_csv(terms, field, head, args)
        else:
            _write_table(terms, field, head, args)


def _index_of(args: Namespace) -> list[str]:
    """The keys that tell one term from another."""
    if not args.by_ply:
        return ["n"]
    return ["n", "marks" if args.of == "fill" else "ply"]


def _write_csv(terms: Iterable[Record], field: str, head: list[str], args: Namespace) -> None:
    say("\n".join(head))
    keys = [*_index_of(args), "term"]
    if args.up_to:
        keys.append("group_order")
    header = ",".join(field if key == "term" else key for key in keys)
    _write([header], (",".join(in_full(term[key]) for key in keys) for term in terms))


def _write_table(terms: Iterable[Record], field: str, head: list[str], args: Namespace) -> None:
    labels = {key: key for key in _index_of(args)}
    if args.up_to:
        labels["group_order"] = "group"
    lines = (_line([term[key] for key in labels], cell_text(term["term"])) for term in terms)
    _write([*head, "", _line(list(labels.values()), field)], lines)


def _write_bfile(numbered: Iterable[tuple[int, Record]], head: list[str]) -> None:
    """A b-file is how the OEIS stores a sequence: a line for each term, with its number and its value."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="\n")  # on every system, as the OEIS asks
    comments = [f"# {line}" for line in [*head, f"Computed by symcount {__version__}"]]
    _write(comments, _bfile_lines(numbered))


def _names(args: Namespace) -> list[str]:
    """The fields of the result whose sum is the term."""
    if args.of == "solve":
        known = ["value"] if args.value_only else ["plies", "value"]
        if args.field not in (None, *known):
            raise InvalidArgumentError(f"--field must be one of {', '.join(known)}, not {brief(args.field)}")
        names = [args.field or "value"]
    else:
        names = field_names(args.field, FILL_FIELDS if args.of == "fill" else TALLY_FIELDS, "total")
    if args.of == "values" and "final" in names:
        raise InvalidArgumentError("values do not tell final boards from others; ask `sequence positions`")
    if args.format == "bfile" and (args.of == "odds" or args.p is not None or names == ["value"]):
        raise InvalidArgumentError("a b-file holds whole numbers, and these terms are not; use --format csv")
    return names


def _sides(pattern: str, k: Linear | None) -> list[Linear]:
    sides = sides_of(pattern)
    if sides is None or not any(part.times for part in [*sides, k] if part):
        raise InvalidGameError(
            f"GAME must be a size with an N in it, such as NxN, 3xN or 3x2N, not {brief(pattern)}"
        )
    return sides


def _game(args: Namespace, sides: list[Linear], n: int) -> Game:
    game = Game.grid([side.at(n) for side in sides], **rule_options(args) | {"k": args.k and args.k.at(n)})
    return game.with_all_symmetries() if args.all_symmetries else game


def _terms(args: Namespace, sides: list[Linear], names: list[str], engine: Engine) -> Iterator[Record]:
    function = question_for(args.of, args).function
    for n in args.sizes:
        try:
            args.clock.check()
            game = _game(args, sides, n)
            with lacking("value_only"):  # advice must not name it: it is in use, or --field needs more
                result, verdict, notes = ask(function, game, engine, args.verify, **arguments_of(args))
        except TooLargeError as refusal:
            raise TooLargeError(f"at N = {n}, {refusal.cause}", refusal.advice) from None
        except InvalidGameError as fault:
            raise InvalidGameError(f"at N = {n}, {fault}") from None
        about = {"n": n, "game": describe_game(game), **start_record(game, args), **verdict}
        index, rows = breakdown_of(result)
        if args.by_ply:
            yield from (about | {index: at, "term": figure_of(row, names)} for at, row in rows.items())
        else:
            yield about | {"term": result if args.value_only else figure_of(result, names)}
        for note in notes:
            say(f"N = {n}. {note}")


def _numbered(terms: Iterator[Record], sides: list[Linear], args: Namespace) -> Iterator[tuple[int, Record]]:
    """Each term with its number in a b-file, which is its N.

    With --by-ply, the terms are a triangle that is read by rows. They are then numbered from 1, at the start
    of the row for the least N that makes a game.
    """
    first_term = next(terms)  # a size that is far too large is refused here
    first_number = 1 + _terms_before(sides, args) if args.by_ply else args.sizes.start
    yield from enumerate(chain([first_term], terms), first_number)


def _terms_before(sides: list[Linear], args: Namespace) -> int:
    """How many terms the triangle has in the rows above those of --sizes."""
    terms = 0
    for n in range(1, args.sizes.start):
        if all(part.at(n) > 0 for part in [*sides, args.k] if part):
            cells = _cells_in_play([side.at(n) for side in sides], args)
            if cells is None:
                continue
            last_ply = cells if args.max_ply is None else min(cells, args.max_ply)
            terms += last_ply + 1
    return terms


def _cells_in_play(shape: list[int], args: Namespace) -> int | None:
    """The cells that are not blocked. None if --blocked names a cell that this shape lacks."""
    if not args.blocked:
        return prod(shape)
    try:
        return Game.grid(shape, blocked=args.blocked).board.count(".")
    except SymcountError:
        return None


def _bfile_lines(numbered: Iterable[tuple[int, Record]]) -> Iterator[str]:
    order = None
    for number, term in numbered:
        if term.get("group_order") != order:
            order = term["group_order"]
            yield f"# From N = {term['n']}, the symmetry group has order {order}"
        yield f"{number} {in_full(term['term'])}"


def _line(index: list[Any], term: str) -> str:
    return "".join(f"{part:>5}  " for part in index) + term


def _write(head: list[str], lines: Iterable[str]) -> None:
    """The head waits for the first term, so that bad input leaves no output."""
    for line in lines:
        print(*head, line, sep="\n", flush=True)
        head = []


def _write_json(terms: Iterable[Record], field: str, args: Namespace) -> None:
    """A size that is out of reach still leaves a whole document, with the terms before it."""
    written: list[Record] = []
    try:
        written.extend(term | {"term": in_full(term["term"])} for term in terms)
    finally:
        if written:
            write_json(question_record(args) | {"field": field, "result": written} | VERSION, sys.stdout)
