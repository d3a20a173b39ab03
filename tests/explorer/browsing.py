"""A page in the browser, with words for what a user does and sees there."""

import json
from urllib.parse import urlencode

import pytest

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 700}
at_both_sizes = pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])

# Every other reply about a position is late, so replies would overtake each other if the page let them.
# The replies to a question in `held` wait until the test lets them go.
_SLOW_SERVER = """
const send = fetch;
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
Object.assign(window, { delay: 40, held: [], asked: [] });
window.fetch = async (path, options) => {
  const question = path.replace("api/", "");
  const count = asked.push(question) && asked.filter((each) => each === question).length;
  const response = await send(path, options);
  if (question === "position" && count % 2 === 0) await sleep(delay);
  while (held.includes(question)) await sleep(5);
  return response;
};
"""
_PATIENCE = 20_000  # in milliseconds, for a busy machine


class Visit:
    """What it lacks, it takes from Playwright's page."""

    def __init__(self, page, server):
        self._page, self._address, self.faults = page, server.address, []
        page.set_default_timeout(_PATIENCE)
        page.add_init_script(_SLOW_SERVER)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(self._address) or self.faults.append(sent.url))

    def __getattr__(self, name):
        return getattr(self._page, name)

    def open(self, server=None, **address):
        """Values are off unless a test asks for them, since those of a large game take long."""
        self._address = server.address if server else self._address
        if isinstance(address.get("game"), dict):
            address["game"] = json.dumps(address["game"])
        self.goto(f"{self._address}#{urlencode({'values': 'off'} | address)}")
        self.settle()

    def settle(self):
        """Waits until the page has done all that it was told."""
        self.wait_for_selector("body:not(.busy) #board .cell", state="attached")

    def hold(self, *questions):
        """With no question, it lets all replies go."""
        self.evaluate("(questions) => { held = questions }", list(questions))

    def click_cells(self, *cells):
        """Like a user, it does not wait for the last move to be drawn, or for the board to be unlocked."""
        for cell in cells:
            self.click(f"#cell-{cell}", force=True)

    def expect(self, selector):
        from playwright.sync_api import expect

        expect.set_options(timeout=_PATIENCE)
        return expect(self.locator(selector))

    def shows(self, selector, text):
        self.expect(selector).to_have_text(text)

    def shows_moves(self, names):
        """Those of the main line."""
        self.shows("#moves > li > .move .name", names.split())

    def side_lines(self):
        lines = self.locator(".side-line").all()
        return [" ".join(line.locator("> ol > li > .move .name").all_inner_texts()) for line in lines]

    def marks(self):
        return "".join(self.eval_on_selector_all("#board .cell", "(all) => all.map((c) => c.dataset.mark)"))

    def review(self, text):
        self.fill("#pasted", text)
        self.click("#review-form button")
