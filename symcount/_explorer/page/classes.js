// The classes of the legal moves, with their figures: a table for a game, and small pictures for a model.
// Beneath them stands the position's orbit.

/** @import {Counts, Position, Value} from "./types.js" */

import { highlightClass } from "./board.js";
import { button, byId, html, redraw } from "./dom.js";
import { smallPicture } from "./picture.js";
import { view } from "./state.js";
import { classLetter, counted, kindOf, movesLeft, valueText } from "./words.js";

const MOST_ROWS_UNSORTED = 12; // with more, the best might be out of sight

/** @type {HTMLElement[]} The row or the card of each class. */
let entries = [];

/** @type {(name: string) => void} */
let playNamed = () => {};

/** @param {(name: string) => void} onPlay */
export function listenToClasses(onPlay) {
  playNamed = onPlay;
  for (const id of ["board", "class-rows"]) {
    const element = document.getElementById(id);
    element?.addEventListener("pointerover", ({ target }) => {
      const entry = target instanceof Element ? target.closest("[data-class]") : null;
      highlight(Number(entry?.getAttribute("data-class") ?? -1));
    });
    element?.addEventListener("pointerleave", () => highlight(-1));
  }
}

/** @param {number} number */
function highlight(number) {
  highlightClass(number);
  for (const [each, entry] of entries.entries()) entry.classList.toggle("twin", each === number);
}

export function drawClasses() {
  const { position } = view();
  const { classes, model } = position;
  entries = classes.map((moves, number) => (model ? card(moves, position) : row(moves, number, position)));
  redraw(byId("class-rows"), model ? [] : entries);
  redraw(byId("class-cards"), model ? entries : []);
  byId("classes").hidden = !classes.length;
  byId("class-table").hidden = Boolean(model);
  byId("classes-title").textContent =
    `${counted(classes.flat().length, "move")} in ${counted(classes.length, "class", "classes")}`;
  drawOrbit(position);
}

/**
 * @param {string[]} moves
 * @param {Position} position
 */
function moveButtons(moves, position) {
  const names = moves.map((move) => position.legal[move].name);
  return names.map((name) => button({ class: "chip", "data-key": name }, () => playNamed(name), name));
}

/**
 * @param {string[]} moves
 * @param {number} number
 * @param {Position} position
 */
function row(moves, number, position) {
  return html(
    "tr",
    { "data-class": number },
    html("th", { scope: "row" }, classLetter(number)),
    html("td", {}, ...moveButtons(moves, position)),
    ...["value", "games", "odds"].map((figure) => html("td", { class: `figure ${figure}` }, "·")),
  );
}

/**
 * The picture is that of the class's first move. The other moves have a button each.
 * @param {string[]} moves
 * @param {Position} position
 */
function card([first, ...others], position) {
  const { name, board = "", counters = [] } = position.legal[first];
  const face = button(
    { class: "face", "data-key": name },
    () => playNamed(name),
    smallPicture(board, position, position.board),
    html("b", {}, name),
    counters.length ? html("span", { class: "counters" }, `counters ${counters.join(", ")}`) : "",
    html("span", { class: "figure value" }),
  );
  return html("li", {}, face, html("div", {}, ...moveButtons(others, position)));
}

/**
 * @param {Value} line
 * @param {boolean} isBest
 */
export function drawValueOfClass(line, isBest) {
  const { position } = view();
  const entry = entries[line.class];
  const figure = entry.querySelector(".value");
  const kind = kindOf(line.value, position);
  const text = valueText(line.value, position, movesLeft(line));
  figure?.replaceChildren(isBest ? `★ ${text}` : text);
  figure?.classList.add(kind);
  const isLong = entries.length > MOST_ROWS_UNSORTED;
  if (isBest && isLong && !entry.classList.contains("best")) entry.parentElement?.prepend(entry);
  entry.classList.toggle("best", isBest);
}

/** The columns of games and odds stay away until there is a figure for them again. */
export function hideEmptyCounts() {
  byId("class-table").classList.toggle("without-counts", !byId("class-rows").querySelector(".games span"));
}

/** @param {Counts} line */
export function drawCounts({ class: number, games, odds }) {
  byId("class-table").classList.remove("without-counts");
  const inFull = (/** @type {string} */ count) => BigInt(count).toLocaleString("en");
  const total = BigInt(games.total).toLocaleString("en", {
    notation: games.total.length < 10 ? "standard" : "scientific",
  });
  const details = `X wins ${inFull(games.x_wins)}, O wins ${inFull(games.o_wins)}, draws ${inFull(games.draws)}`;
  const shares = [odds.x_wins, odds.draws, odds.o_wins].map((share) => Math.round(100 * share));
  entries[number].querySelector(".games")?.replaceChildren(html("span", { title: details }, total));
  entries[number].querySelector(".odds")?.replaceChildren(`${shares.join(" · ")}%`);
}

/** @param {Position} position */
function drawOrbit(position) {
  const { orbit = [], multiplicity = 1, canonical = "", group_order: order } = position;
  byId("orbit").hidden = !orbit.length;
  byId("orbit-boards").replaceChildren(...orbit.map((board) => smallPicture(board, position)));
  byId("orbit-title").textContent = `Multiplicity ${multiplicity.toLocaleString("en")}`;
  const shown = orbit.length < multiplicity ? ` (${orbit.length} shown)` : "";
  byId("orbit-text").textContent =
    `Under the game's ${counted(order, "symmetry", "symmetries")}, this position's orbit has ` +
    `${counted(multiplicity, "board")}${shown} with one future. ` +
    `The first is the canonical one${canonical.length < 30 ? `: ${canonical}` : "."}`;
}
