/** Draws the job's tasks from left to right, each with its operators. */

import { byId, element, meter, show } from "./elements.js";
import { SATURATED } from "./findings.js";
import { percent, rate } from "./format.js";
import { highest, total } from "./rates.js";

/** @import {Finding} from "./findings.js" */
/** @import {Flow, Operator} from "./rates.js" */

/** @typedef {{chain: number, operators: Operator[], depth: number, height: number, left: number, top: number}} Task */

const WIDTH = 250;
const GAP = 84;
const MARGIN = 16;
const HEAD = 28;
const ROW = 44;

/** Puts each task a column after its last feeder, and near the tasks that it is linked to. @param {Flow} flow */
function layOut(flow) {
  /** @type {Map<number, Task>} */
  const byChain = new Map();
  const taskOf = (/** @type {number} */ node) => /** @type {Task} */ (byChain.get(flow.operators[node].node.chain));
  for (const [chain, operators] of d3.group(flow.operators, (it) => it.node.chain)) {
    const depth = Math.max(0, ...operators[0].node.inputs.map((it) => taskOf(it.node).depth + 1));
    const height = HEAD + ROW * operators.length + 2;
    byChain.set(chain, { chain, operators, depth, height, left: 2 + depth * (WIDTH + GAP), top: 0 });
  }
  const tasks = [...byChain.values()];
  const edges = tasks.flatMap((to) => to.operators[0].node.inputs.map((input) => ({ from: taskOf(input.node), to, input })));

  // An edge that skips columns gets a lane in each, so that it passes no task.
  const points = tasks.map((task, at) => ({ box: { depth: task.depth, height: task.height, top: 0 }, fx: task.left, y: at * ROW }));
  const links = [];
  /** @type {{depth: number, top: number}[][]} */
  const lanes = [];
  for (const { from, to } of edges) {
    let source = tasks.indexOf(from);
    const lane = [];
    for (let depth = from.depth + 1; depth < to.depth; depth++) {
      const box = { depth, height: MARGIN, top: 0 };
      const target = points.push({ box, fx: depth * (WIDTH + GAP), y: points[source].y }) - 1;
      links.push({ source, target });
      lane.push(box);
      source = target;
    }
    links.push({ source, target: tasks.indexOf(to) });
    lanes.push(lane);
  }
  d3.forceSimulation(points).force("link", d3.forceLink(links).distance(WIDTH + GAP)).force("apart", d3.forceManyBody()).stop().tick(100);

  const columns = d3.groups(points, (it) => it.box.depth).map(([, column]) => d3.sort(column, (it) => it.y));
  const heights = columns.map((column) => d3.sum(column, (it) => it.box.height + MARGIN) - MARGIN);
  const height = Math.max(...heights) + 4;
  columns.forEach((column, at) => {
    let top = (height - heights[at]) / 2;
    for (const { box } of column) {
      box.top = top;
      top += box.height + MARGIN;
    }
  });
  tasks.forEach((task, at) => (task.top = points[at].box.top));
  return { tasks, height, width: columns.length * (WIDTH + GAP) - GAP + 4, edges: edges.map((edge, at) => ({ ...edge, lane: lanes[at] })) };
}

/**
 * @param {Flow} flow
 * @param {Finding[]} found
 * @param {number} chosen
 * @param {(node: number) => void} choose
 */
export function drawGraph(flow, found, chosen, choose) {
  const { tasks, edges, width, height } = layOut(flow);
  const graph = d3.select(byId("graph")).style("width", `${width}px`).style("height", `${height}px`);

  const curves = edges.map(({ from, to, input, lane }) => {
    const feeder = flow.operators[input.node];
    /** @type {[number, number][]} */
    const way = [[from.left + WIDTH, from.top + HEAD + ROW * (from.operators.indexOf(feeder) + 0.5)]];
    for (const { depth, top } of lane) {
      way.push([depth * (WIDTH + GAP), top + MARGIN / 2], [depth * (WIDTH + GAP) + WIDTH, top + MARGIN / 2]);
    }
    way.push([to.left, to.top + HEAD + ROW / 2]);
    return { way, label: input.routing.toLowerCase(), blocked: highest(feeder, (it) => it.backPressure) > 0.3 };
  });
  const svg = graph.select("svg");
  svg.selectAll("path").data(curves).join("path")
    .attr("class", (it) => (it.blocked ? "warning" : ""))
    .attr("d", (it) => d3.line().curve(d3.curveBumpX)(it.way));
  svg.selectAll("text").data(curves).join("text")
    .attr("x", (it) => it.way[0][0] + GAP / 2)
    .attr("y", (it) => (it.way[0][1] + it.way[1][1]) / 2 - 6)
    .text((it) => it.label);

  const boxes = graph.selectAll(".task").data(tasks)
    .join((enter) => enter.append("div").call((box) => box.append("div").style("height", `${HEAD}px`)))
    .attr("class", (task) => `task ${found.find((it) => task.operators.some((one) => one.node.index === it.node))?.tone ?? ""}`)
    .style("left", (task) => `${task.left}px`)
    .style("top", (task) => `${task.top}px`)
    .style("width", `${WIDTH}px`);
  boxes.select("div").each(function ({ operators: [head] }) {
    const pressure = highest(head, (it) => it.backPressure);
    const label = element("span", "quiet", `${percent(pressure)} back-pressured`);
    show(/** @type {Element} */ (this), element("span", "", `× ${head.node.places.length}`), label);
  });
  boxes.selectAll("button").data((task) => task.operators).join("button")
    .style("height", `${ROW}px`)
    .attr("title", (it) => it.node.name)
    .attr("aria-pressed", (it) => it.node.index === chosen)
    .on("click", (_, it) => choose(it.node.index))
    .each(function (operator) {
      const busy = highest(operator, (it) => it.busy);
      show(
        /** @type {Element} */ (this),
        element("b", "", operator.node.name),
        element("span", "quiet", rate(total([operator], (it) => it.taken))),
        meter(busy, `${percent(busy)} busy`, busy >= SATURATED ? "bad" : ""),
      );
    });
}
