"""`symcount label`: a file of positions, written again with their values."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from symcount import Engine, InvalidArgumentError, InvalidBoardError, label_file
from symcount._cli.files import say
from symcount._cli.games import describe_game, notation_options, rules_from
from symcount._cli.output import heading, question_record
from symcount._cli.rows import format_of, write_rows
from symcount._views.batches import Batch
from symcount._views.wording import counted


def label(args: Namespace) -> None:
    game, skipped, notes = rules_from(args), _Skipped(), list[str]()
    if args.file == "-" and sys.stdin is None:
        raise InvalidArgumentError("cannot read the positions: standard input is closed")

    def note(text: str) -> None:
        """The reading comes before any work. The others wait, so as not to tear the progress bar."""
        if not notes:
            say(text)
        notes.append(text)

    def batches(engine: Engine) -> Iterator[Batch]:
        labelled = label_file(
            game,
            sys.stdin.buffer if args.file == "-" else args.file,
            extras=args.extras or (),
            columns=args.columns,
            first=args.first_column,
            turn=args.turn,
            on_bad=skipped.add if args.skip_bad else None,
            on_note=note,
            engine=engine,
            **notation_options(args),
        )
        has_arrays = format_of(args) == "npz"  # in any other format, the user's own columns show the board
        for batch in labelled:
            yield {name: column for name, column in batch.items() if name != "boards" or has_arrays}

    about = {"game": describe_game(game), **question_record(args)}
    write_rows(
        args, game, heading("Positions with their values under perfect play", game, args), about, batches
    )
    for text in notes[1:]:
        say(text)
    if args.skip_bad:
        say(f"Skipped {counted(skipped.count, 'bad row')}{skipped.first}.")


class _Skipped:
    def __init__(self) -> None:
        self.count, self.first = 0, ""

    def add(self, fault: InvalidBoardError) -> None:
        self.count, self.first = self.count + 1, self.first or f". The first is at {fault}"
