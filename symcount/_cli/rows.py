"""Where the rows of `export` and `label` go, and in which format."""

import gzip
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

from symcount import Engine, Game, InvalidArgumentError, TooLargeError
from symcount._cli.asking import engine_from, with_progress
from symcount._cli.files import TEXT_FORMATS, as_text, output_file, refuse_other_formats, say_written
from symcount._cli.output import VERSION
from symcount._views import text_files
from symcount._views.batches import Batch, rows_in
from symcount._views.records import Record
from symcount._views.whole_file import whole_file
from symcount._views.wording import counted

_BINARY = {".parquet": "parquet", ".npz": "npz"}
_GZIP_LEVEL = 4  # twice as fast as the usual 6, for a few percent of size
_MOST_PADDED = 1 << 29  # characters in one array of an NPZ file, which take four bytes each
_LONG_TEXT = 1000


def format_of(args: Namespace) -> str:
    """The format that `--format` or the name after `-o` asks for."""
    name = (args.output or "").lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if name.endswith(tuple(_BINARY)) and suffix in _BINARY:
        if args.format:
            raise InvalidArgumentError(f"a {suffix} file has a format of its own; leave out --format")
        if suffix == ".parquet" and not find_spec("pyarrow"):
            raise InvalidArgumentError("a .parquet file needs pyarrow: pip install 'symcount[parquet]'")
        return _BINARY[suffix]
    if suffix not in TEXT_FORMATS:
        refuse_other_formats(args.output)
    return str(args.format or TEXT_FORMATS.get(suffix, "csv"))


def write_rows(
    args: Namespace,
    game: Game,
    head: list[str],
    about: Record,
    batches_for: Callable[[Engine], Iterator[Batch]],
    widths: Mapping[str, int] | None = None,
) -> None:
    """Opens the output, and writes the batches that `batches_for` makes with the command's engine.

    `head` says what the rows are to people, and `about` says it in JSON. `widths` are the least widths of a
    table's columns.
    """
    form = format_of(args)
    rows = 0
    longest = 0  # of the fields that hold text

    def counting(engine: Engine, batch: Batch) -> Batch:
        nonlocal rows, longest
        rows += rows_in(batch)
        args.clock.check()
        if callable(engine.progress):
            engine.progress("writing rows", rows, None)
        if form == "npz":
            texts = chain.from_iterable(column for column in batch.values() if isinstance(column, list))
            longest = max(longest, max(map(len, texts), default=0))
            if longest > _LONG_TEXT and longest * rows > _MOST_PADDED:
                raise TooLargeError(
                    f"a field has {longest:,} characters, and NPZ would pad every row to that, past 2 GiB",
                    "Write .parquet or .csv instead",
                )
        return batch

    with _opened(args.output, form) as file, engine_from(args) as engine, ExitStack() as bar:
        watched = bar.enter_context(with_progress(engine))
        batches: Iterator[Batch] = (counting(watched, batch) for batch in batches_for(watched))
        batches = chain([next(batches)], batches)  # so that a refusal comes before any output
        if file.isatty() or not file.seekable():  # the rows, or a pager, may be on the same screen
            bar.close()
        _write(batches, form, game.board, file, head, about, widths or {})
    say_written(counted(rows, "row"), head, form, file)


@contextmanager
def _opened(path: str | None, form: str) -> Iterator[Any]:
    if path and form in _BINARY.values():
        with whole_file(path) as file:
            yield file
    elif path and path.lower().endswith(".gz"):
        with (
            whole_file(path) as file,
            gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed,
            as_text(packed) as text,
        ):
            yield text
    else:
        with output_file(path) as text:
            yield text


def _write(
    batches: Iterator[Batch],
    form: str,
    template: str,
    file: Any,
    head: list[str],
    about: Record,
    widths: Mapping[str, int],
) -> None:
    if form == "csv":
        text_files.write_as_csv(batches, template, file)
    elif form == "jsonl":
        text_files.write_as_json_lines(batches, template, file)
    elif form == "json":
        text_files.write_as_json(batches, template, file, about, VERSION)
    elif form == "table":
        text_files.write_as_table(batches, template, file, head, widths)
    else:
        from symcount._views.array_files import write_as_npz, write_as_parquet

        if form == "npz":
            write_as_npz(batches, file)
        else:
            write_as_parquet(batches, template, file)
