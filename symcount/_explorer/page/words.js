// Values in words. A game's value is "X", "O" or "Draw". A model's is the first player's score.

/** @import {Position, Value} from "./types.js" */

/**
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/**
 * A, B, ..., Z, AA, AB and so on.
 * @param {number} number
 * @returns {string}
 */
export function classLetter(number) {
  const earlier = number < 26 ? "" : classLetter(Math.floor(number / 26) - 1);
  return earlier + String.fromCharCode(65 + (number % 26));
}

/**
 * The first player's score.
 * @param {string} value
 * @param {Position} position
 */
function scoreOf(value, position) {
  return BigInt(position.model ? value : ({ X: 1, O: -1 }[value] ?? 0));
}

/**
 * @param {string} value
 * @param {Position} position
 */
function moversScore(value, position) {
  return scoreOf(value, position) * (position.turn === position.players[0] ? 1n : -1n);
}

/**
 * How a value looks to the player who is next. A puzzle has only scores.
 * @param {string} value
 * @param {Position} position
 */
export function kindOf(value, position) {
  if (position.players.length === 1) return "score";
  const score = moversScore(value, position);
  if (score === 0n) return "draw";
  return score > 0n ? "win" : "loss";
}

/**
 * The winner, if there is one, and the margin in words, if the game keeps a score.
 * @param {string} value
 * @param {Position} position
 */
function winnerOf(value, position) {
  const score = scoreOf(value, position);
  if (score === 0n) return null;
  const margin = position.model?.has_scores ? ` by ${score < 0n ? -score : score}` : "";
  return { player: position.players[score > 0n ? 0 : 1], margin };
}

/**
 * Such as "X wins in 5", "draw" or "score 32 within 31".
 * @param {string} value
 * @param {Position} position
 * @param {number} [moves] Until the game ends.
 */
export function valueText(value, position, moves) {
  // With scores, the loser may last longest only by losing more. So the best line can be shorter.
  const preposition = position.model?.has_scores ? "within" : "in";
  const distance = moves === undefined ? "" : ` ${preposition} ${moves}`;
  if (position.players.length === 1) return `score ${value}${distance}`;
  const winner = winnerOf(value, position);
  return winner ? `${winner.player} wins${winner.margin}${distance}` : "draw";
}

/**
 * Such as "a win for X", to stand within a sentence.
 * @param {string} value
 * @param {Position} position
 */
export function resultText(value, position) {
  if (position.players.length === 1) return `a score of ${value}`;
  const winner = winnerOf(value, position);
  return winner ? `a win${winner.margin} for ${winner.player}` : "a draw";
}

/**
 * The heading of a finished game.
 * @param {string} value
 * @param {Position} position
 */
export function endingText(value, position) {
  if (position.players.length > 2) return `The game is over, with outcome ${value}`;
  if (position.players.length === 1) return `The game is over, with a score of ${value}`;
  const winner = winnerOf(value, position);
  return winner ? `${winner.player} has won${winner.margin}` : "The game is drawn";
}

/**
 * The moves until the game ends, this one included.
 * @param {Value} line
 */
export const movesLeft = ({ plies }) => (typeof plies === "number" ? plies + 1 : undefined);

/**
 * What the values that have arrived so far prove about the position itself.
 * @param {Value[]} lines At most one for each class.
 * @param {Position} position
 * @returns {{text: string, best: number[]} | null} `best` has the classes that are proved to win soonest.
 */
export function conclusion(lines, position) {
  if (!lines.length) return null;
  const scores = lines.map((line) => moversScore(line.value, position));
  // biome-ignore lint/complexity/useMathMinMax: Math.max takes no BigInt
  const top = scores.reduce((one, other) => (one > other ? one : other));
  const isComplete = lines.length === position.classes.length;
  if (!isComplete && (top <= 0n || position.model)) return null;

  const keeping = lines.filter((_, place) => scores[place] === top);
  const { value } = keeping[0];
  const distances = keeping.flatMap((line) => movesLeft(line) ?? []);
  const moves = top > 0n ? Math.min(...distances) : Math.max(...distances);
  const isExact = (isComplete && distances.length === keeping.length) || (top > 0n && moves === 1);
  if (!isExact) return { text: valueText(value, position), best: [] };
  const soonest = keeping.filter((line) => top > 0n && movesLeft(line) === moves);
  return { text: valueText(value, position, moves), best: soonest.map((line) => line.class) };
}
