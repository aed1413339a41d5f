/** Turns counters into rates, and remembers since when each watermark has stood. */

/** @import {JobFigures, NodeFigures, Place, SubtaskFigures} from "./types.js" */

/**
 * Rates are per second, and times are shares of the subtask's thread.
 *
 * @typedef {object} Subtask
 * @property {SubtaskFigures} totals
 * @property {Place} place
 * @property {number} taken
 * @property {number} passed
 * @property {number} late
 * @property {number} unreadable
 * @property {number} busy in this operator alone
 * @property {number} backPressure
 */

/**
 * @typedef {object} Input
 * @property {number} node the operator that feeds it
 * @property {number} watermark the lowest among the subtasks for which it is not idle
 * @property {boolean} idle
 * @property {number} stillMillis for how long this page has seen that watermark
 */

/** @typedef {{node: NodeFigures, subtasks: Subtask[], inputs: Input[], timed: boolean}} Operator */

/** @typedef {{figures: JobFigures, seconds: number, operators: Operator[]}} Flow */

const WINDOW_MILLIS = 6000;

export class Rates {
  /** @type {JobFigures[]} */
  #samples = [];

  /** @type {Map<string, {watermark: number, since: number}>} */
  #standing = new Map();

  /**
   * @param {JobFigures} figures
   * @param {number[]} timedSources
   * @returns {Flow}
   */
  add(figures, timedSources) {
    const last = this.#samples.at(-1);
    // Each claim counts from zero, and what the page saw before it was hidden is not current.
    if (last?.runningSince !== figures.runningSince || figures.time - last.time > 5 * WINDOW_MILLIS) {
      this.#samples = [];
      this.#standing.clear();
    }
    this.#samples.push(figures);
    while (this.#samples.length > 2 && figures.time - this.#samples[1].time >= WINDOW_MILLIS) {
      this.#samples.shift();
    }
    const earlier = this.#samples[0];
    const millis = figures.time - earlier.time;
    /** @type {Operator[]} */
    const operators = [];
    for (const node of figures.nodes) {
      operators.push({
        node,
        subtasks: node.subtasks.map((now) => subtask(node, now, earlier.nodes[node.index], millis)),
        inputs: node.inputs.map((_, input) => this.#input(node, input, figures.time)),
        timed: timedSources.includes(node.index) || node.inputs.some((it) => operators[it.node].timed),
      });
    }
    return { figures, seconds: millis / 1000, operators };
  }

  /**
   * @param {NodeFigures} node
   * @param {number} input
   * @param {number} time
   * @returns {Input}
   */
  #input(node, input, time) {
    const active = node.subtasks.map((it) => it.inputs[input]).filter((it) => it && !it.idle);
    const watermark = Math.min(...active.map((it) => it.watermark ?? -Infinity));
    const key = `${node.index}/${input}`;
    const before = this.#standing.get(key);
    const since = before?.watermark === watermark ? before.since : time;
    this.#standing.set(key, { watermark, since });
    return { node: node.inputs[input].node, watermark, idle: active.length === 0, stillMillis: time - since };
  }
}

/**
 * @param {NodeFigures} node
 * @param {SubtaskFigures} now
 * @param {NodeFigures} earlier
 * @param {number} millis
 * @returns {Subtask}
 */
function subtask(node, now, earlier, millis) {
  const then = earlier.subtasks.find((it) => it.subtask === now.subtask) ?? now;
  /** @param {(figures: SubtaskFigures) => number} counter */
  const perMilli = (counter) => (millis > 0 ? Math.max(0, counter(now) - counter(then)) / millis : 0);
  const busy = Math.min(1, perMilli((it) => it.busyMillis));
  const backPressure = Math.min(1, perMilli((it) => it.backPressuredMillis));
  return {
    totals: now,
    place: node.places[now.subtask],
    taken: 1000 * perMilli((it) => it.recordsIn),
    passed: 1000 * perMilli((it) => it.recordsOut),
    late: 1000 * perMilli((it) => it.lateRecords),
    unreadable: 1000 * perMilli((it) => it.unreadableRecords),
    busy,
    backPressure,
  };
}

/** @param {Operator[]} operators @param {(subtask: Subtask) => ?number | undefined} value */
export const total = (operators, value) => d3.sum(operators.flatMap((it) => it.subtasks), value);

/** @param {Operator} operator @param {(subtask: Subtask) => number} value */
export const highest = (operator, value) => d3.max(operator.subtasks, value) ?? 0;

/** @param {Flow} flow @param {NodeFigures["role"]} role */
export const withRole = (flow, role) => flow.operators.filter((it) => it.node.role === role);

/** @param {Operator} operator */
export const isKeyed = (operator) => operator.node.inputs.some((it) => it.routing === "KEYED");

/** The input that holds an operator's watermark back. @param {Operator} operator */
export const slowestInput = (operator) => d3.least(operator.inputs.filter((it) => !it.idle), (it) => it.watermark);

/** Follows the lowest watermark back to its source. @param {Flow} flow @param {Input} input @returns {Operator} */
export function origin(flow, input) {
  const feeder = flow.operators[input.node];
  const next = slowestInput(feeder);
  return next ? origin(flow, next) : feeder;
}
