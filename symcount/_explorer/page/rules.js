// The ways to choose a game: by its name, by the form of rules, and by a game file.

/** @import {Position} from "./types.js" */

import { byId, find, html } from "./dom.js";

const named = find("named", HTMLSelectElement);
const form = find("rules-form", HTMLFormElement);
const file = find("file", HTMLTextAreaElement);

/** Each is named after its key in a game file. */
const fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...form.querySelectorAll("[name]")]);

/** The game that the form last gave. While it is shown, the form keeps the user's own words. */
let gameOfTheForm = "";

/**
 * @param {string[]} names
 * @param {(game: string, messageId: string) => void} onChoose
 */
export function listenToRules(names, onChoose) {
  named.append(...names.map((name) => html("option", { value: name }, name)));
  named.addEventListener("change", () => onChoose(named.value, "game-message"));
  form.addEventListener("submit", () => {
    gameOfTheForm = commandFromForm();
    onChoose(gameOfTheForm, "rules-message");
  });
  byId("file-form").addEventListener("submit", () => onChoose(file.value, "file-message"));
}

/** The game as a command gives it, such as `5x5 -k 4 --blocked b2`. So the form reads as a command does. */
function commandFromForm() {
  const hasPattern = fields.some((field) => field.name === "pattern" && field.value.trim());
  const words = fields.flatMap((field) => {
    const { name } = field;
    const flag = name === "k" ? "-k" : `--${name.replace("_", "-")}`;
    const text = field.value.trim();
    if (field instanceof HTMLInputElement && field.type === "checkbox") {
      if (name === "diagonals") return field.checked ? [] : ["--no-diagonals"];
      return field.checked ? [flag] : [];
    }
    if (name === "shape") return [quoted(text)];
    return text && !(name === "k" && hasPattern) ? [flag, quoted(text)] : [];
  });
  return words.join(" ");
}

/** @param {string} text */
const quoted = (text) => (/^[\w./,]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`);

/**
 * @param {string} gameText The game, as requests name it.
 * @param {Position} position
 */
export function drawRules(gameText, { rules, game, blocked = [] }) {
  byId("rules").textContent = rules;
  named.value = gameText;
  if (named.selectedIndex < 0) named.value = gameText.toLowerCase();
  if (named.selectedIndex < 0) named.selectedIndex = 0;
  byId("change-rules").hidden = !game;
  if (!game) return;
  file.value = JSON.stringify(withoutEmptyStart(game));
  if (gameText === gameOfTheForm) return;
  const shown = { diagonals: true, ...game, shape: game.shape?.join("x"), blocked: blocked.join(" ") };
  for (const field of fields) {
    const value = shown[/** @type {keyof typeof shown} */ (field.name)];
    if (field instanceof HTMLInputElement && field.type === "checkbox") field.checked = Boolean(value);
    else field.value = Array.isArray(value) ? "" : (value ?? "");
  }
}

/**
 * An empty board says nothing, and would have to be rewritten with each change of size.
 * @param {Record<string, any>} game
 */
function withoutEmptyStart(game) {
  const { version: _, board, turn, ...rules } = game;
  const usualTurn = (rules.turns ?? "X").replace("(", "")[0];
  return { ...rules, ...(/[XO]/.test(board) && { board }), ...(turn !== usualTurn && { turn }) };
}
