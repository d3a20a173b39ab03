"""Charts of results, drawn by matplotlib as SVG. Counts may be far too large for a float."""

import io
from collections.abc import Mapping
from math import log10
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from symcount._views.results import label
from symcount._views.svg import O_COLOR, X_COLOR

_GREEN = "#3a8f5c"
_GREY = "#8b877e"
_OUTCOMES = {"unfinished": _GREY, "x_wins": X_COLOR, "o_wins": O_COLOR, "draws": _GREEN}
_FILLS = {"x_only": X_COLOR, "o_only": O_COLOR, "both": _GREY, "neither": _GREEN}
_PLAYER_COLORS = (_GREY, "#7b52ab", _GREEN)
_STEPS = 100  # of the coin's bias, from 0 to 1
# The user's own settings play no part. With no random ids and no date, the same game gives the same file.
_OWN_STYLE: Any = ["default", {"svg.hashsalt": "symcount"}]


@style.context(_OWN_STYLE)
def length_chart(odds_by_name: Mapping[str, Any]) -> str:
    """For each pair of players, the chance that a game ends at each ply."""
    axes = _axes("length of the game, in plies", "share of the games played")
    width = 0.8 / len(odds_by_name)
    for number, (name, odds) in enumerate(odds_by_name.items()):
        offset = (number + 0.5) * width - 0.4
        shares = {ply + offset: row.total - row.unfinished for ply, row in odds.by_ply.items()}
        shown = {place: float(share) for place, share in shares.items() if share}
        axes.bar(list(shown), list(shown.values()), width, color=_PLAYER_COLORS[number], label=name, zorder=2)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    axes.legend(frameon=False, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 0.97))
    return _svg(axes)


@style.context(_OWN_STYLE)
def by_ply_chart(by_ply: Mapping[int, Any], axis: str) -> str:
    """Each outcome's count at each ply, on a logarithmic scale."""
    axes = _axes("ply", axis)
    for name, color in _OUTCOMES.items():
        logs = {ply: log10(count) for ply, row in by_ply.items() if (count := getattr(row, name))}
        if logs:
            marker = "-" if name == "unfinished" and len(logs) > 1 else "o"
            axes.plot(list(logs), list(logs.values()), marker, color=color, markersize=4, label=label(name))
    axes.set_ylim(-0.4, max(axes.get_ylim()[1], 1.2))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda power, _: f"$10^{{{power:.0f}}}$"))
    axes.legend(frameon=False)
    return _svg(axes)


@style.context(_OWN_STYLE)
def fill_chart(by_marks: Mapping[int, Any]) -> str:
    """The chance of each kind of fill, as the coin's bias goes from 0 to 1."""
    axes = _axes("p, the chance that a cell gets X", "chance")
    for name, curve in fill_curves(by_marks).items():
        axes.plot([step / _STEPS for step in range(_STEPS + 1)], curve, color=_FILLS[name], label=label(name))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, ncols=4, loc="lower center", bbox_to_anchor=(0.5, 0.97), columnspacing=1)
    return _svg(axes)


def fill_curves(by_marks: Mapping[int, Any]) -> dict[str, list[float]]:
    """Each kind's chance at each step of the bias. It is summed in whole numbers, and divided last."""
    rows = list(by_marks.values())
    tosses = len(by_marks) - 1
    curves: dict[str, list[float]] = {name: [] for name in _FILLS}
    for step in range(_STEPS + 1):
        weights = [step**xs * (_STEPS - step) ** (tosses - xs) for xs in range(tosses + 1)]
        for name, curve in curves.items():
            ways = sum(weight * getattr(row, name) for weight, row in zip(weights, rows, strict=True))
            curve.append(ways / _STEPS**tosses)
    return curves


def _axes(x_label: str, y_label: str) -> Axes:
    axes = Figure(figsize=(5.2, 3), layout="constrained").add_subplot(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e9e6de")
    return axes


def _svg(axes: Axes) -> str:
    text = io.StringIO()
    axes.figure.figure.savefig(text, format="svg", transparent=True, metadata={"Date": None})
    return text.getvalue()
