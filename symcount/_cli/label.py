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
    game = rules_from(args)
    skipped = _Skipped()
    notes: list[str] = []
    if args.file == "-" and sys.stdin is None:
        raise InvalidArgumentError("cannot read the positions: standard input is closed")

    def note(text: str) -> None:
        """The first note says how the file is read. Later ones wait, so as not to tear the progress bar."""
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
        keeps_boards = format_of(args) == "npz"  # in any other format, the user's own columns show the board
        for batch in labelled:
            yield {name: column for name, column in batch.items() if name != "boards" or keeps_boards}

    about = {"game": describe_game(game), **question_record(args)}
    write_rows(
        args, game, heading("Positions with their values under perfect play", game, args), about, batches
    )
    for text in notes[1:]:
        say(text)
    if args.skip_bad:
        say(f"Skipped {counted(skipped.count, 'bad row')}{skipped.about_the_first}.")


class _Skipped:
    """The bad rows that --skip-bad has left out."""

    def __init__(self) -> None:
        self.count = 0
        self.about_the_first = ""

    def add(self, fault: InvalidBoardError) -> None:
        if self.count == 0:
            self.about_the_first = f". The first is at {fault}"
        self.count += 1
