/** Asks for the job once a second while the page is in view, and shows it. */

import { byId, element, show } from "./elements.js";
import { findings } from "./findings.js";
import { duration } from "./format.js";
import { drawGraph } from "./graph.js";
import { Rates } from "./rates.js";
import { showCheckpoints, showHistory, showKeyGroups, showSources, showSubtasks, showWatermarks } from "./tables.js";
import { drawTiles } from "./tiles.js";

/** @import {Flow} from "./rates.js" */
/** @import {Answer, Tone} from "./types.js" */

const POLL_MILLIS = 1000;
const PATIENCE_MILLIS = 15_000;

/** @type {Record<string, Tone>} */
const TONES = { RUNNING: "good", FINISHED: "good", RECOVERING: "warning", REFUSED: "bad", FAILED: "bad" };

const rates = new Rates();

/** Never stored, since the next thing on this port of localhost could read it. */
let token = "";

/** The operator that the viewer chose. @type {number | undefined} */
let chosen;

/** @param {Tone} tone @param {string} text */
function showState(tone, text) {
  byId("state").className = `badge ${tone}`;
  byId("state").textContent = text;
}

/** @param {Answer} answer @param {?Flow} flow */
function render(answer, flow) {
  const { subject, content } = answer;
  document.title = `${subject.name} · Millrace`;
  byId("name").textContent = subject.name;
  showState(TONES[content.state] ?? "", content.state[0] + content.state.slice(1).toLowerCase());
  const found = findings(content, flow, subject.podPrefix);
  show(byId("findings"), ...found.map((it) => element("div", `card finding ${it.tone}`, element("h2", "", it.title), element("p", "", it.text))));
  showHistory(content);
  byId("running").hidden = !flow;
  byId("summary").textContent = "";
  if (!flow) return;

  const { parallelism, maxParallelism, time, runningSince } = flow.figures;
  byId("summary").textContent = `Parallelism ${parallelism} · ${maxParallelism} key groups · running for ${duration(time - runningSince)}`;
  const operator = flow.operators[chosen ?? found.find((it) => it.node !== undefined)?.node ?? 0] ?? flow.operators[0];
  drawGraph(flow, found, operator.node.index, (node) => {
    chosen = node;
    render(answer, flow);
  });
  showSubtasks(operator, subject.podPrefix);
  showWatermarks(flow);
  showKeyGroups(flow, subject.podPrefix);
  showSources(flow);
  showCheckpoints(flow);
}

/** @returns {Promise<Answer | "locked" | "unreachable">} */
async function ask() {
  try {
    const response = await fetch("job.json", {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.timeout(PATIENCE_MILLIS),
    });
    return response.status === 401 ? "locked" : await response.json();
  } catch {
    return "unreachable";
  }
}

function askForToken() {
  showState("", "Locked");
  byId("job").hidden = true;
  byId("login").hidden = false;
  byId("refusal").textContent = token ? "That is not this job's token." : "";
  byId("token").focus();
}

async function poll() {
  const answer = document.hidden ? undefined : await ask();
  if (answer === "locked") {
    askForToken();
    return;
  }
  setTimeout(poll, POLL_MILLIS);
  if (answer === "unreachable") {
    showState("bad", "Out of reach: the job has ended or moved");
    byId("job").className = "stale";
  } else if (answer) {
    Object.assign(byId("job"), { className: "", hidden: false });
    const { figures, timedSources } = answer.content;
    const flow = figures && rates.add(figures, timedSources);
    if (flow) drawTiles(flow);
    render(answer, flow);
  }
}

byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = /** @type {HTMLInputElement} */ (byId("token"));
  // A header cannot hold the other characters that a paste may bring along.
  token = field.value.replace(/[^!-~]/g, "");
  field.value = "";
  byId("login").hidden = true;
  poll();
});

poll();
