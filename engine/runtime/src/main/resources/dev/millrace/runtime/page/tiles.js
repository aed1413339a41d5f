/** The job's totals, each with a chart of the last minutes. */

import { byId } from "./elements.js";
import { bytes, count, rate } from "./format.js";
import { total, withRole } from "./rates.js";

/** @import {Flow} from "./rates.js" */

const KEPT = 120;

/** @type {{title: string, format: (value: number) => string, of: (flow: Flow) => number, loss?: boolean}[]} */
const TILES = [
  { title: "Read", format: rate, of: (flow) => total(withRole(flow, "SOURCE"), (it) => it.taken) },
  { title: "Written", format: rate, of: (flow) => total(flow.operators.filter((it) => isLast(flow, it.node.index)), (it) => it.taken) },
  { title: "Backlog", format: count, of: backlog },
  { title: "State", format: bytes, of: (flow) => total(flow.operators, (it) => it.totals.stateBytes) },
  { title: "Late rows", format: count, loss: true, of: (flow) => total(flow.operators, (it) => it.totals.lateRecords) },
  { title: "Unreadable rows", format: count, loss: true, of: (flow) => total(flow.operators, (it) => it.totals.unreadableRecords) },
];

/** @type {number[][]} */
const history = TILES.map(() => []);

/** @param {Flow} flow @param {number} node */
const isLast = (flow, node) => !flow.figures.nodes.some((it) => it.inputs.some((input) => input.node === node));

/** Not a number if no source can tell. @param {Flow} flow */
function backlog(flow) {
  const known = flow.operators.flatMap((it) => it.subtasks).flatMap((it) => it.totals.backlog?.records ?? []);
  return known.length > 0 ? d3.sum(known) : NaN;
}

/** @param {Flow} flow */
export function drawTiles(flow) {
  const tiles = d3.select(byId("tiles")).selectAll("div").data(TILES).join((enter) => {
    const tile = enter.append("div");
    tile.append("span").attr("class", "quiet").text((it) => it.title);
    tile.append("strong");
    const chart = tile.append("svg").attr("viewBox", "0 0 100 30").attr("preserveAspectRatio", "none").attr("aria-hidden", true);
    chart.append("path").attr("class", "area");
    chart.append("path").attr("class", "line");
    return tile;
  });
  tiles.each(function ({ format, of, loss }, at) {
    const value = of(flow);
    const values = (history[at] = flow.seconds > 0 ? [...history[at], value || 0].slice(-KEPT) : history[at]);
    const x = d3.scaleLinear([0, Math.max(1, values.length - 1)], [0, 100]);
    const y = d3.scaleLinear([0, d3.max(values) || 1], [29, 3]);
    const points = values.map((it, index) => /** @type {[number, number]} */ ([x(index), y(it)]));
    const tile = d3.select(this).attr("class", `card tile ${loss && value > 0 ? "warning" : ""}`);
    tile.select("strong").text(Number.isNaN(value) ? "unknown" : format(value));
    tile.select(".area").attr("d", d3.area().y0(30).y1((it) => it[1])(points));
    tile.select(".line").attr("d", d3.line()(points));
  });
}
