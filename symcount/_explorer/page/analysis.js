// "Best line" and "Review". Both add to the tree in the background, while the user goes on looking at it.

/** @import {Node, Tree} from "./tree.js" */

import { writeAddress } from "./address.js";
import { say } from "./dom.js";
import { drawButtons } from "./heading.js";
import { drawMoveList } from "./move-list.js";
import { enqueue } from "./queue.js";
import { ask, stream } from "./server.js";
import { show } from "./show.js";
import { positionOf, stepOf, view } from "./state.js";
import { Task } from "./tasks.js";
import { childOf, endOfLine, makeMainLine, movesTo, pathTo } from "./tree.js";
import { counted } from "./words.js";

const lineTask = new Task("line-note", "the best line");
const reviewTask = new Task("review-message", "the review");

export function stopAnalysis() {
  lineTask.stop();
  reviewTask.stop();
}

/** What the tree has gained goes into the history, so that a reload keeps it. */
const saveTree = () => enqueue(() => writeAddress("replaceState"));

export function findBestLine() {
  const { tree, node: start, position } = view();
  if (position.ending) return;
  const work = lineTask.run(async (signal) => {
    let node = start;
    let isBest = true;
    for await (const { best, only_keeps_value } of stream("line", tree.game, movesTo(start), signal)) {
      const child = childOf(node, stepOf(await positionOf(tree, node), best[0]));
      if (child.proved !== "best") child.proved = only_keeps_value ? "keeps" : "best";
      isBest &&= child.proved === "best";
      node.next = child;
      node = child;
      drawMoveList();
      drawButtons();
    }
    const length = counted(node.number - start.number, "move");
    const from = start.number ? `after move ${start.number}` : "from the start";
    const goesOn = (await positionOf(tree, node)).ending ? "" : ", and play can go on for ever";
    if (isBest) return `The best line ${from} has ${length}${goesOn}. Forward follows it.`;
    return `This line of ${length} keeps the value, but its moves marked ≈ may not be the best.`;
  });
  work.then(saveTree);
}

/**
 * Reviews a pasted game, which becomes the main line. With no text, it reviews the line that is shown.
 * @param {string} text
 */
export async function review(text) {
  const { tree, node } = view();
  reviewTask.stop();
  const end = text.trim() ? await paste(text) : endOfLine(node);
  if (end === tree.root) say("review-message", "There is no move to review. Play or paste a game.", "error");
  else if (end) reviewTask.run((signal) => judge(tree, end, signal)).then(saveTree);
}

/**
 * The last node of the game in a text. If anything is wrong with the text, the board stays as it is.
 * @param {string} text
 */
async function paste(text) {
  const { tree } = view();
  const { steps, fault } = await ask("read", tree.game, text);
  if (fault || !steps.length) {
    say("review-message", fault ?? "This text has no move.", "error");
    return null;
  }
  const end = steps.reduce(childOf, tree.root);
  makeMainLine(end);
  await show(tree, end, { paused: true });
  return end;
}

/**
 * @param {Tree} tree
 * @param {Node} end
 * @param {AbortSignal} signal
 */
async function judge(tree, end, signal) {
  const line = pathTo(end);
  for await (const { number, before, after, better } of stream("review", tree.game, movesTo(end), signal)) {
    const node = line[number];
    const betterName = better && (await positionOf(tree, node.parent ?? tree.root)).legal[better].name;
    node.review = { before, after, better: betterName };
    drawMoveList();
  }
  const mistakes = line.filter((node) => node.review?.better).length;
  if (!mistakes) return "No move gave anything away.";
  return `${counted(mistakes, "mistake")} in ${counted(line.length, "move")}.`;
}
