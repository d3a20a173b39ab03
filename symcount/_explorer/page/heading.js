// What stands above and beneath the board: whose turn it is, the position's value, and the controls.

/** @import {Position} from "./types.js" */

import { byId, find, html } from "./dom.js";
import { hasDiscs } from "./picture.js";
import { isEnginesTurn, isEngineThinking, settings, view } from "./state.js";
import { mainChild } from "./tree.js";
import { endingText } from "./words.js";

export function drawHeading() {
  const { position, paused } = view();
  const { ending, turn, players, counters = [] } = position;
  const toMove = players.length > 1 ? `${turn} to move` : "Your move";
  byId("status").textContent = ending ? endingText(ending.value, position) : toMove;
  byId("value").textContent = "";
  byId("thinking").hidden = !isEngineThinking();
  byId("resume").hidden = !(paused && isEnginesTurn());
  const details = [ending?.reason, counters.length ? `Counters: ${counters.join(", ")}.` : ""];
  byId("reason").textContent = details.join(" ").trim();
  document.body.classList.toggle("with-discs", hasDiscs(position));
  document.body.classList.toggle("with-values", settings.showsValues);
  drawButtons();
}

/** @param {string} text Such as "X wins in 5". */
export function drawPositionsValue(text) {
  byId("value").textContent = text === "draw" ? "a draw with perfect play" : text;
}

/**
 * A button that has nothing to do is only dimmed. If it were disabled, it would lose the focus. It would also
 * drop a click on "Back" that comes while the move to take back is still in the queue.
 */
export function drawButtons() {
  const { node, position } = view();
  byId("start").ariaDisabled = String(!node.parent);
  byId("back").ariaDisabled = String(!node.parent);
  byId("forward").ariaDisabled = String(!(node.next ?? mainChild(node)));
  byId("line").ariaDisabled = String(Boolean(position.ending));
}

/**
 * Shows the settings in their controls. One that no control offers in this game goes back to its default.
 * @param {Position} position
 */
export function drawSettings({ players, model }) {
  const engine = find("engine", HTMLSelectElement);
  const slips = find("slips", HTMLSelectElement);
  engine.replaceChildren(html("option", { value: "" }, "nobody"), ...engineOptions(players));
  engine.value = settings.engine;
  slips.value = settings.slips;
  if (engine.selectedIndex < 0) engine.selectedIndex = 0;
  if (slips.selectedIndex < 0) slips.selectedIndex = 0;
  Object.assign(settings, { engine: engine.value, slips: slips.value });
  find("shows-values", HTMLInputElement).checked = settings.showsValues;
  byId("opponent").hidden = players.length === 1;
  for (const element of document.querySelectorAll(".needs-values")) {
    element.toggleAttribute("hidden", model?.has_values === false);
  }
}

/** @param {string[]} players */
function engineOptions(players) {
  if (players.length === 1) return [];
  if (players.length === 2) return players.map((player) => html("option", {}, player));
  return players.map((user) => {
    const others = players.filter((player) => player !== user);
    return html("option", { value: others.join(",") }, `all but ${user}`);
  });
}
