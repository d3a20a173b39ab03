// The actions that open a game: a new one, or the one in an address.

/** @import {Address} from "./address.js" */
/** @import {Node, Tree} from "./tree.js" */

import { stopAnalysis } from "./analysis.js";
import { say } from "./dom.js";
import { drawSettings } from "./heading.js";
import { ask, ServerError } from "./server.js";
import { show } from "./show.js";
import { hasView, positionOf, settings, view } from "./state.js";
import { childOf, markPlayed, newTree, restored } from "./tree.js";

/** @type {Map<string, Tree>} Every tree since the page was loaded, since Back may return to any. */
const trees = new Map();

/**
 * @param {Tree} tree
 * @param {Node} node
 * @param {{isNewEntry?: boolean, paused?: boolean}} options
 */
async function open(tree, node, options = {}) {
  const position = await positionOf(tree, node);
  if (hasView() && view().tree !== tree) stopAnalysis();
  for (const id of ["game-message", "rules-message", "file-message"]) say(id);
  trees.set(tree.id, tree);
  drawSettings(position);
  await show(tree, node, options);
}

/**
 * Begins a tree of its own, with the same settings. The browser's Back returns to the last game.
 * @param {string} game
 */
export function newGame(game) {
  const tree = newTree(game);
  return open(tree, tree.root);
}

/**
 * Shows as much of an address as makes sense, and says what is wrong with the rest.
 * @param {Address} address
 * @param {string} usualGame To show if the page would otherwise be empty.
 */
export async function openAddress(address, usualGame) {
  const { entry, unknownKeys } = address;
  // Back and Forward change the position alone. Otherwise they could bring back values that were hidden.
  if (!(entry && hasView())) Object.assign(settings, address.settings);
  try {
    await openMoves(address);
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    const tree = hasView() ? view().tree : newTree(usualGame);
    await open(tree, hasView() ? view().node : tree.root, { isNewEntry: false });
    say("game-message", `The address cannot be shown: ${error.message}`, "error");
    return;
  }
  if (unknownKeys.length) {
    const advice = "Rules go with the game, as in a command: game=5x5 -k 4";
    say(
      "game-message",
      `The address has an unknown key, "${unknownKeys[0].slice(0, 40)}". ${advice}`,
      "error",
    );
  }
}

/** @param {Address} address */
async function openMoves({ game, moves, at, entry }) {
  const { steps, fault } = await ask("read", game, moves);
  const tree = treeFor(game, entry);
  const line = [tree.root];
  for (const step of steps) line.push(childOf(line[line.length - 1], step));
  if (!entry) markPlayed(line[steps.length]);
  await open(tree, line[Math.min(at, steps.length)], { isNewEntry: false, paused: entry?.paused });
  if (fault) say("board-message", `The address could not be read to its end: ${fault}`, "error");
}

/**
 * An address that was typed adds to the tree that is shown, if it is of the same game.
 * @param {string} game
 * @param {Address["entry"]} entry
 */
function treeFor(game, entry) {
  if (entry?.tree.game === game) return trees.get(entry.tree.id) ?? restored(entry.tree);
  return hasView() && view().tree.game === game ? view().tree : newTree(game);
}
