// The page is an analysis board. It knows no rule of any game: the server says what is legal.
//
// This file turns each click and key into an action, and puts that in the one queue (queue.js). The actions
// are in playing.js, opening.js and analysis.js. They add to the tree of moves (tree.js), and end by showing
// one of its nodes (show.js), which calls on the files that draw: board.js, classes.js, move-list.js and
// heading.js.

import { readAddress } from "./address.js";
import { findBestLine, review } from "./analysis.js";
import { chosenMark, listenToBoard } from "./board.js";
import { listenToClasses } from "./classes.js";
import { byId, find } from "./dom.js";
import { listenToKeys } from "./keyboard.js";
import { listenToMoveList } from "./move-list.js";
import { newGame, openAddress } from "./opening.js";
import * as playing from "./playing.js";
import { enqueue } from "./queue.js";
import { listenToRules } from "./rules.js";
import { isEngineThinking, view } from "./state.js";

/** @type {{names: string[], game: string, moves: string[]}} */
const start = await (await fetch("api/start")).json();

function followAddress() {
  const address = readAddress(start);
  enqueue(() => openAddress(address, start.game), "game-message");
}

/**
 * The board is locked while the engine thinks. That goes for a move that is made then, and for one that
 * was made earlier and whose turn in the queue comes then.
 * @param {() => Promise<void>} action
 */
function enqueueMove(action) {
  if (!isEngineThinking()) enqueue(() => isEngineThinking() || action());
}

listenToBoard((cell) => {
  const mark = chosenMark();
  enqueueMove(() => playing.playCell(cell, mark));
});
listenToKeys((column) => {
  const name = chosenMark() + column;
  enqueueMove(() => playing.playNamed(name));
});
listenToClasses((name) => enqueueMove(() => playing.playNamed(name)));
listenToMoveList((node) => {
  const { tree } = view();
  enqueue(() => view().tree === tree && playing.jumpTo(node));
});
listenToRules(start.names, (game, messageId) => enqueue(() => newGame(game), messageId));

const buttons = {
  start: playing.goToStart,
  back: playing.stepBack,
  forward: playing.stepForward,
  resume: playing.resumeEngine,
  line: findBestLine,
  "new-game": () => newGame(view().tree.game),
};
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", () => enqueue(action));

const engine = find("engine", HTMLSelectElement);
const slips = find("slips", HTMLSelectElement);
const showsValues = find("shows-values", HTMLInputElement);
/** @param {Parameters<typeof playing.changeSettings>[0]} change */
const changeSettings = (change) => enqueue(() => playing.changeSettings(change));
engine.addEventListener("change", () => changeSettings({ engine: engine.value }));
slips.addEventListener("change", () => changeSettings({ slips: slips.value }));
showsValues.addEventListener("change", () => changeSettings({ showsValues: showsValues.checked }));
byId("mark").addEventListener("change", () => changeSettings({}));

const reviewForm = find("review-form", HTMLFormElement);
const pasted = find("pasted", HTMLTextAreaElement);
reviewForm.addEventListener("submit", () => {
  const text = pasted.value;
  enqueue(() => review(text), "review-message");
});
pasted.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) reviewForm.requestSubmit();
});

addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", followAddress);
followAddress();
