// Draws the tree: the main line in two columns, and each side line beneath the move that it replaces. The
// sentences of a review follow.

/** @import {Node} from "./tree.js" */

import { button, byId, html, redraw } from "./dom.js";
import { view } from "./state.js";
import { mainChild, nodesOf } from "./tree.js";
import { resultText } from "./words.js";

/** @type {(node: Node) => void} */
let jumpTo = () => {};

/** @param {(node: Node) => void} onJump */
export function listenToMoveList(onJump) {
  jumpTo = onJump;
}

/** @type {WeakMap<Node, number>} What tells a node's buttons from all others, from one drawing to the next. */
const keys = new WeakMap();
let keysGiven = 0;

/** @param {Node} node */
function keyOf(node) {
  if (!keys.has(node)) keys.set(node, keysGiven++);
  return keys.get(node);
}

export function drawMoveList() {
  const { tree, position } = view();
  const list = byId("moves");
  list.classList.toggle("two-sided", position.players.length === 2);
  redraw(list, lineAfter(tree.root));
  const mistakes = nodesOf(tree).filter((node) => node.review?.better);
  redraw(byId("mistakes"), mistakes.map(sentence));
}

/** Scrolls the list alone. `scrollIntoView` would move the whole page, and the board with it. */
export function showCurrentMove() {
  const list = byId("moves");
  const current = list.querySelector("[aria-current]");
  list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
}

/**
 * The moves that follow a node, each with the side lines that replace it.
 * @param {Node} start
 * @returns {HTMLElement[]}
 */
function lineAfter(start) {
  const items = [];
  for (let /** @type {Node | undefined} */ node = start; node; node = mainChild(node)) {
    const main = mainChild(node);
    if (main) items.push(moveItem(main));
    items.push(...node.children.filter((child) => child !== main).map(sideLine));
  }
  return items;
}

/** @param {Node} first */
function sideLine(first) {
  let isBest = true;
  for (let /** @type {Node | undefined} */ node = first; node; node = mainChild(node)) {
    isBest &&= node.proved === "best";
  }
  const title = first.played
    ? ""
    : html("span", { class: "title" }, isBest ? "Best line" : "Keeps the value");
  return html("li", { class: "side-line" }, title, html("ol", {}, moveItem(first), ...lineAfter(first)));
}

/** @param {Node} node */
function moveItem(node) {
  const { position, node: current } = view();
  const { name, player } = node.step;
  const side = position.players.indexOf(player);
  const [sign, meaning] = annotation(node);
  const shortName = player.replace("Player ", "P");
  const move = button(
    {
      class: node.review?.better ? "move mistake" : "move",
      "data-key": keyOf(node),
      "aria-current": node === current && "step",
      "aria-label": [`Move ${node.number}`, player, name, meaning].filter(Boolean).join(", "),
      title: meaning || undefined,
    },
    () => jumpTo(node),
    html("span", { class: "number" }, `${node.number}.`),
    position.players.length > 1 ? html("span", { class: `side side-${side}` }, shortName) : "",
    html("span", { class: "name" }, name),
    html("span", { class: "sign" }, sign),
  );
  return html("li", { class: `by-${side}` }, move);
}

/**
 * The sign after a move, and what it means.
 * @param {Node} node
 */
function annotation({ review, played, proved }) {
  if (review) return review.better ? ["?", "a mistake"] : ["✓", "keeps the value"];
  return !played && proved === "keeps" ? ["≈", "keeps the value, but may not be the best"] : ["", ""];
}

/** @param {Node} node A mistake. */
function sentence(node) {
  const { position } = view();
  const { before = "", after = "", better = "" } = node.review ?? {};
  const text =
    `Move ${node.number}: ${node.step.player}'s ${node.step.name} turned ${resultText(before, position)} ` +
    `into ${resultText(after, position)}. Better was ${better}.`;
  return html(
    "li",
    {},
    button({ "data-key": keyOf(node) }, () => jumpTo(node), text),
  );
}
