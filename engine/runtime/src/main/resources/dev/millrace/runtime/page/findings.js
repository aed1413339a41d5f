/** Says in words what limits the job. */

import { END_OF_TIME, brief, count, duration, eventTime, percent, rate } from "./format.js";
import { highest, isKeyed, origin, slowestInput, total, withRole } from "./rates.js";

/** @import {Flow, Operator, Subtask} from "./rates.js" */
/** @import {PageContent, Tone} from "./types.js" */

/** @typedef {{tone: Tone, title: string, text: string, node?: number}} Finding */

export const SATURATED = 0.85;
const LEAST_SECONDS = 2;
const STALL_MILLIS = 10_000;
const SLOW_CHECKPOINT_MILLIS = 5000;
/** A subtask is hot when it takes this many times what the others do on average. */
const HOT = 3;
const FEWEST_RECORDS = 200;

/** @param {Operator} operator */
const named = (operator) => `“${brief(operator.node.name)}”`;

/**
 * The gravest comes first.
 *
 * @param {PageContent} content
 * @param {?Flow} flow
 * @param {string} podPrefix
 * @returns {Finding[]}
 */
export function findings(content, flow, podPrefix) {
  /** @type {Finding[]} */
  const found = content.problem ? [{ tone: "bad", title: "The job has a problem", text: content.problem }] : [];
  if (!flow) {
    return found.length > 0 ? found : [atRest(content.state)];
  }
  found.push(...silentWorkers(flow));
  if (flow.seconds < LEAST_SECONDS) {
    return [...found, { tone: "", title: "Measuring", text: "Rates take a few seconds to show." }];
  }
  const limit = bottleneck(flow, podPrefix);
  const uneven = flow.operators.flatMap((it) => hotKey(flow, it, podPrefix) ?? []);
  found.push(...(limit ? [limit] : []), ...stalls(flow));
  found.push(...uneven.filter((it) => it.title !== limit?.title).slice(0, 1), ...losses(flow), ...slowCheckpoint(flow));
  return found.length > 0 ? found : [healthy(flow)];
}

/** @param {string} state @returns {Finding} */
function atRest(state) {
  if (state === "FINISHED") {
    return { tone: "good", title: "The job has finished", text: "All of its output is published." };
  }
  return state === "STANDBY"
    ? { tone: "", title: "This pod does not run the job", text: "The job is suspended, or runs in the pods of another revision." }
    : { tone: "", title: "The job is starting", text: "No records flow yet." };
}

/** @param {Flow} flow @returns {Finding[]} */
function silentWorkers(flow) {
  const silent = flow.figures.nodes.flatMap((node) =>
    node.places.filter((_, index) => !node.subtasks.some((it) => it.subtask === index)),
  );
  const workers = [...new Set(silent.map((place) => place.worker))].join(", ");
  const text = `The figures of worker ${workers} are left out. It may be short of CPU or memory.`;
  return workers ? [{ tone: "warning", title: "A worker did not answer", text }] : [];
}

/** The costliest operator of the busiest thread. @param {Flow} flow */
function busiest(flow) {
  const all = flow.operators.flatMap((operator) => operator.subtasks.map((subtask) => ({ operator, subtask })));
  // A thread whose input has ended is neither idle nor busy, so only time in operators counts.
  const threads = d3.groups(all, (it) => `${it.operator.node.chain}/${it.subtask.totals.subtask}`);
  const loads = threads.map(([, steps]) => ({ steps, load: Math.min(1, d3.sum(steps, (it) => it.subtask.busy)) }));
  const thread = d3.greatest(loads, (it) => it.load);
  const step = thread && d3.greatest(thread.steps, (it) => it.subtask.busy);
  return thread && step && { ...step, load: thread.load };
}

/** @param {Flow} flow @param {string} podPrefix @returns {Finding | undefined} */
function bottleneck(flow, podPrefix) {
  const top = busiest(flow);
  if (!top || top.load < SATURATED) return undefined;
  const { operator, subtask } = top;
  const node = operator.node.index;
  const waiting = Math.max(...flow.operators.map((it) => highest(it, (one) => one.backPressure)));
  const effect = waiting > 0.1 ? ` Earlier tasks are back-pressured for up to ${percent(waiting)} of their time.` : "";
  const head = flow.operators[operator.node.chain];
  const hot = hotKey(flow, head, podPrefix);
  if (hot && hottest(flow, head)?.totals.subtask === subtask.totals.subtask) {
    return { ...hot, tone: "bad", text: `${hot.text} That subtask is the bottleneck: it is ${percent(top.load)} busy.${effect}` };
  }
  const cost = `It takes ${percent(subtask.busy)} of its thread's time, at ${rate(total([operator], (it) => it.taken))}.${effect}`;
  const [title, advice] = {
    SINK: [`The sink ${named(operator)} is the bottleneck`, "Look at the system that it writes to. More parallelism helps only if that system can take more."],
    SOURCE: [`Reading ${named(operator)} is the bottleneck`, "Raise the parallelism, as far as the source has partitions or files."],
    OPERATOR: [`${named(operator)} is the bottleneck`, "Raise the parallelism, or make this step cheaper."],
  }[operator.node.role];
  return { tone: "bad", title, text: `${cost} ${advice}`, node };
}

