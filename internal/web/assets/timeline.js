/** @import {Step, View} from "./types.js" */
import { duration, el } from "./dom.js";
import { ending, isNotable } from "./states.js";
import { SUMMARY } from "./types.js";

/**
 * The list of steps, which is one stop for the Tab key however long it is.
 * @param {View} view
 * @param {(index: number) => void} show
 */
export function timeline(view, show) {
  const longest = view.steps.reduce((most, step) => Math.max(most, step.duration_ms), 1);
  const first = el(
    "li",
    { role: "option", id: "at-summary" },
    el("i", { "aria-hidden": "true" }, "≡"),
    el("b", { class: "whole" }, "Summary"),
  );
  const rows = [first, ...view.steps.map((step) => stepRow(step, longest))];
  const list = el("ol", { role: "listbox", "aria-label": "Steps", tabindex: "0" });
  const filter = el("input", { type: "search", placeholder: "Filter steps", "aria-label": "Filter steps" });
  let current = SUMMARY;

  /** @param {number} index */
  function select(index) {
    rows[current + 1].setAttribute("aria-selected", "false");
    current = index;
    rows[index + 1].setAttribute("aria-selected", "true");
    list.setAttribute("aria-activedescendant", rows[index + 1].id);
    rows[index + 1].scrollIntoView({ block: "nearest" });
    show(index);
  }

  /** @param {number} by How many of the rows that the filter has left. */
  function move(by) {
    let to = current;
    const direction = Math.sign(by);
    for (let at = to + direction, left = Math.abs(by); rows[at + 1] && left > 0; at += direction) {
      if (!rows[at + 1].hidden) [to, left] = [at, left - 1];
    }
    if (to !== current) select(to);
  }

  function nextNotable() {
    const notable = view.steps.filter((step) => isNotable(step) && !rows[step.step_index + 1].hidden);
    const next = notable.find((step) => step.step_index > current) ?? notable[0];
    if (next) select(next.step_index);
  }

  rows.forEach((row, at) => {
    row.addEventListener("click", () => select(at - 1));
    list.append(row);
  });
  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const row of rows.slice(1)) row.hidden = !row.getAttribute("aria-label")?.toLowerCase().includes(wanted);
  });
  listen(list, {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    PageDown: () => move(10),
    PageUp: () => move(-10),
  });
  listen(list, { Home: () => move(-rows.length), End: () => move(rows.length) });
  listen(filter, { ArrowDown: () => list.focus(), Enter: () => list.focus() });
  listen(document.body, { j: () => move(1), k: () => move(-1), n: nextNotable, "/": () => filter.focus() });
  const keys = el(
    "p",
    { class: "keys" },
    key("↑"),
    key("↓"),
    " steps ",
    key("n"),
    " next problem ",
    key("/"),
    " filter",
  );
  return { node: el("nav", { "aria-label": "Timeline" }, filter, list, keys), list, select };
}

/** @param {string} name */
function key(name) {
  return el("kbd", {}, name);
}

/**
 * Takes keys that come with no modifier, and not from a field inside the node.
 * @param {HTMLElement} node
 * @param {Record<string, () => void>} actions
 */
function listen(node, actions) {
  node.addEventListener("keydown", (event) => {
    const typing = event.target !== node && event.target instanceof HTMLInputElement && event.target.type !== "radio";
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/**
 * @param {Step} step
 * @param {number} longest
 */
function stepRow(step, longest) {
  const { tone, sign, word } = ending(step);
  const number = step.step_index + 1;
  const name = step.action.params.step;
  const bar = el("span", { class: "bar" });
  bar.style.width = `${Math.max(3, (100 * step.duration_ms) / longest)}%`;
  return el(
    "li",
    { role: "option", id: `at-${number}`, class: tone, "aria-label": `${number}. ${name}: ${step.intent}. ${word}` },
    el("i", { title: word }, sign),
    el("b", {}, el("small", {}, String(number)), name),
    el("span", { class: "time" }, step.duration_ms ? duration(step.duration_ms) : "<1 ms"),
    el("span", { class: "intent" }, step.intent),
    bar,
  );
}
