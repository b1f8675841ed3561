// Reads and sets fields: text inputs, rich-text editors, toggles and native selects.
import { askTracer } from "./bridge.js";
import { elementOf } from "./refs.js";
import { checkedOf, isEditingHost, roleOf } from "./roles.js";
import { visibleText } from "./text.js";
import { allElements, closestAcross, containsAcross, parentOf, queryAll } from "./tree.js";
import { isLaidOut, isRendered } from "./visibility.js";

const NOT_TYPED_INTO = /^(button|submit|reset|image|checkbox|radio|file|hidden)$/;
/** These have no caret, and what their keys mean depends on the locale. */
const PICKED = /^(date|time|datetime-local|month|week|range|color)$/;
export const HIDDEN_VALUE = "***";

/** @param {Element} el */
export function isField(el) {
  if (el instanceof HTMLInputElement) return !NOT_TYPED_INTO.test(el.type);
  return el instanceof HTMLTextAreaElement || isEditingHost(el);
}

/**
 * The control that el stands for: itself, its label's, or the only one inside it.
 * @param {Element} el
 * @param {(el: Element) => boolean} test
 */
export function controlOf(el, test) {
  if (test(el)) return el;
  const label = closestAcross(el, (up) => up instanceof HTMLLabelElement);
  const labelled = label instanceof HTMLLabelElement ? label.control : null;
  if (labelled && test(labelled)) return labelled;
  const inside = allElements(el).filter(test);
  const drawn = inside.length > 1 ? inside.filter(isRendered) : inside;
  const shown = drawn.length > 1 ? drawn.filter(isLaidOut) : drawn;
  return shown.length === 1 ? shown[0] : null;
}

/** @param {Element} el */
export function fieldOf(el) {
  if (el instanceof HTMLElement && el.isContentEditable) return closestAcross(el, isEditingHost) ?? el;
  return controlOf(el, isField) ?? codeBoxesIn(el)[0] ?? null;
}

/** @param {Element} el */
export function toggleOf(el) {
  return controlOf(el, (other) => checkedOf(other) !== null);
}

/** @param {Element | null} el */
function isCodeBox(el) {
  return el instanceof HTMLInputElement && isField(el) && el.maxLength === 1;
}

/** @param {Element} holder */
function codeBoxesIn(holder) {
  const inputs = queryAll("input", holder).filter(isField);
  return inputs.length > 1 && inputs.every(isCodeBox) ? inputs : [];
}

/**
 * The boxes of a code that takes one character a box, from el on; empty for any other field.
 * @param {Element} el
 */
export function codeBoxesFrom(el) {
  let holder = isCodeBox(el) ? parentOf(el) : null;
  for (let level = 0; holder && level < 3; level++, holder = parentOf(holder)) {
    const boxes = codeBoxesIn(holder);
    if (boxes.length) return boxes.slice(boxes.indexOf(el));
  }
  return [];
}

/**
 * @param {Element} field
 * @returns {"line" | "lines" | "rich" | "picked" | "boxes"}
 */
export function fieldKind(field) {
  if (!(field instanceof HTMLInputElement)) return field instanceof HTMLTextAreaElement ? "lines" : "rich";
  if (PICKED.test(field.type)) return "picked";
  return codeBoxesFrom(field).length ? "boxes" : "line";
}

/**
 * What a field or choice holds, a password too; null for any other element.
 * @param {Element} el
 * @returns {string | null}
 */
export function heldValue(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.value).join(", ");
  const boxes = codeBoxesFrom(el);
  if (boxes.length) return boxes.map((box) => /** @type {HTMLInputElement} */ (box).value).join("");
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (isEditingHost(el) || /^(combobox|textbox)$/.test(roleOf(el))) return visibleText(el);
  return el.getAttribute("aria-valuenow");
}

/**
 * Selects all of a field's content, so that input replaces it.
 * @param {Element} field
 */
export function selectContent(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
}

/** @param {Element} el */
export function announceChange(el) {
  askTracer({ acting: "direct" });
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Sets a date, time, range or colour.
 * @param {{ref: number, value: string}} request
 */
export function setPicked({ ref, value }) {
  const el = elementOf(ref);
  if (!(el instanceof HTMLInputElement)) return false;
  el.value = value;
  announceChange(el);
  return true;
}

/**
 * Puts a native toggle back without the page hearing of it, so that its input can be repeated.
 * @param {{ref: number, checked: boolean}} request
 */
export function resetToggle({ ref, checked }) {
  const el = elementOf(ref);
  const toggle = el && toggleOf(el);
  if (toggle instanceof HTMLInputElement) toggle.checked = checked;
}

/**
 * Whether keys that land on `at` still go into the field.
 * @param {Element} field
 * @param {Element} at
 */
export function takesKeysFor(field, at) {
  return containsAcross(field, at) || codeBoxesFrom(field).includes(at);
}
