/** What /job.json holds. These follow the Java records of the same names. */

/**
 * @typedef {object} SubtaskFigures
 * @property {number} subtask
 * @property {number} recordsIn
 * @property {number} recordsOut
 * @property {number} busyMillis
 * @property {number} idleMillis
 * @property {number} backPressuredMillis
 * @property {number} lateRecords
 * @property {number} unreadableRecords
 * @property {number} stateBytes
 * @property {?number} watermark
 * @property {{watermark: ?number, idle: boolean}[]} inputs
 * @property {?{records: ?number, splits: number}} backlog
 */

/** @typedef {{worker: number, firstKeyGroup: number, endKeyGroup: number}} Place */

/**
 * @typedef {object} NodeFigures
 * @property {number} index
 * @property {string} name
 * @property {"SOURCE" | "OPERATOR" | "SINK"} role
 * @property {number} chain
 * @property {boolean} bounded
 * @property {{node: number, routing: string}[]} inputs
 * @property {Place[]} places
 * @property {SubtaskFigures[]} subtasks
 */

/** @typedef {{snapshot: {id: number, savepoint: boolean, time: number}, millis: number, bytes: number}} Completed */

/**
 * @typedef {object} JobFigures
 * @property {number} time
 * @property {number} claim
 * @property {number} runningSince
 * @property {number} parallelism
 * @property {number} maxParallelism
 * @property {NodeFigures[]} nodes
 * @property {{completed: number, recent: Completed[]}} snapshots
 */

/**
 * @typedef {object} Handover
 * @property {string} reason
 * @property {string} revision
 * @property {number} parallelism
 * @property {?number} pausedAt
 * @property {?number} resumedAt
 * @property {number} claims
 */

/**
 * @typedef {object} PageContent
 * @property {string} state
 * @property {?string} problem
 * @property {?JobFigures} figures
 * @property {number[]} timedSources
 * @property {Handover[]} handovers
 * @property {{time: number, message: string, count: number}[]} errors
 */

/** @typedef {{subject: {name: string, podPrefix: string}, content: PageContent}} Answer */

/** @typedef {"good" | "warning" | "bad" | ""} Tone */

export {};
