// The large board. Its cells are made once for each game and then only changed, so no click falls between two
// drawings. The board is one tab stop, within which the arrow keys move a cursor.

/** @import {Position, Value} from "./types.js" */

import { byId, find, svg } from "./dom.js";
import { drawCells, drawMarks, hasDiscs } from "./picture.js";
import { isEngineThinking, view } from "./state.js";
import { classLetter, kindOf, movesLeft, valueText } from "./words.js";

const SIGNS = { win: "▲", draw: "=", loss: "▼", score: "" };
const MOST_CELLS_WITH_WORDS = 7; // across or down. A larger board shows only signs

const board = find("board", SVGSVGElement);
const markChoice = find("mark", HTMLSelectElement);

/** @type {SVGGElement[]} */
let cells = [];
let drawnGame = "";
let cursor = 0;

/** With either piece, the one that a click puts. Otherwise it is empty. */
export const chosenMark = () => (view().position.game?.pieces === "either" ? markChoice.value : "");

/**
 * The cells that a click on this one stands for: under gravity, its whole column.
 * @param {number} cell
 * @param {Position} position
 */
export const columnOf = (cell, position) => position.columns?.find((each) => each.includes(cell)) ?? [cell];

/** @param {(cell: number) => void} onPick */
export function listenToBoard(onPick) {
  board.addEventListener("click", ({ target }) => {
    const cell = cells.findIndex((each) => target instanceof Node && each.contains(target));
    if (cell < 0) return;
    moveCursorTo(cell);
    onPick(cell);
  });
  board.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (way) moveCursor(way[0], way[1]);
    else if (event.key === "Enter" || event.key === " ") onPick(cursor);
    else return;
    event.preventDefault();
  });
}

export function drawBoard() {
  const { tree, node, position } = view();
  if (tree.game !== drawnGame) drawEmptyBoard(position);
  drawnGame = tree.game;
  drawMarks(cells, position.board, position);
  const lastCells = position.model
    ? (node.parent?.position?.legal[node.step.move]?.cells ?? [])
    : [Number.parseInt(node.step.move.replace(/^[XO]/, ""), 10)];
  cells.forEach((cell, number) => {
    cell.classList.remove("playable", "picked", "twin", "best", "now", ...Object.keys(SIGNS));
    cell.classList.toggle("last", lastCells.includes(number));
    cell.classList.toggle("decisive", position.ending?.cells.includes(number) ?? false);
    cell.querySelector(".notes")?.replaceChildren();
    delete cell.dataset.class;
    const mark = cell.dataset.mark;
    cell.ariaLabel = `${position.names[number]}, ${mark === "." ? "empty" : mark}`;
  });
  position.classes.forEach((moves, number) => {
    for (const move of moves) drawMove(move, number, position);
  });
  board.classList.toggle("over", Boolean(position.ending?.cells.length));
  board.ariaDisabled = String(isEngineThinking());
  byId("mark-choice").hidden = !chosenMark();
  moveCursorTo(cursor);
}

/** @param {Position} position */
function drawEmptyBoard(position) {
  cells = drawCells(board, position, position.guides);
  cells.forEach((cell, number) => {
    cell.id = `cell-${number}`;
    cell.role = "button";
    cell.append(svg("g", { class: "notes" }));
  });
  board.classList.toggle(
    "dense",
    position.spots.flat().some((place) => place > MOST_CELLS_WITH_WORDS - 1),
  );
  cursor = 0;
}

/**
 * @param {string} move
 * @param {number} number Its class.
 * @param {Position} position
 */
function drawMove(move, number, position) {
  if (!move.startsWith(chosenMark())) return;
  const moveCells = position.legal[move].cells;
  for (const each of moveCells.flatMap((cell) => columnOf(cell, position)))
    cells[each].classList.add("playable");
  if (position.model) return; // its moves may share cells, so their values stand beside their pictures
  const cell = cells[moveCells[0]];
  const hasCoordinates = position.guides.some((guide) => guide.side === "below");
  cell.dataset.class = String(number);
  cell
    .querySelector(".notes")
    ?.append(
      hasDiscs(position) ? "" : svg("text", { class: "letter", x: 18, y: 19 }, classLetter(number)),
      hasCoordinates ? "" : svg("text", { class: "name", x: 90, y: 21 }, position.names[moveCells[0]]),
      svg("text", { class: "sign", x: 50, y: hasCoordinates ? 51 : 64 }),
      svg("text", { class: "verdict", x: 50, y: 44 }),
      svg("text", { class: "distance", x: 50, y: 68 }),
    );
}

/** @param {number} number */
const cellsOfClass = (number) => cells.filter((cell) => cell.dataset.class === String(number));

/**
 * @param {Value} line
 * @param {boolean} isBest
 */
export function drawValueOnBoard(line, isBest) {
  const { position } = view();
  const kind = kindOf(line.value, position);
  const moves = kind === "draw" ? undefined : movesLeft(line);
  const sign = isBest ? "★" : SIGNS[kind];
  const texts = { sign, verdict: `${sign} ${kind}`, distance: moves ? `in ${moves}` : "" };
  for (const cell of cellsOfClass(line.class)) {
    cell.classList.add(kind);
    cell.classList.toggle("best", isBest);
    cell.classList.toggle("now", kind === "win" && moves === 1);
    for (const [name, text] of Object.entries(texts)) cell.querySelector(`.${name}`)?.replaceChildren(text);
    cell.ariaLabel = `${position.names[cells.indexOf(cell)]}, ${valueText(line.value, position, moves)}`;
  }
}

/**
 * Outlines the moves of one class, or with -1 none.
 * @param {number} number
 */
export function highlightClass(number) {
  for (const cell of cells) cell.classList.toggle("twin", cell.dataset.class === String(number));
}

/**
 * Marks the cells that were clicked so far for a model's move.
 * @param {number[]} picked
 */
export function drawPicked(picked) {
  for (const [number, cell] of cells.entries()) cell.classList.toggle("picked", picked.includes(number));
}

/**
 * Where the cursor stands for a cell: under gravity, on the cell that the next mark would fill.
 * @param {number} cell
 */
function restingPlace(cell) {
  const column = columnOf(cell, view().position);
  return column.find((each) => cells[each].dataset.mark === ".") ?? column[column.length - 1];
}

/** @param {number} cell */
function moveCursorTo(cell) {
  cells[cursor].classList.remove("cursor");
  cursor = restingPlace(cell);
  cells[cursor].classList.add("cursor");
  board.setAttribute("aria-activedescendant", cells[cursor].id);
}

/**
 * To the nearest cell that lies in a direction. Cells that are straight ahead count as nearer.
 * @param {number} right
 * @param {number} down
 */
function moveCursor(right, down) {
  const { position } = view();
  const [fromX, fromY] = position.spots[cursor];
  const sidewaysCost = hasDiscs(position) && right ? 0 : 3;
  const ways = [...new Set(cells.map((_, cell) => restingPlace(cell)))].map((cell) => {
    const [x, y] = position.spots[cell];
    const ahead = (x - fromX) * right + (y - fromY) * down;
    const sideways = Math.abs((x - fromX) * down + (y - fromY) * right);
    return { cell, ahead, cost: ahead + sidewaysCost * sideways };
  });
  const [nearest] = ways.filter((way) => way.ahead > 0).sort((one, other) => one.cost - other.cost);
  if (nearest) moveCursorTo(nearest.cell);
}
