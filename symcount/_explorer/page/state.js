// What the page shows. Only an action in the queue may change which node that is.

/** @import {Node, Tree} from "./tree.js" */
/** @import {Position} from "./types.js" */

import { ask } from "./server.js";
import { movesTo } from "./tree.js";

/**
 * @typedef {object} Settings
 * @property {string} engine The players whose moves the engine makes, joined by commas.
 * @property {string} slips The share of its moves that are random.
 * @property {boolean} showsValues
 */

/**
 * @typedef {object} View
 * @property {Tree} tree
 * @property {Node} node
 * @property {Position} position
 * @property {boolean} paused The user is looking at an old move, so the engine waits even if it is next.
 */

/** @type {Settings} */
export const settings = { engine: "", slips: "0", showsValues: true };

/** @type {View | undefined} */
let current;

export const hasView = () => current !== undefined;

export function view() {
  if (!current) throw new Error("No position is shown yet.");
  return current;
}

/** @param {View} next */
export function setView(next) {
  current = next;
}

/** @param {string} player */
export const isEngine = (player) => settings.engine.split(",").includes(player);

export function isEnginesTurn() {
  const { position } = view();
  return !position.ending && isEngine(position.turn);
}

export const isEngineThinking = () => isEnginesTurn() && !view().paused;

/**
 * @param {Tree} tree
 * @param {Node} node
 */
export async function positionOf(tree, node) {
  node.position ??= await ask("position", tree.game, movesTo(node));
  return node.position;
}

/**
 * @param {Position} position
 * @param {string} move A legal one.
 */
export const stepOf = (position, move) => ({ move, name: position.legal[move].name, player: position.turn });
