"""Writes data/results.json out for readers: the tables of docs/results.md, and four b-files."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from . import reference

PAGE = Path(__file__).resolve().parents[2] / "docs" / "results.md"
LONG_SECONDS = 30  # docs/performance.md has the times of shorter counts
Record = dict[str, Any]

_PLAY_LABELS = {"x_wins": "X wins", "o_wins": "O wins", "draws": "draws", "unfinished": "unfinished"}
_FILL_LABELS = {"x_only": "X only", "o_only": "O only", "both": "both", "neither": "neither"}


def files() -> dict[Path, str]:
    """What each file should hold. On the page, a table follows a comment with a pattern of commands."""
    results = reference.results()

    def section(marker: re.Match[str]) -> str:
        chosen = {command: record for command, record in results.items() if re.search(marker[1], command)}
        return f"<!-- commands: {marker[1]} -->\n\n{_table(chosen)}\n"

    page = re.sub(r"<!-- commands: (.*) -->\n\n(?:\|.*\n)*", section, PAGE.read_text(encoding="utf-8"))
    page = _with_rows(page, "Connect Four by ply", _by_ply(results))
    rows = [results[f"positions {n}x{n} -k {n} --up-to symmetry"]["figures"] for n in (5, 6)]
    classes = [count for row in rows for count in row["total_by_ply"]]
    running = [count for row in rows for count in row["unfinished_by_ply"]]
    values = results["values 5x5 --up-to symmetry"]["figures"]
    page = _with_rows(page, "Qubic by ply", _qubic_by_ply(results))
    page = _with_rows(page, "values by ply", _values_by_ply(values))
    new_rows = {
        "A317573": ("row 5", values["x_wins_by_ply"]),
        "A317574": ("row 5", values["o_wins_by_ply"]),
        "A317575": ("rows 5 and 6", classes),
        "A317576": ("rows 5 and 6", [a - b for a, b in zip(classes, running, strict=True)]),
    }
    return {PAGE: page} | {
        reference.DATA / f"b{name[1:]}.txt": _b_file(name, *rows) for name, rows in new_rows.items()
    }


def _with_rows(page: str, marker: str, table: str) -> str:
    return re.sub(rf"(<!-- {marker} -->\n\n)(?:\|.*\n)*", rf"\1{table}\n", page)


def _qubic_by_ply(results: dict[str, Record]) -> str:
    games, positions = (results[f"{question} qubic"]["figures"] for question in ("games", "positions"))
    lines = ["| Ply | Positions | Final ones | Games that end |", "|--:" * 4 + "|"]
    for ply, boards in enumerate(positions["total_by_ply"]):
        final, ending = (f["total_by_ply"][ply] - f["unfinished_by_ply"][ply] for f in (positions, games))
        lines.append(f"| {ply} | {boards:,} | {final:,} | {ending:,} |")
    return "\n".join(lines)


def _values_by_ply(values: Record) -> str:
    rows = enumerate(zip(*(values[f"{name}_by_ply"] for name in ("x_wins", "o_wins", "total")), strict=True))
    lines = (f"| {ply} | {x:,} | {o:,} | {total - x - o:,} |" for ply, (x, o, total) in rows)
    return "\n".join(["| Ply | X wins | O wins | Draws |", "|--:" * 4 + "|", *lines])


def _table(records: dict[str, Record]) -> str:
    lines = ["| Command, and how it was checked | Figures |", "|---|---|"]
    for command, record in records.items():
        labels = dict(_FILL_LABELS if command.startswith("fill") else _PLAY_LABELS)
        if not command.startswith("odds"):
            labels["total"] = "total"
        figures = record["figures"]
        shown = (
            f"{label} {_number(figures[name])}"
            for name, label in labels.items()
            if figures[name] or name == "draws"
        )
        about = [f"`symcount {command}`", record["standing"]]
        if record["seconds"] >= LONG_SECONDS:
            about.append(f"{record['seconds']:,.0f} s, {record['peak_mib']:,} MiB")
        lines.append(f"| {'<br>'.join(about)} | {'<br>'.join(shown)} |")
    return "\n".join(lines)


def _by_ply(results: dict[str, Record]) -> str:
    games, odds, positions, classes = (
        results[command]["figures"]
        for command in (
            "games connect-four",
            "odds connect-four",
            "positions connect-four",
            "positions connect-four --up-to symmetry",
        )
    )
    lines = [
        "| Ply | Sequences (perft) | Games that end | Chance to end | Positions | Classes |",
        "|--:" * 6 + "|",
    ]
    for ply, sequences in enumerate(games["total_by_ply"]):
        ending, chance = (f["total_by_ply"][ply] - f["unfinished_by_ply"][ply] for f in (games, odds))
        boards = " | ".join(f"{figures['total_by_ply'][ply]:,}" for figures in (positions, classes))
        lines.append(f"| {ply} | {sequences:,} | {ending:,} | {float(chance):.6f} | {boards} |")
    return "\n".join(lines)


def _number(figure: Any) -> str:
    return f"{figure:,}" if isinstance(figure, int) else f"{figure} ≈ {float(figure):.6f}"


def _b_file(sequence: str, new_rows: str, new_terms: list[int]) -> str:
    published = reference.published()[sequence]
    terms = [term for n in range(1, 5) for term in published["figures"][f"{n}x{n}"]] + new_terms
    # A b-file is ASCII, so a name loses its accents.
    credit = unicodedata.normalize("NFKD", published["credit"]).encode("ascii", "ignore").decode()
    header = f"# {sequence}. Rows 1 to 4 are by {credit}; {new_rows} by symcount.\n"
    return header + "".join(f"{index} {term}\n" for index, term in enumerate(terms, 1))
