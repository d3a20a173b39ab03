"""The reference figures in data/. They are stored as strings, which no JSON reader rounds."""

import json
from fractions import Fraction
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parents[1] / "data"


def published() -> dict[str, dict[str, Any]]:
    """Figures that others published, by name. Each entry has a definition, credit, source and figures."""
    return {name: _with_numbers(entry) for name, entry in _read("published.json").items()}


def computed() -> list[dict[str, Any]]:
    """Figures that other programs gave. Each entry has `Game.grid`'s arguments, methods and figures."""
    return [_with_numbers(entry) for entry in _read("computed.json")]


def variants() -> list[dict[str, Any]]:
    """The same for the variants of the rules. The small ones have a `solution` too."""
    return [_with_numbers(entry) for entry in _read("variants.json")]


def models() -> dict[str, dict[str, Any]]:
    """The figures of games and puzzles that need a `Model`, by name. The file gives the credit for each."""
    return {name: _numbers(entry["figures"]) for name, entry in _read("models.json").items()}


def computed_figure(shape: tuple[int, ...], k: int, name: str) -> Any:
    entries = (entry for entry in computed() if entry["game"] == {"shape": list(shape), "k": k})
    return next(entry["figures"][name] for entry in entries if name in entry["figures"])


def results() -> dict[str, dict[str, Any]]:
    """symcount's own large results, by command. `record_results.py` writes them."""
    return {command: _with_numbers(entry) for command, entry in _read("results.json").items()}


def _read(name: str) -> Any:
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def _with_numbers(entry: dict[str, Any]) -> dict[str, Any]:
    return {**entry, "figures": _numbers(entry["figures"])}


def _numbers(figures: Any) -> Any:
    if isinstance(figures, dict):
        return {key: _numbers(figure) for key, figure in figures.items()}
    if isinstance(figures, list):
        return [_numbers(figure) for figure in figures]
    return Fraction(figures) if "/" in figures else int(figures)
