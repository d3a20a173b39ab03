// The address and the browser's history. The address holds one line of moves, to be shared or typed. Each
// entry of the history also holds the whole tree, so that a reload keeps the side lines and the review.

/** @import {Settings} from "./state.js" */
/** @import {SavedTree} from "./tree.js" */
/** @import {Position} from "./types.js" */

import { settings, view } from "./state.js";
import { endOfLine, pathTo, saved } from "./tree.js";

/**
 * @typedef {object} Address
 * @property {string} game
 * @property {string[] | string} moves
 * @property {number} at How many of the moves are on the board.
 * @property {Settings} settings
 * @property {string[]} unknownKeys
 * @property {{tree: SavedTree, paused: boolean} | null} entry Null if the address was typed or followed.
 */

const KEYS = ["game", "moves", "at", "engine", "slips", "values"];

/**
 * @param {{game: string, moves: string[]}} start What the command gave, for an address that says nothing.
 * @returns {Address}
 */
export function readAddress(start) {
  const given = new URLSearchParams(location.hash.slice(1));
  const at = given.get("at") ?? "";
  return {
    game: given.get("game") ?? start.game,
    moves: given.get("moves") ?? (given.has("game") ? "" : start.moves),
    at: /^\d+$/.test(at) ? Number(at) : Number.POSITIVE_INFINITY,
    settings: {
      engine: given.get("engine") ?? "",
      slips: given.get("slips") ?? "0",
      showsValues: given.get("values") !== "off",
    },
    unknownKeys: [...given.keys()].filter((key) => !KEYS.includes(key)),
    entry: history.state,
  };
}

/** @param {"pushState" | "replaceState"} how */
export function writeAddress(how) {
  const { tree, node, position, paused } = view();
  const line = pathTo(endOfLine(node));
  const names = line.map((each) => each.step.name);
  const fields = new URLSearchParams({ game: tree.game });
  if (line.length) fields.set("moves", movesText(names, position));
  if (node.number < line.length) fields.set("at", String(node.number));
  if (settings.engine) fields.set("engine", settings.engine);
  if (settings.slips !== "0") fields.set("slips", settings.slips);
  if (!settings.showsValues) fields.set("values", "off");
  history[how]({ tree: saved(tree), paused }, "", `#${fields}`);
}

/**
 * As a command takes them. Past nine columns, a comma after each tells column 12 from columns 1 and 2.
 * @param {string[]} names
 * @param {Position} position
 */
function movesText(names, { by_columns, columns = [], game }) {
  if (!by_columns || game?.pieces === "either") return names.join(" ");
  return columns.length > 9 ? `${names.join(",")},` : names.join("");
}
