// Fills in the figures of the position that is shown, as the server finds them.

/** @import {Value} from "./types.js" */

import { drawValueOnBoard } from "./board.js";
import { drawCounts, drawValueOfClass, hideEmptyCounts } from "./classes.js";
import { drawPositionsValue } from "./heading.js";
import { OutOfReach, stream } from "./server.js";
import { view } from "./state.js";
import { Task } from "./tasks.js";
import { movesTo } from "./tree.js";
import { conclusion } from "./words.js";

const values = new Task("values-note", "the missing values and distances");
const counts = new Task("counts-note", "games and odds");

export function stopFigures() {
  values.stop();
  counts.stop();
}

/** @returns {Promise<boolean>} Once the values have ended, whether the position is still shown. */
export function fillFigures() {
  const { tree, node, position } = view();
  const moves = movesTo(node);
  if (!position.model) {
    counts.run(async (signal) => {
      try {
        for await (const line of stream("counts", tree.game, moves, signal)) drawCounts(line);
      } catch (error) {
        if (error instanceof OutOfReach) hideEmptyCounts();
        throw error;
      }
      return "";
    });
  }
  return values.run(async (signal) => {
    if (position.model?.has_values === false) return "Perfect play has no value with more than two players.";
    /** @type {Map<number, Value>} */
    const known = new Map();
    for await (const line of stream("values", tree.game, moves, signal)) {
      known.set(line.class, line);
      const { text = "", best = [] } = conclusion([...known.values()], position) ?? {};
      drawPositionsValue(text);
      for (const each of [line, ...best.flatMap((number) => known.get(number) ?? [])]) {
        drawValueOnBoard(each, best.includes(each.class));
        drawValueOfClass(each, best.includes(each.class));
      }
    }
    return "";
  });
}
