// Work that the server does in the background. Starting a task again stops its earlier run.

import { say } from "./dom.js";
import { OutOfReach, ServerError } from "./server.js";

export class Task {
  #controller = new AbortController();
  #noteId;
  #subject;

  /**
   * @param {string} noteId The paragraph that tells how it goes.
   * @param {string} subject What it works out, such as "the best line".
   */
  constructor(noteId, subject) {
    this.#noteId = noteId;
    this.#subject = subject;
  }

  /**
   * @param {(signal: AbortSignal) => Promise<string>} work It gives the note to leave, which may be empty.
   * @returns {Promise<boolean>} Whether it came to an end, good or bad, without being stopped.
   */
  async run(work) {
    this.stop();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    say(this.#noteId, `Working out ${this.#subject}…`);
    try {
      const note = await work(signal);
      if (!signal.aborted) say(this.#noteId, note);
    } catch (error) {
      if (signal.aborted) return false;
      if (!(error instanceof ServerError)) throw error;
      const isOutOfReach = error instanceof OutOfReach;
      say(this.#noteId, isOutOfReach ? `Out of reach: ${this.#subject} (${error.message}).` : error.message);
    }
    return !signal.aborted;
  }

  stop() {
    this.#controller.abort();
    say(this.#noteId);
  }
}
