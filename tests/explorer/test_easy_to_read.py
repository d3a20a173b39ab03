"""In the browser: the board, the move list, messages, the keyboard and the form of rules."""

import json
import re

import pytest

from explorer.browsing import LAPTOP, at_both_sizes


def test_a_finished_game_marks_its_line_and_says_why(page):
    page.open(game="notakto", moves="a1 b2 c3")
    page.shows("#status", "O has won")
    page.shows("#reason", re.compile("X completed a line. The pieces are shared.* Under misère"))
    assert [cell.get_attribute("id") for cell in page.locator(".decisive").all()] == [
        "cell-2",
        "cell-4",
        "cell-6",
    ]


def test_discs_differ_in_colour_and_in_shape(page):
    page.open(game="connect-four", moves="12")
    fills = page.eval_on_selector_all("#board .disc", "(discs) => discs.map((d) => getComputedStyle(d).fill)")
    assert len(set(fills)) == 2
    page.expect("#cell-35 .disc + path").to_be_visible()
    page.expect("#cell-36 .disc + circle").to_be_visible()


@at_both_sizes
def test_coordinates_and_layers_can_be_read(page):
    def smallest_in_pixels(selector):
        size = "(text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
        return min(page.eval_on_selector_all(selector, f"(texts) => texts.map({size})"))

    page.open(game="gomoku")
    page.shows("#board .guide", [*"abcdefghijklmno", *map(str, range(15, 0, -1))])
    assert smallest_in_pixels("#board .guide") >= 11
    page.open(game="qubic")
    page.shows("#board .guide", [f"Layer {number}" for number in range(1, 5)])
    assert smallest_in_pixels("#board :is(.guide, .name)") >= 11


@pytest.mark.parametrize("size", [LAPTOP])
def test_a_long_move_list_stays_in_view_beside_the_board(page):
    moves = [str(cell) for cell in range(0, 180, 3)]
    page.open(game="15 -k 16", moves=" ".join(moves))
    page.shows("#moves [aria-current]", "60.Om4")
    for selector in "#moves [aria-current]", "#board":
        page.expect(selector).to_be_in_viewport(ratio=0.99)


@at_both_sizes
def test_a_review_leads_to_its_moves_and_a_bad_paste_is_refused_beside_its_box(page):
    page.open()
    page.review("0\n8\n2")
    page.shows("#mistakes li", ["Move 2: O's c1 turned a draw into a win for X. Better was b2."])
    page.click("#mistakes button")
    page.shows("#moves [aria-current]", "2.Oc1?")
    for text, message in [
        ("b2 a3 b2", "Move 3: b2 is already taken"),
        ("<i>b2", re.compile("not '<i>b2'")),
        ("3 2\n1 4", re.compile("ambiguous")),  # on one line, these would be four moves
    ]:
        page.review(text)
        page.shows("#review-message", message)
        page.expect("#review-message").to_be_in_viewport()
    page.shows_moves("a3 c1 c3")


def focused(page):
    return page.evaluate("document.activeElement.id || document.activeElement.textContent")


def test_the_board_is_one_tab_stop_and_alone_takes_the_arrow_keys(page):
    page.open()
    page.keyboard.press("ArrowDown")
    page.wait_for_function("() => scrollY > 0")
    page.focus("#start")
    page.keyboard.press("Shift+Tab")
    for key in "ArrowDown", "ArrowRight", "Enter", "ArrowUp", " ":
        page.keyboard.press(key)
    page.shows_moves("b2 b3")
    assert focused(page) == "board"
    page.keyboard.press("Tab")
    assert focused(page) == "start"


def test_focus_survives_a_redraw(page):
    page.open(game="connect-four", moves="12")
    page.press("#moves .move >> nth=0", "Enter")
    page.settle()
    assert focused(page) == "1.X1"
    page.press("#class-rows button >> text=5", "Enter")
    page.settle()
    assert focused(page) == "5"


def test_a_column_of_two_digits_is_one_move(page):
    page.open(game="score-four")
    page.keyboard.type("1221")
    page.shows("#typing", re.compile("Column 1…"))
    page.keyboard.press("Enter")
    page.keyboard.type("17")
    page.shows("#board-message", "There is no column 17: they are 1 to 16.")
    page.shows_moves("12 2 1")
    page.goto(page.url.replace("values=off", "values=off&at=1"))
    page.shows("#moves [aria-current]", "1.X12")


@at_both_sizes
def test_the_form_of_rules_reads_as_a_command_does(page):
    def use(**fields):
        for name, text in fields.items():
            page.fill(f"[name={name}]", text)
        page.click("text=Use these rules")
        page.settle()

    page.open(game={"shape": [3, 3], "blocked": [4]})
    page.click("summary")
    page.expect("[name=blocked]").to_have_value("b2")
    use(shape="5")
    assert (len(page.marks()), page.marks().index("#")) == (25, 16)
    use(blocked="(1,1)")
    assert page.marks().index("#") == 6
    use(blocked="z9")
    page.shows("#rules-message", re.compile("no cell 'z9'"))
    page.fill("#file", json.dumps(json.loads(page.input_value("#file")) | {"shape": [4, 4]}))
    page.click("text=Use this game file")
    page.shows("#rules", "4 rows x 4 columns, 3 in a row, 1 blocked cell")


def test_the_address_takes_a_game_and_moves_as_a_command_does(page):
    for game, moves, names in [
        ("5x5 -k 4 --misere", "1. c3 b2", "c3 b2"),
        ("Connect-Four", "ddec", "4 4 5 3"),
        ("connect-four", "d1 e1", "4 5"),
        ("4", "4,0,8", "a3 a4 a2"),
    ]:
        page.goto("about:blank")
        page.open(game=game, moves=moves)
        page.shows_moves(names)
    page.open(game="5", k=4)
    page.shows("#game-message", re.compile('unknown key, "k"'))


def test_games_and_pieces_are_picked_on_the_page(page):
    page.open()
    page.select_option("#named", "wild")
    page.select_option("#mark", "O")
    page.click_cells(4)
    page.shows_moves("Ob2")
    page.open(game="3x3 --gravity --blocked b1")
    page.click_cells(1)  # the mark falls from the top of the column
    page.shows_moves("2")
    assert page.marks() == "....X..#."
