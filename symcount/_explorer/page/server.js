// Puts questions to the server.

/** @import {Lines} from "./types.js" */

/** The server refused a request, or could not be reached. The message is for the user. */
export class ServerError extends Error {}

/** The request was good, but its answer would take too long or too much memory. */
export class OutOfReach extends ServerError {}

/**
 * The lines of an answer, as they arrive. Aborting the signal stops the server's work.
 * @template {keyof Lines} Question
 * @param {Question} question
 * @param {string} game
 * @param {string[] | string} moves
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Lines[Question]>}
 */
export async function* stream(question, game, moves, signal) {
  try {
    const body = JSON.stringify({ game, moves });
    const response = await fetch(`api/${question}`, { method: "POST", body, signal });
    if (!response.ok || !response.body) throw new ServerError((await response.json()).error);
    for await (const text of linesOf(response.body)) {
      signal?.throwIfAborted();
      const line = JSON.parse(text);
      if ("out_of_reach" in line) throw new OutOfReach(line.out_of_reach);
      if ("error" in line) throw new ServerError(line.error);
      yield line;
    }
    signal?.throwIfAborted();
  } catch (error) {
    // This is how fetch reports a connection that failed.
    throw error instanceof TypeError ? new ServerError("The server does not answer.") : error;
  }
}

/**
 * The answer to a question that has one line.
 * @template {keyof Lines} Question
 * @param {Question} question
 * @param {string} game
 * @param {string[] | string} moves
 * @param {AbortSignal} [signal]
 */
export async function ask(question, game, moves, signal) {
  for await (const line of stream(question, game, moves, signal)) return line;
  throw new ServerError("The server gave no answer.");
}

/** @param {ReadableStream<BufferSource>} body */
async function* linesOf(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}
