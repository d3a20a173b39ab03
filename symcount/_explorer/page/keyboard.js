// The keys that work anywhere but in a field: the shortcuts, and under gravity the columns' numbers.
// The arrow keys are the board's own.

import { byId, say } from "./dom.js";
import { hasView, view } from "./state.js";

/** @type {Record<string, string>} The button that each key presses. */
const SHORTCUTS = { "[": "back", "]": "forward", b: "line", B: "line" };

/** The digits of a column's number that may still go on, as "1" may in a game of 16 columns. */
let digits = "";

/** @param {(column: string) => void} onColumn */
export function listenToKeys(onColumn) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, target } = event;
    const isInField = target instanceof Element && target.matches("input:not([type=checkbox]), textarea");
    if (!hasView() || isInField || event.ctrlKey || event.metaKey || event.altKey) return;
    const isTaken = typeColumn(key, onColumn) || pressShortcut(key);
    if (isTaken) event.preventDefault();
  }
  // It comes before the board's listener, since Enter may end a column's number.
  addEventListener("keydown", onKey, { capture: true });
  addEventListener("pointerdown", () => setDigits(""));
}

/** @param {string} key */
function pressShortcut(key) {
  const shortcut = Object.hasOwn(SHORTCUTS, key) ? byId(SHORTCUTS[key]) : null;
  if (shortcut?.hidden === false) shortcut.click();
  return shortcut !== null;
}

/**
 * A column is played as soon as no further digit could make it another. Before that, it waits for Enter.
 * @param {string} key
 * @param {(column: string) => void} onColumn
 * @returns {boolean} Whether the key was part of a column's number.
 */
function typeColumn(key, onColumn) {
  const { by_columns, columns = [] } = view().position;
  const isDigit = by_columns && /^\d$/.test(key);
  const endsNumber = digits !== "" && ["Enter", " ", ","].includes(key);
  const number = isDigit ? digits + key : digits;
  const mayGoOn = isDigit && Number(number) > 0 && Number(`${number}0`) <= columns.length;
  setDigits(mayGoOn ? number : "");
  if (endsNumber || (isDigit && !mayGoOn)) onColumn(number);
  return isDigit || endsNumber;
}

/** @param {string} typed */
function setDigits(typed) {
  digits = typed;
  say("typing", typed && `Column ${typed}… Type another digit, or press Enter.`);
}
