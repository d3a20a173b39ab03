// The actions that play a move or step through the tree. Each runs in the queue.

/** @import {Node} from "./tree.js" */
/** @import {Position} from "./types.js" */

import { columnOf, drawPicked } from "./board.js";
import { say } from "./dom.js";
import { play, show } from "./show.js";
import { isEngine, positionOf, settings, view } from "./state.js";
import { endOfLine, mainChild } from "./tree.js";

/** The cells that were clicked so far, where a model's move takes several, and the view they belong to. */
let picked = { cells: /** @type {number[]} */ ([]), inView: /** @type {object} */ ({}) };

/** @param {string} reason */
const refuse = (reason) =>
  say("board-message", view().position.ending ? "The game is over." : reason, "error");

/**
 * @param {number} cell
 * @param {string} mark With either piece, the one to put.
 */
export async function playCell(cell, mark) {
  const { position } = view();
  if (position.model) return pickCell(cell);
  const column = columnOf(cell, position);
  const moves = Object.keys(position.legal).filter((move) => move.startsWith(mark));
  const move = moves.find((each) => column.includes(position.legal[each].cells[0]));
  if (move) return play(move);
  const name = position.names[cell];
  if (position.board[cell] === "#") refuse("That cell is blocked.");
  else refuse(position.by_columns ? `Column ${name} is full.` : `The cell ${name} is taken.`);
}

/**
 * @param {string} name Such as "b2" or "Ob2", or a column's number.
 */
export async function playNamed(name) {
  const { legal, by_columns, columns = [] } = view().position;
  const move = Object.keys(legal).find((each) => legal[each].name === name);
  if (move) return play(move);
  const column = Number(name.replace(/^[XO]/, ""));
  if (!by_columns) refuse(`The move ${name} cannot be played here.`);
  else if (column >= 1 && column <= columns.length) refuse(`Column ${column} is full.`);
  else refuse(`There is no column ${column}: they are 1 to ${columns.length}.`);
}

/**
 * Narrows a model's moves to those that change the cells that were clicked, and plays the last one left.
 * @param {number} cell
 */
async function pickCell(cell) {
  const { position } = view();
  const earlier = picked.inView === view() ? picked.cells : [];
  let cells = [...earlier, cell];
  let moves = movesThrough(cells, position);
  if (earlier.includes(cell)) {
    // A second click plays the move that has just these cells, or else lets go of them.
    moves = moves.filter((move) => position.legal[move].cells.length === earlier.length);
    cells = [];
  } else if (!moves.length) {
    cells = [cell];
    moves = movesThrough(cells, position);
  }
  if (moves.length === 1) return play(moves[0]);
  picked = { cells: moves.length ? cells : [], inView: view() };
  drawPicked(picked.cells);
  if (moves.length) say("board-message", "Click another cell of the move, or its picture.");
  else if (cells.length) refuse(`No move goes to or from ${position.names[cell]}.`);
  else say("board-message");
}

/**
 * @param {number[]} cells
 * @param {Position} position
 */
function movesThrough(cells, { legal }) {
  return Object.keys(legal).filter((move) => cells.every((cell) => legal[move].cells.includes(cell)));
}

/** Against the engine, it takes back the user's move and the reply together. */
export async function stepBack() {
  const { tree, node } = view();
  let undone = node;
  while (undone.parent && isEngine(undone.step.player)) undone = undone.parent;
  await show(tree, undone.parent ?? undone);
}

/** Against the engine, it also passes over the reply that was played. */
export async function stepForward() {
  const following = (/** @type {Node} */ node) => node.next ?? mainChild(node);
  const { tree, node } = view();
  let target = following(node);
  if (!target) return;
  for (let next = following(target); next && isEngine(next.step.player); next = following(next))
    target = next;
  await show(tree, target);
}

export function goToStart() {
  const { tree } = view();
  return show(tree, tree.root);
}

/**
 * In a game that is still being played, the engine goes on from there. In one that is over or reviewed, the
 * user has come to look, so the engine waits.
 * @param {Node} node
 */
export async function jumpTo(node) {
  const { tree } = view();
  const isOver = settings.engine && (await positionOf(tree, endOfLine(node))).ending;
  await show(tree, node, { paused: Boolean(isOver || node.review || !node.played) });
}

/** @param {Partial<typeof settings>} change */
export function changeSettings(change) {
  const { tree, node, paused } = view();
  Object.assign(settings, change);
  return show(tree, node, { paused: paused && !("engine" in change) });
}

export function resumeEngine() {
  const { tree, node } = view();
  return show(tree, node);
}
