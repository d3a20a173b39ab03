// Shows a node of the tree. Every action ends here: the position is fetched and drawn, the address is
// written, and then the engine replies or the figures fill in.

/** @import {Node, Tree} from "./tree.js" */

import { writeAddress } from "./address.js";
import { drawBoard } from "./board.js";
import { drawClasses } from "./classes.js";
import { say } from "./dom.js";
import { fillFigures, stopFigures } from "./figures.js";
import { drawHeading, drawSettings } from "./heading.js";
import { drawMoveList, showCurrentMove } from "./move-list.js";
import { chooseReply, ponder } from "./opponent.js";
import { enqueue } from "./queue.js";
import { drawRules } from "./rules.js";
import { ServerError } from "./server.js";
import { hasView, isEngineThinking, positionOf, settings, setView, stepOf, view } from "./state.js";
import { childOf, markPlayed, pathTo } from "./tree.js";

/** The engine's work on the position that is shown. */
let engineWork = new AbortController();

/**
 * @param {Tree} tree
 * @param {Node} node
 * @param {{isNewEntry?: boolean, paused?: boolean}} options `isNewEntry` adds a step to the browser's history.
 */
export async function show(tree, node, { isNewEntry = true, paused = false } = {}) {
  const position = await positionOf(tree, node);
  engineWork.abort();
  engineWork = new AbortController();
  stopFigures();

  const isOtherGame = !hasView() || view().tree.game !== tree.game;
  const isOtherNode = !hasView() || view().node !== node;
  setView({ tree, node, position, paused });
  for (const each of pathTo(node)) {
    if (each.parent) each.parent.next = each;
  }
  if (isOtherGame) {
    drawRules(tree.game, position);
    drawSettings(position);
  }
  say("board-message");
  drawHeading();
  drawBoard();
  drawClasses();
  drawMoveList();
  showCurrentMove();
  writeAddress(isNewEntry && isOtherNode ? "pushState" : "replaceState");

  if (isEngineThinking()) reply(engineWork.signal);
  else if (!position.ending) analyse(engineWork.signal);
}

/**
 * Plays a legal move. From an earlier position, it begins a side line.
 * @param {string} move
 * @param {{isNewEntry?: boolean}} options
 */
export async function play(move, options = {}) {
  const { tree, node, position } = view();
  const child = childOf(node, stepOf(position, move));
  markPlayed(child);
  await show(tree, child, options);
}

/**
 * The engine thinks outside the queue, so that the user can take a move back meanwhile. Its move shares an
 * entry of the history with the user's, so that the browser's Back returns to the user's turn.
 * @param {AbortSignal} signal
 */
async function reply(signal) {
  const { tree, node } = view();
  /** @param {unknown} error */
  async function giveUp(error) {
    if (signal.aborted) return;
    if (!(error instanceof ServerError)) throw error;
    await show(tree, node, { paused: true });
    say("board-message", error.message, "error");
  }
  try {
    const { move, remark } = await chooseReply(signal);
    enqueue(async () => {
      if (signal.aborted) return;
      await play(move, { isNewEntry: false }).then(() => say("board-message", remark), giveUp);
    });
  } catch (error) {
    if (!signal.aborted) enqueue(() => giveUp(error));
  }
}

/**
 * The values that are shown are most of what a reply needs, so they come first.
 * @param {AbortSignal} signal
 */
async function analyse(signal) {
  if (settings.showsValues && !(await fillFigures())) return;
  if (!signal.aborted) await ponder(signal);
}
