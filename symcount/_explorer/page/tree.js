// The tree of moves. It only grows, so nothing that was played is lost.

/** @import {Position, Step} from "./types.js" */

/** @typedef {{before: string, after: string, better: string | null}} Review `better` is a move's name. */

/**
 * A move and the position after it. The root has no move.
 * @typedef {object} Node
 * @property {Step} step
 * @property {Node | null} parent
 * @property {Node[]} children
 * @property {number} number The move's number, from 1.
 * @property {boolean} played False if only "Best line" has suggested it.
 * @property {"best" | "keeps"} [proved] What "Best line" found: it is the best, or it keeps the value.
 * @property {Review} [review]
 * @property {Node} [next] Where "Forward" leads.
 * @property {Position} [position] Once the server has given it.
 */

/** @typedef {Pick<Node, "step" | "played" | "proved" | "review"> & {parent: number}} SavedNode */
/** @typedef {{id: string, game: string, root: Node}} Tree */
/** @typedef {{id: string, game: string, nodes: SavedNode[]}} SavedTree */

/**
 * @param {string} game
 * @returns {Tree}
 */
export function newTree(game) {
  const step = { move: "", name: "", player: "" };
  return {
    id: crypto.randomUUID(),
    game,
    root: { step, parent: null, children: [], number: 0, played: true },
  };
}

/**
 * The child that a move leads to. If it is new, it counts as a suggestion until `markPlayed`.
 * @param {Node} parent
 * @param {Step} step
 */
export function childOf(parent, step) {
  let child = parent.children.find((each) => each.step.move === step.move);
  if (!child) {
    child = { step, parent, children: [], number: parent.number + 1, played: false };
    parent.children.push(child);
  }
  return child;
}

/**
 * The moves up to this node count as played. They rank after those that were played earlier.
 * @param {Node} node
 */
export function markPlayed(node) {
  for (const each of pathTo(node)) {
    if (each.parent && !each.played) each.parent.children = [...siblingsOf(each), each];
    each.played = true;
  }
}

/**
 * The moves up to this node become the main line, and the old one becomes a side line.
 * @param {Node} node
 */
export function makeMainLine(node) {
  for (const each of pathTo(node)) {
    if (each.parent) each.parent.children = [each, ...siblingsOf(each)];
    each.played = true;
  }
}

/** @param {Node} node */
const siblingsOf = (node) => node.parent?.children.filter((each) => each !== node) ?? [];

/**
 * The move that continues this node's line. A suggestion never continues a line that was played.
 * @param {Node} node
 */
export function mainChild(node) {
  return node.children.find((child) => child.played || !node.played);
}

/**
 * The last node of this node's line.
 * @param {Node} node
 */
export function endOfLine(node) {
  let end = node;
  for (let child = mainChild(end); child; child = mainChild(end)) end = child;
  return end;
}

/**
 * The nodes from the first move to this one.
 * @param {Node} node
 */
export function pathTo(node) {
  const path = [];
  for (let each = node; each.parent; each = each.parent) path.push(each);
  return path.reverse();
}

/** @param {Node} node */
export const movesTo = (node) => pathTo(node).map((each) => each.step.move);

/**
 * Every node, with each after its parent.
 * @param {Tree} tree
 */
export function nodesOf(tree) {
  const nodes = [tree.root];
  for (const node of nodes) nodes.push(...node.children);
  return nodes;
}

/**
 * @param {Tree} tree
 * @returns {SavedTree}
 */
export function saved(tree) {
  const nodes = nodesOf(tree);
  const places = new Map(nodes.map((node, place) => [node, place]));
  const records = nodes.slice(1).map(({ step, played, proved, review, parent }) => {
    return { step, played, proved, review, parent: places.get(parent ?? tree.root) ?? 0 };
  });
  return { id: tree.id, game: tree.game, nodes: records };
}

/**
 * @param {SavedTree} record
 * @returns {Tree}
 */
export function restored(record) {
  const tree = { ...newTree(record.game), id: record.id };
  const nodes = [tree.root];
  for (const { parent, step, ...rest } of record.nodes) {
    nodes.push(Object.assign(childOf(nodes[parent], step), rest));
  }
  return tree;
}
