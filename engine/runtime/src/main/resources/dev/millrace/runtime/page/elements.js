/** Builds the page's parts. Text only ever becomes text nodes. */

/** @import {Tone} from "./types.js" */

/** @typedef {string | Node} Content */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} classes @param {Content[]} children */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

/** @param {Tone} tone @param {string} text */
export const badge = (tone, text) => element("span", `badge ${tone}`, text);

/** A bar with its label. @param {number} share @param {string} label @param {Tone} tone */
export function meter(share, label, tone = "") {
  const fill = element("i", "");
  fill.style.width = `${100 * (share || 0)}%`;
  return element("span", `meter ${tone}`, element("i", "", fill), label);
}

/** Leaves a part alone if it would not change, so that selected text stays selected. @param {Element} parent @param {Element[]} children */
export function show(parent, ...children) {
  if (children.length !== parent.children.length || children.some((it, at) => !it.isEqualNode(parent.children[at]))) {
    parent.replaceChildren(...children);
  }
}

/** @param {string} id @param {string[]} titles @param {Content[][]} rows @param {string} ifEmpty */
export function table(id, titles, rows, ifEmpty) {
  /** @param {string} tag @param {Content[]} cells */
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const head = element("thead", "", row("th", titles));
  const body = element("tbody", "", ...rows.map((cells) => row("td", cells)));
  show(byId(id), rows.length > 0 ? element("table", "", head, body) : element("span", "quiet", ifEmpty));
}
