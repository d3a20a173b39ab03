// The shapes of the server's answers, for the type checker. The browser never loads this file.
// docs/formats.md says what the fields mean.

/** @typedef {[x: number, y: number]} Spot */
/** @typedef {{text: string, cell: number, side: "above" | "below" | "left"}} Guide */
/** @typedef {{move: string, name: string, player: string}} Step */
/** @typedef {{name: string, cells: number[], board?: string, counters?: string[]}} LegalMove */

/**
 * A position of a game or of a model. The optional fields belong to only one of the two.
 * @typedef {object} Position
 * @property {string} rules
 * @property {string[]} players
 * @property {Spot[]} spots
 * @property {Guide[]} guides
 * @property {string[]} names
 * @property {string} board
 * @property {string} turn
 * @property {string[][]} classes
 * @property {Record<string, LegalMove>} legal
 * @property {{value: string, cells: number[], reason: string} | null} ending
 * @property {number} group_order
 * @property {Record<string, any>} [game]
 * @property {string[]} [blocked]
 * @property {number[][]} [columns]
 * @property {boolean} [by_columns]
 * @property {number[][]} [lines]
 * @property {number[][]} [losing_lines]
 * @property {string[]} [orbit]
 * @property {string} [canonical]
 * @property {number} [multiplicity]
 * @property {{symbols: string, has_values: boolean, has_scores: boolean}} [model]
 * @property {string[]} [counters]
 */

/** @typedef {{class: number, value: string, plies?: number | null}} Value */
/** @typedef {{class: number, games: Record<string, string>, odds: Record<string, number>}} Counts */
/** @typedef {{best: string[], only_keeps_value?: boolean}} Best */
/** @typedef {{number: number, before: string, after: string, better: string | null}} Judged */

/**
 * What a line of each question's answer holds.
 * @typedef {object} Lines
 * @property {Position} position
 * @property {{steps: Step[], fault: string | null}} read
 * @property {Value} values
 * @property {Counts} counts
 * @property {Best} best
 * @property {Best} line
 * @property {Judged} review
 * @property {{class: number}} ponder
 */

export {};
