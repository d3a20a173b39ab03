"""In the browser: every move counts, side lines leave the game whole, and the history steps back."""

import re

from explorer.browsing import at_both_sizes


@at_both_sizes
def test_moves_that_come_before_the_last_is_drawn_all_count(page):
    page.open(game="connect-four")
    page.hold("position")
    page.keyboard.type("44536")
    page.click_cells(1, 6)
    page.keyboard.type("[]")
    page.hold()
    page.shows_moves("4 4 5 3 6 2 7")
    page.settle()
    assert page.marks()[-14:] == "...O...." + "OOXXXX"
    assert page.url.endswith("moves=4453627&values=off")


def test_quick_clicks_on_a_large_board_all_count(page):
    page.open(game="gomoku")
    page.evaluate("delay = 200")
    page.click_cells(112, 0, 0, 113)
    page.shows_moves("h8 a15 i8")


@at_both_sizes
def test_side_lines_leave_the_game_and_its_review_whole(page):
    page.open()
    page.review("1. a3 c1\n2. c3 b3")
    page.shows("#review-message", "1 mistake in 4 moves.")
    page.click("#moves .move >> nth=0")
    page.click_cells(1)
    page.click("#start")
    page.click("#forward")
    page.click("#line")
    page.shows("#line-note", re.compile("The best line after move 1 has 8 moves"))
    page.settle()
    for _ in "before a reload", "and after":
        page.shows("#moves > li > .move", ["1.Xa3✓", "2.Oc1?", "3.Xc3✓", "4.Ob3✓"])
        best, played = sorted(page.side_lines())
        assert (played, best.split()[0], len(best.split())) == ("b3", "b2", 8)
        page.shows(".side-line .title", ["Best line"])
        page.shows("#mistakes li", [re.compile("Move 2: O's c1")])
        page.reload()


def test_a_best_line_from_the_last_move_does_not_become_the_game(page):
    page.open(moves="a3 c1")
    page.keyboard.press("b")
    page.shows("#line-note", re.compile("has 5 moves"))
    page.click("#forward")
    page.expect(".side-line [aria-current]").to_be_visible()
    page.click("#back")
    page.click_cells(4)
    page.shows_moves("a3 c1 b2")


@at_both_sizes
def test_the_browsers_back_steps_back(page):
    page.open()
    page.click_cells(4, 0)
    page.click("#new-game")
    page.shows_moves("")
    page.settle()
    for step, marks in [
        (page.go_back, "O...X...."),
        (page.go_back, "....X...."),
        (page.go_back, "........."),
        (page.go_forward, "....X...."),
    ]:
        step()
        page.settle()
        assert page.marks() == marks
        page.shows_moves("b2 a3")


def test_a_bad_move_in_an_address_keeps_the_game_and_the_moves_before_it(page):
    page.open(game="connect-four", moves="44935")
    page.shows_moves("4 4")
    page.shows("#board-message", re.compile("move 3: there is no column '9'"))
    page.open(game="<b>go</b>")
    page.shows("#game-message", re.compile("no game is named '<b>go</b>'"))
    page.shows_moves("4 4")


def test_a_text_with_no_move_leaves_the_board(page):
    page.open(moves="b2 a3")
    page.review(",")
    page.expect("#review-message").to_have_class("error")
    assert page.marks() == "O...X...."


def test_moves_that_the_server_never_answered_are_reported(page):
    page.open()
    page.route("**/api/position", lambda route: route.abort())
    page.click_cells(4)
    page.shows("#board-message", "The server does not answer.")
    page.unroute("**/api/position")
    page.click_cells(4, 0)
    page.shows_moves("b2 a3")
