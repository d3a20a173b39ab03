"""In the browser: values, best lines and a custom game's lines."""

import json
import math
import re

from oracle_cases import grid

from explorer.browsing import at_both_sizes


@at_both_sizes
def test_a_click_shows_the_figures_and_survives_a_reload(page):
    after = grid((3, 3), 3).oracle.at("X...O....")
    games, odds = after.count_games()["total"], after.random_play_odds()
    shares = " · ".join(str(round(100 * odds[name])) for name in ("x_wins", "draws", "o_wins"))
    page.open(values="on")
    page.get_by_role("button", name="a3, draw").click()
    for _ in "before a reload", "and after":
        page.shows("#status", "O to move")
        page.shows("#value", "a draw with perfect play")
        page.shows("#class-rows tr:nth-child(3) > *", ["C", "b2", "draw", f"{games:,}", f"{shares}%"])
        page.shows("#cell-3 :is(.letter, .verdict, .distance)", ["A", "▼ loss", "in 6"])
        page.shows("#orbit-title", "Multiplicity 4")
        page.reload()
    page.hover("#cell-1")
    page.expect("#board .twin").to_have_count(2)


def test_the_best_line_is_as_long_as_the_heading_and_the_table_say(page):
    """O can lose in 2, or hold out for 4."""
    page.open(moves="a3 b3 b2", values="on")
    page.shows("#value", "X wins in 4")
    page.shows("#cell-8 .distance", "in 4")
    page.click("#line")
    page.shows("#line-note", re.compile("The best line after move 3 has 4 moves"))
    assert page.side_lines()[0].startswith("c1 ")


def test_a_line_that_only_keeps_the_value_is_not_called_the_best(page):
    lines = [{"best": ["4"]}, {"best": ["0"], "only_keeps_value": True}]
    page.open()
    page.route("**/api/line", lambda route: route.fulfill(body="".join(f"{json.dumps(x)}\n" for x in lines)))
    page.click("#line")
    page.shows("#line-note", re.compile("keeps the value, but its moves marked ≈ may not be the best"))
    page.shows(".side-line .title", "Keeps the value")
    page.shows(".side-line .move", ["1.Xb2", "2.Oa3≈"])


@at_both_sizes
def test_wins_in_one_stand_out_from_other_wins(page):
    page.open(game="gomoku", moves="h8 a15 i8 c15 j8 e15 k8 g15", values="on")
    page.shows("#value", "X wins in 1")
    page.shows("#board .now .sign", ["★", "★"])
    page.expect("#cell-111.now .sign").to_be_visible()
    page.shows("#class-rows tr:nth-child(-n + 2) .value", ["★ X wins in 1"] * 2)


def test_a_custom_games_lines_follow_its_points(page):
    points = [[math.cos(step * math.pi / 4), math.sin(step * math.pi / 4)] for step in range(8)]
    lines = [[(first + step) % 8 for step in range(3)] for first in range(8)]
    page.open(game={"cells": 8, "lines": lines, "losing": [[0, 1, 6, 7]], "points": points})
    steps = page.eval_on_selector_all(
        "#board .line",
        """(lines) => lines.flatMap(({ points }) =>
            [...points].slice(1).map((to, i) => Math.hypot(to.x - points[i].x, to.y - points[i].y)))""",
    )
    assert len(steps) == 8 * 2 + 3
    assert max(steps) < 1.01 * min(steps)  # each joins two neighbours on the ring
    page.expect("#board .losing").to_have_count(1)