/** @param {Flow} flow @param {Operator} operator @returns {Subtask | undefined} */
function hottest(flow, operator) {
  const top = d3.greatest(operator.subtasks, (it) => it.taken);
  const others = d3.mean(operator.subtasks.filter((it) => it !== top), (it) => it.taken);
  const hot = top && others !== undefined && top.taken > HOT * others && top.taken * flow.seconds >= FEWEST_RECORDS;
  return hot && isKeyed(operator) ? top : undefined;
}

/** @param {Flow} flow @param {Operator} operator @param {string} podPrefix @returns {Finding | undefined} */
function hotKey(flow, operator, podPrefix) {
  const top = hottest(flow, operator);
  if (!top) return undefined;
  const { worker, firstKeyGroup, endKeyGroup } = top.place;
  const share = percent(top.taken / total([operator], (it) => it.taken));
  return {
    tone: "warning",
    node: operator.node.index,
    title: `A hot key in ${named(operator)}`,
    text:
      `Subtask ${top.totals.subtask}${podPrefix && `, in pod ${podPrefix}${worker},`} gets ${share} of the records,` +
      ` in key groups ${firstKeyGroup}–${endKeyGroup - 1}. More parallelism cannot split one key:` +
      " look for a NULL or a default value in the key, or key by more columns.",
  };
}

/** One finding for each source that holds a watermark still. @param {Flow} flow @returns {Finding[]} */
function stalls(flow) {
  /** @type {Map<Operator, Finding>} */
  const found = new Map();
  for (const operator of flow.operators.filter((it) => isKeyed(it) || it.inputs.length > 1)) {
    const input = slowestInput(operator);
    if (!input || input.stillMillis < STALL_MILLIS || input.watermark > END_OF_TIME) continue;
    const source = origin(flow, input);
    if (!source.timed || found.has(source) || total(withRole(flow, "SOURCE"), (it) => it.taken) === 0) continue;
    const where = input.watermark === -Infinity ? "has had no watermark" : `has stood at ${eventTime(input.watermark)}`;
    found.set(source, {
      tone: "warning",
      node: source.node.index,
      title: `${named(source)} holds the watermark back`,
      text: `${named(operator)} ${where} for at least ${duration(input.stillMillis)}, so its windows and timers wait. ${stallCause(source)}`,
    });
  }
  return [...found.values()];
}

/** @param {Operator} source */
function stallCause(source) {
  const mend = "If it may stay quiet, give the source an idle time-out ('scan.watermark.idle-timeout').";
  const last = d3.least(source.subtasks, (it) => it.totals.watermark ?? -Infinity);
  if (highest(source, (it) => it.backPressure) > 0.5) return "The source is back-pressured, so mend the bottleneck first.";
  if (total([source], (it) => it.taken) === 0) return `The source reads no records. ${mend}`;
  if (last?.taken === 0) return `Subtask ${last.totals.subtask} of the source reads no records. ${mend}`;
  return source.node.bounded
    ? "Records arrive, but a file or split that is still unread may hold older ones, or their timestamps do not rise."
    : `Records arrive, but their timestamps do not rise, or one partition is quiet. ${mend}`;
}

/** @param {Flow} flow @returns {Finding[]} */
function losses(flow) {
  /** @param {(subtask: Subtask) => number} value @param {string} title @param {string} advice @returns {Finding[]} */
  const worst = (value, title, advice) => {
    const operator = d3.greatest(flow.operators, (it) => total([it], value));
    const lost = operator ? total([operator], value) : 0;
    return operator && lost > 0
      ? [{ tone: "warning", node: operator.node.index, title: `${named(operator)} ${title}`, text: `${count(lost)} a second. ${advice}` }]
      : [];
  };
  return [
    ...worst((it) => it.late, "drops late rows", "They arrive behind the watermark. Allow a longer delay where the watermark is defined."),
    ...worst((it) => it.unreadable, "passes over unreadable rows", "Compare the data with the table's format and column types."),
  ];
}

/** A sink that publishes at checkpoints is slow there, and not in its task. @param {Flow} flow @returns {Finding[]} */
function slowCheckpoint(flow) {
  const millis = flow.figures.snapshots.recent[0]?.millis ?? 0;
  const text =
    `The last took ${duration(millis)}. That covers passing through the tasks, writing state and publishing output,` +
    " so unless a task is busy, look at the storage and at the systems that the sinks write to.";
  return millis >= SLOW_CHECKPOINT_MILLIS ? [{ tone: "warning", title: "Checkpoints are slow", text }] : [];
}

/** @param {Flow} flow @returns {Finding} */
function healthy(flow) {
  const top = busiest(flow);
  return top && total(withRole(flow, "SOURCE"), (it) => it.taken) > 0
    ? { tone: "good", title: "No bottleneck", text: `The busiest task works for ${percent(top.load)} of its time, most of it in ${named(top.operator)}.` }
    : { tone: "", title: "No records arrive", text: "The sources have read nothing in the last seconds." };
}
