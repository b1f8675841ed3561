// The options of a native select, or of an ARIA combobox or listbox.
import { askTracer } from "./bridge.js";
import { announceChange, controlOf, isField } from "./fields.js";
import { nameOf } from "./names.js";
import { elementOf, refOf } from "./refs.js";
import { isDisabled, roleOf } from "./roles.js";
import { collapse, visibleText } from "./text.js";
import { allElements, attrOf, focusedElement } from "./tree.js";
import { isVisible } from "./visibility.js";

/** @param {Element} el */
export function choiceOf(el) {
  return controlOf(el, (other) => other.matches("select") || /^(combobox|listbox)$/.test(roleOf(other))) ?? el;
}

/**
 * The lists that a combobox says are its own.
 * @param {Element | null} el
 */
function listsOf(el) {
  if (!el) return [];
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  const ids = `${attrOf(el, "aria-controls") ?? ""} ${attrOf(el, "aria-owns") ?? ""}`.split(/\s+/);
  return ids.map((id) => root.getElementById(id)).filter((list) => list !== null);
}

/** @param {Element | undefined} root */
function shownOptions(root) {
  return allElements(root).filter(
    (el) => roleOf(el) === "option" && !(el instanceof HTMLOptionElement) && isVisible(el),
  );
}

/**
 * @param {Element} control
 * @param {boolean} opened Whether the step opened the control, so that a list that nothing names may be its own.
 */
function ariaOptions(control, opened) {
  const lists = [control, ...listsOf(control), ...(opened ? listsOf(focusedElement()) : [])];
  const own = [...new Set(lists.flatMap(shownOptions))];
  if (own.length || !opened || listsOf(control).length) return own;
  return shownOptions(undefined).filter((option) => !shownBeforeOpening.has(option));
}

/** @type {WeakSet<Element>} */
let shownBeforeOpening = new WeakSet();

/** @param {{ref: number, opened: boolean}} request */
export function readChoices({ ref, opened }) {
  const target = elementOf(ref);
  if (!target) return null;
  const control = choiceOf(target);
  if (control instanceof HTMLSelectElement) {
    const options = [...control.options].map((option) => ({
      value: option.value,
      label: collapse(option.label),
      selected: option.selected,
      disabled: isDisabled(option),
    }));
    return { native: true, multiple: control.multiple, options };
  }
  if (!opened) shownBeforeOpening = new WeakSet(shownOptions(undefined));
  const options = ariaOptions(control, opened).map((option) => ({
    ref: refOf(option),
    value: attrOf(option, "data-value") ?? attrOf(option, "value") ?? "",
    label: nameOf(option),
    selected: attrOf(option, "aria-selected") === "true" || attrOf(option, "aria-checked") === "true",
    disabled: isDisabled(option),
  }));
  const focused = focusedElement();
  const writable = focused && isField(focused) && !(/** @type {HTMLInputElement} */ (focused).readOnly);
  return {
    options,
    listbox: roleOf(control) === "listbox",
    filter: opened && writable ? refOf(focused) : 0,
    shows: showing(control),
  };
}

/**
 * The texts by which a closed combobox shows its choice: its value, and the lines in and around it.
 * @param {Element} control
 */
function showing(control) {
  const open = new Set(ariaOptions(control, false).map(nameOf));
  if (!(control instanceof HTMLInputElement)) return linesOf(control).filter((line) => !open.has(line));
  const around = control.parentElement?.parentElement ?? control;
  const lines = linesOf(around).filter((line) => !open.has(line));
  return attrOf(control, "aria-expanded") === "true" && open.size ? lines : [control.value, ...lines];
}

/** @param {Element} el */
function linesOf(el) {
  const parts = [el, ...allElements(el).slice(0, 200)].map((part) => visibleText(part));
  // An option of two lines is shown as two.
  return [...new Set([...parts, ...parts.flatMap((text) => text.split("\n"))].map(collapse))].filter(Boolean);
}

/**
 * Selects exactly these options of a native select. Its pop-up list takes no input from outside.
 * @param {{ref: number, indexes: number[]}} request
 */
export function selectNative({ ref, indexes }) {
  const target = elementOf(ref);
  const select = target && choiceOf(target);
  if (!(select instanceof HTMLSelectElement)) return false;
  askTracer({ acting: "aside" });
  select.focus({ preventScroll: true });
  if (!select.multiple) select.selectedIndex = indexes[0];
  else for (const option of select.options) option.selected = indexes.includes(option.index);
  announceChange(select);
  return true;
}
