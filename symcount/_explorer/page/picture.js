// Draws a board in SVG: the large one, and the small ones of the orbit and of a model's moves.

/** @import {Guide, Position, Spot} from "./types.js" */

import { svg } from "./dom.js";

const CELL = 100;
const MIDDLE = CELL / 2;
const SPREAD_FOR_LINES = 1.45; // so that the lines show between the cells

/**
 * Whether marks fall down a flat grid. Such a game is drawn as Connect Four is.
 * @param {Position} position
 */
export const hasDiscs = ({ game }) => Boolean(game?.gravity) && game?.shape.length === 2;

/**
 * Draws the empty cells, and returns them.
 * @param {SVGSVGElement} picture
 * @param {Position} position
 * @param {Guide[]} guides
 */
export function drawCells(picture, position, guides = []) {
  const { lines = [], losing_lines: losingLines = [] } = position;
  const scale = CELL * (lines.length || losingLines.length ? SPREAD_FOR_LINES : 1);
  /** @type {Spot[]} */
  const corners = position.spots.map(([x, y]) => [x * scale, y * scale]);
  const [width, height] = [0, 1].map((axis) => Math.max(...corners.map((corner) => corner[axis])) + CELL);
  const discs = hasDiscs(position);
  const cells = corners.map((corner) =>
    svg(
      "g",
      { class: "cell", transform: `translate(${corner})` },
      svg("rect", { class: "target", width: CELL, height: CELL }),
      discs
        ? svg("circle", { class: "ground", cx: MIDDLE, cy: MIDDLE, r: 43 })
        : svg("rect", { class: "ground", x: 3, y: 3, width: 94, height: 94, rx: 12 }),
      svg("g", { class: "piece" }),
    ),
  );

  // The guides grow with the board, so that they can be read however small its cells come out.
  const fontSize = Math.max(13, Math.max(width, height) / 27);
  const margin = (/** @type {Guide["side"]} */ side) =>
    guides.some((guide) => guide.side === side) ? 1.6 * fontSize : 0;
  const frame = discs ? 8 : 0;
  const [left, top] = [frame + margin("left"), frame + margin("above")];
  picture.setAttribute(
    "viewBox",
    `${-left} ${-top} ${left + width + frame} ${top + height + frame + margin("below")}`,
  );
  picture.classList.toggle("discs", discs);
  picture.replaceChildren(
    discs
      ? svg("rect", { class: "frame", x: -8, y: -8, width: width + 16, height: height + 16, rx: 22 })
      : "",
    ...lines.map((line) => drawLine(line, corners, "line")),
    ...losingLines.map((line) => drawLine(line, corners, "line losing")),
    ...cells,
    ...guides.map((guide) => drawGuide(guide, corners[guide.cell], fontSize, frame)),
  );
  return cells;
}

/**
 * A line whose ends are neighbours, as those of a whole ring are, is closed.
 * @param {number[]} line Its cells, in the order in which they are joined.
 * @param {Spot[]} corners
 * @param {string} kind
 */
function drawLine(line, corners, kind) {
  const points = line.map((cell) => corners[cell].map((each) => each + MIDDLE));
  // Each point's distance from the one before it. For the first point, that is the last one.
  const [gap, ...steps] = points.map(([x, y], place) => {
    const [fromX, fromY] = points[(place || points.length) - 1];
    return Math.hypot(x - fromX, y - fromY);
  });
  const isClosed = points.length > 2 && gap <= 1.05 * Math.max(...steps);
  return svg(isClosed ? "polygon" : "polyline", { class: kind, points: points.join(" ") });
}

/**
 * @param {Guide} guide
 * @param {Spot} corner
 * @param {number} fontSize
 * @param {number} frame
 */
function drawGuide({ text, side }, [left, top], fontSize, frame) {
  const offset = 0.85 * fontSize;
  const [x, y] = {
    above: [left + 4, top - offset],
    below: [left + MIDDLE, top + CELL + frame + offset],
    left: [left - offset, top + MIDDLE],
  }[side];
  return svg("text", { class: `guide ${side}`, x, y, "font-size": fontSize, "aria-hidden": "true" }, text);
}

/**
 * Puts the marks on cells from `drawCells`. A cell whose mark stays is left alone.
 * @param {SVGGElement[]} cells
 * @param {string} board
 * @param {Position} position
 */
export function drawMarks(cells, board, position) {
  [...board].forEach((mark, number) => {
    const cell = cells[number];
    if (cell.dataset.mark === mark) return;
    cell.dataset.mark = mark;
    cell.classList.toggle(position.model ? "hole" : "blocked", mark === "#");
    cell.querySelector(".piece")?.replaceChildren(...shapesOf(mark, position));
  });
}

/**
 * @param {string} mark
 * @param {Position} position
 */
function shapesOf(mark, position) {
  if (".# ".includes(mark)) return [];
  if (position.model) {
    const colour = colourOf(mark, position.model.symbols);
    return [svg("text", { class: `symbol ${colour}`, x: MIDDLE, y: MIDDLE }, mark)];
  }
  const side = mark.toLowerCase();
  const reach = hasDiscs(position) ? 15 : 23;
  const [near, far] = [MIDDLE - reach, MIDDLE + reach];
  const shape =
    mark === "X"
      ? svg("path", { class: "x", d: `M${near} ${near}L${far} ${far}M${far} ${near}L${near} ${far}` })
      : svg("circle", { class: "o", cx: MIDDLE, cy: MIDDLE, r: reach + 3 });
  if (!hasDiscs(position)) return [shape];
  return [svg("circle", { class: `disc ${side}-disc`, cx: MIDDLE, cy: MIDDLE, r: 43 }), shape];
}

/**
 * A model does not say whose a symbol is. A few symbols get a colour each, and more are coloured by case.
 * @param {string} mark
 * @param {string} symbols
 */
function colourOf(mark, symbols) {
  const shown = [...symbols].filter((symbol) => !". ".includes(symbol));
  if (shown.length <= 3) return `side-${shown.indexOf(mark)}`;
  if (mark !== mark.toLowerCase()) return "side-0";
  return mark === mark.toUpperCase() ? "" : "side-1";
}

/**
 * A small board, on which the cells that differ from `before` stand out.
 * @param {string} board
 * @param {Position} position
 * @param {string} before
 */
export function smallPicture(board, position, before = board) {
  const picture = svg("svg", { class: "picture small", role: "img", "aria-label": board });
  const cells = drawCells(picture, position);
  const oldMarks = [...before];
  drawMarks(cells, board, position);
  for (const [number, cell] of cells.entries()) {
    cell.classList.toggle("last", cell.dataset.mark !== oldMarks[number]);
  }
  return picture;
}
