// The engine as an opponent: its choice of a move, and its thinking in the user's time.
//
// Its level is `settings.slips`, the share of its moves that are random. The levels are the options of #slips
// in index.html. The server knows nothing of them.

import { ask, OutOfReach, ServerError, stream } from "./server.js";
import { settings, view } from "./state.js";
import { movesTo } from "./tree.js";

/** @param {string[]} moves */
const anyOf = (moves) => moves[Math.floor(Math.random() * moves.length)];

/**
 * The engine's move in the position that is shown, and what the user should know about it.
 * @param {AbortSignal} signal
 */
export async function chooseReply(signal) {
  const { tree, node, position } = view();
  const atRandom = anyOf(position.classes.flat());
  if (Math.random() < Number(settings.slips)) return { move: atRandom, remark: "" };
  try {
    const { best, only_keeps_value } = await ask("best", tree.game, movesTo(node), signal);
    const remark = only_keeps_value ? "The engine's move keeps the value, but may not be the best." : "";
    return { move: anyOf(best), remark };
  } catch (error) {
    if (!(error instanceof OutOfReach)) throw error;
    return {
      move: atRandom,
      remark: `The engine moved at random. Its best move is out of reach: ${error.message}.`,
    };
  }
}

/**
 * Has the server prepare a reply to each of the user's moves. The server keeps what it finds.
 * @param {AbortSignal} signal
 */
export async function ponder(signal) {
  const { tree, node } = view();
  if (!settings.engine || settings.slips === "1") return;
  try {
    for await (const _ of stream("ponder", tree.game, movesTo(node), signal));
  } catch (error) {
    // Whatever went wrong will be reported when the reply itself is asked for.
    if (!(signal.aborted || error instanceof ServerError)) throw error;
  }
}
