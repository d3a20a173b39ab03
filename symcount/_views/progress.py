"""A progress bar for work that turns out to be long: on a terminal's standard error, or in a notebook."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from html import escape
from typing import NamedTuple

from symcount._views.whole_file import on_exit

_QUIET_SECONDS = 0.6
_REDRAW_SECONDS = 0.125
_ERASE_SECONDS = 0.5


class _Report(NamedTuple):
    stage: str
    done: int
    total: int | None


class _Status:
    """What the thread that works tells the thread that draws."""

    def __init__(self) -> None:
        self.latest = _Report("starting", 0, None)
        self.finished = threading.Event()
        self._began = time.monotonic()

    def report(self, stage: str, done: int, total: int | None) -> None:
        self.latest = _Report(stage, done, total)

    def frames(self) -> Iterator[tuple[_Report, str]]:
        """The latest report with its figures in words, several times a second, until the work is finished."""
        while not self.finished.is_set():
            report = self.latest
            elapsed = timedelta(seconds=int(time.monotonic() - self._began))
            yield report, f"{_steps_text(report)}  {elapsed}"
            self.finished.wait(_REDRAW_SECONDS)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    """Yields a function of (stage, done, total). The bar leaves no trace, and never goes into a file.

    A thread draws the latest report, so a report costs almost nothing, and the bar moves between them.
    """
    status = _Status()
    if _is_in_a_notebook():
        draw = _draw_in_a_notebook
    elif sys.stderr and sys.stderr.isatty():
        draw = _draw_on_a_terminal
    else:
        yield status.report
        return
    painter = threading.Thread(target=draw, args=[status], name="symcount-progress", daemon=True)

    def erase() -> None:
        status.finished.set()
        painter.join(_ERASE_SECONDS)

    painter.start()
    erase_now = on_exit(erase)  # the process may end while this block is still running
    try:
        yield status.report
    finally:
        erase_now()


def _is_in_a_notebook() -> bool:
    """IPython in a terminal has a shell, but no kernel."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _steps_text(report: _Report) -> str:
    if report.total:
        return f"{report.done:,}/{report.total:,}"
    return f"{report.done:,}" if report.done else ""


def _draw_in_a_notebook(status: _Status) -> None:
    """The bar is plain HTML, so it needs no widgets."""
    if status.finished.wait(_QUIET_SECONDS):
        return

    from IPython.display import display

    nothing = {"text/plain": "", "text/html": ""}
    output = display(nothing, raw=True, display_id=True)
    for report, figures in status.frames():
        amount = f' value="{report.done}" max="{report.total}"' if report.total else ""
        html = f"<progress{amount}></progress> {escape(report.stage)} {figures}"
        output.update({"text/plain": f"{report.stage} {figures}", "text/html": html}, raw=True)
    output.update(nothing, raw=True)


def _draw_on_a_terminal(status: _Status) -> None:
    terminal = sys.stderr
    if status.finished.wait(_QUIET_SECONDS):
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[figures]}", markup=False),
        console=Console(file=terminal),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    if status.finished.is_set() or not bar.console.is_interactive:
        return
    task = bar.add_task("", figures="")
    with bar:
        # A process that is killed or suspended must not leave the terminal without its cursor.
        bar.console.show_cursor()
        for report, figures in status.frames():
            bar.tasks[0].total = report.total or None  # update() cannot go back to an unknown total
            bar.update(task, description=report.stage, completed=report.done, figures=figures, refresh=True)
