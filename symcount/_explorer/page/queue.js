// The one queue of what the user did. An action begins when the one before it has ended, so it sees the
// position that the user meant, however slow the server is.

import { say } from "./dom.js";
import { ServerError } from "./server.js";

/** @type {{action: () => unknown, messageId: string}[]} */
const waiting = [];

/**
 * @param {() => unknown} action
 * @param {string} messageId Where to say so if the server refuses it.
 */
export function enqueue(action, messageId = "board-message") {
  waiting.push({ action, messageId });
  if (waiting.length === 1) work();
}

async function work() {
  document.body.classList.add("busy");
  while (waiting.length) {
    const { action, messageId } = waiting[0];
    try {
      await action();
      waiting.shift();
    } catch (error) {
      waiting.length = 0; // the later actions were meant for a position that never came
      if (error instanceof ServerError) say(messageId, error.message, "error");
      else reportError(error);
    }
  }
  document.body.classList.remove("busy");
}
