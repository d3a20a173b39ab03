"""In the browser: playing against the engine."""

import re

from explorer.browsing import at_both_sizes


def has_moves(page, count):
    page.wait_for_function(
        "(count) => document.querySelectorAll('#board :is([data-mark=X], [data-mark=O])').length === count",
        arg=count,
    )
    page.settle()


@at_both_sizes
def test_a_whole_game_and_a_rematch(page):
    page.open()
    page.select_option("#engine", "X")
    for marks in 1, 3, 5, 7, 9:
        has_moves(page, marks)
        if page.inner_text("#status") != "O to move":
            break
        page.click_cells(page.marks().index("."))
    page.shows("#status", re.compile("X has won|drawn"))
    page.select_option("#slips", "0.5")
    page.click("#new-game")
    has_moves(page, 1)
    assert page.side_lines() == []
    assert page.url.endswith("engine=X&slips=0.5&values=off")


def test_the_engine_moves_after_start_a_take_back_and_a_repeated_opening(page):
    page.open(engine="O")
    for undo in "#start", "#back", "#moves .move >> nth=0":
        page.click_cells(0)
        has_moves(page, 2)
        page.click(undo)
        page.settle()
    has_moves(page, 2)
    page.shows_moves("a3 b2")
    page.go_back()
    page.open(engine="X", moves="b2 a3 c1")
    page.click("#start")
    has_moves(page, 1)


@at_both_sizes
def test_the_board_is_locked_while_the_engine_thinks(page):
    page.open(engine="O")
    page.hold("position", "best")
    page.click_cells(0, 1)  # the second comes before the first is drawn
    page.hold("best")
    page.expect("#thinking").to_be_visible()
    page.click_cells(2)
    page.hold()
    page.expect("#thinking").to_be_hidden()
    page.settle()
    assert page.marks() == "X...O...."


def test_a_move_can_be_taken_back_while_the_engine_thinks(page):
    page.open(engine="O")
    page.hold("best")
    page.click_cells(0)
    page.click("#back")
    page.click_cells(8)
    page.settle()
    page.hold()
    page.click_cells(8)
    has_moves(page, 2)
    assert page.marks() == "....O...X"
    page.shows_moves("a3")


def test_the_engine_thinks_in_the_users_time(page):
    page.open()
    assert "ponder" not in page.evaluate("asked")
    page.select_option("#engine", "O")
    page.wait_for_function("() => asked.includes('ponder')")


def test_the_engine_waits_while_a_finished_game_is_looked_at(page):
    page.open(engine="O", moves="a1 b1 a2 b2 a3")
    page.click("#moves .move >> nth=2")
    page.expect("#resume").to_be_visible()
    assert page.marks() == "...X..XO."
    page.click("#resume")
    has_moves(page, 4)


def test_hidden_values_stay_hidden(page):
    page.open(values="on")
    page.click_cells(0)
    page.shows("#value", re.compile("draw"))
    page.uncheck("#shows-values")
    for step in page.settle, page.reload, page.go_back, page.reload:
        step()
        page.settle()
        page.expect("#shows-values").not_to_be_checked()
        assert not re.search("draw|wins|loss", page.inner_text("main"))
    assert "values" not in page.evaluate("asked")
