// The options of a native select, or of an ARIA combobox or listbox.
import { askTracer } from "./bridge.js";
import { backingOf, facadeOf } from "./facade.js";
import { announceChange, controlOf, isField } from "./fields.js";
import { nameOf } from "./names.js";
import { elementOf, refOf } from "./refs.js";
import { isDisabled, roleOf } from "./roles.js";
import { areaFacts, scrollsRows } from "./scroll.js";
import { collapse, visibleText } from "./text.js";
import { describes, hasOwnText, tokensOf } from "./tokens.js";
import { allElements, attrOf, closestAcross, containsAcross, focusedElement, parentOf, queryAll } from "./tree.js";
import { isLaidOut, isVisible, topModal } from "./visibility.js";

/** @type {WeakSet<Element>} The options and fields that were in sight before the step opened anything. */
let shownBeforeOpening = new WeakSet();

/** @param {Element} el */
function isCombobox(el) {
  return el.matches("select") || roleOf(el) === "combobox";
}

/**
 * The one control that el is a part of, where el is a select, a combobox or a listbox.
 * @param {Element} el
 */
export function wholeChoice(el) {
  if (el.matches("select")) return el;
  if (isCombobox(el)) return backingOf(el) ?? el;
  if (roleOf(el) !== "listbox") return null;
  const owner = queryAll("[aria-controls],[aria-owns]").find(
    (box) => isCombobox(box) && listsOf(box).some((list) => list === el),
  );
  return owner ? (backingOf(owner) ?? owner) : el;
}

/**
 * The combobox beside el, where el is its placeholder.
 * @param {Element} el
 */
function describedBy(el) {
  const beside = attrOf(el, "id") ? queryAll("[role=combobox]", parentOf(el) ?? el) : [];
  return beside.find((box) => describes(el, box));
}

/** @param {Element} el */
export function choiceOf(el) {
  const isListbox = (/** @type {Element} */ other) => roleOf(other) === "listbox";
  const control = isListbox(el) ? el : (controlOf(el, isCombobox) ?? controlOf(el, isListbox) ?? describedBy(el) ?? el);
  return control.matches("select") ? control : (backingOf(control) ?? control);
}

/**
 * What to click to open a control. Of one with a token for each choice, that is its field, since a token may be removed by a click.
 * @param {Element} choice
 */
export function openerOf(choice) {
  const { widget, control } = facadeOf(choice) ?? { widget: choice, control: choice };
  if (control.matches("select")) return control;
  const field = [control, ...allElements(control)].find((el) => isField(el) && isVisible(el));
  // A control that is kept only for the focus is drawn by what is around it.
  const unseen = !isLaidOut(control) || (isField(control) && !isVisible(control));
  return field ?? (unseen ? (closestAcross(widget, isVisible) ?? widget) : control);
}

/**
 * The lists that a combobox says are its own.
 * @param {Element | null} el
 */
function listsOf(el) {
  if (!el) return [];
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  const ids = `${attrOf(el, "aria-controls") ?? ""} ${attrOf(el, "aria-owns") ?? ""}`.split(/\s+/);
  return ids.map((id) => root.getElementById(id) ?? document.getElementById(id)).filter((list) => list !== null);
}

/**
 * A control's options, in sight or not.
 * @param {Element} control
 * @param {boolean} opened Whether the step opened the control, so that a list that nothing names may be its own.
 */
function ariaOptions(control, opened) {
  const all = allElements().filter(
    (el) => /^(option|treeitem)$/.test(roleOf(el)) && !(el instanceof HTMLOptionElement),
  );
  const lists = [control, ...listsOf(control), ...listsOf(filterOf(control, opened))];
  const own = all.filter((option) => lists.some((list) => containsAcross(list, option)));
  if (own.length || !opened || listsOf(control).length) return own;
  return all.filter((option) => !shownBeforeOpening.has(option) && isVisible(option));
}

/**
 * The pop-up of an open control: the list that it names or, where that is only for screen readers, what is around it.
 * @param {Element} control
 */
function popupOf(control) {
  const [list] = attrOf(control, "aria-expanded") === "true" ? listsOf(control) : [];
  const popup = list && closestAcross(list, isVisible);
  return popup && !containsAcross(popup, control) ? popup : null;
}

/**
 * The options of a pop-up that gives them no role: each outermost part that has text of its own.
 * @param {Element} popup
 */
function drawnOptions(popup) {
  const isOutermost = (/** @type {Element} */ el) =>
    closestAcross(parentOf(el) ?? popup, (up) => up === popup || hasOwnText(up)) === popup;
  return allElements(popup)
    .filter((el) => hasOwnText(el) && isVisible(el) && isOutermost(el))
    .map((el) => {
      const row = closestAcross(el, (up) => up === popup || up.matches("[aria-selected],[aria-disabled]"));
      return { ...ariaOption(row && row !== popup ? row : el), ref: refOf(el), label: collapse(visibleText(el)) };
    });
}

/**
 * The field that narrows the options: one in the control, or one that came with its list.
 * @param {Element} control
 * @param {boolean} opened
 */
function filterOf(control, opened) {
  const writable = (/** @type {Element} */ el) => isField(el) && !el.matches("[readonly]") && !isDisabled(el);
  const own = [control, ...allElements(control)].find(writable);
  if (own || !opened) return own ?? null;
  const fresh = queryAll("input").filter((el) => writable(el) && isVisible(el) && !shownBeforeOpening.has(el));
  return fresh.find((el) => el === focusedElement()) ?? (fresh.length === 1 ? fresh[0] : null);
}

/** @param {HTMLSelectElement} select */
function nativeChoices(select) {
  const options = [...select.options].map((option) => ({
    value: option.value,
    label: collapse(option.label),
    selected: option.selected,
    disabled: isDisabled(option),
  }));
  return { native: true, multiple: select.multiple, options };
}

/** @param {Element} option */
function ariaOption(option) {
  return {
    ref: refOf(option),
    value: attrOf(option, "data-value") ?? attrOf(option, "value") ?? "",
    label: nameOf(option) || collapse(option.textContent ?? ""),
    selected: attrOf(option, "aria-selected") === "true" || attrOf(option, "aria-checked") === "true",
    disabled: isDisabled(option),
  };
}

/** @param {{ref: number, opened: boolean}} request */
export function readChoices({ ref, opened }) {
  const target = elementOf(ref);
  if (!target) return null;
  const choice = choiceOf(target);
  const backing = choice instanceof HTMLSelectElement ? nativeChoices(choice) : null;
  const facade = facadeOf(choice);
  if (backing && !facade) return backing;
  const control = facade?.control ?? choice;
  if (!opened) shownBeforeOpening = new WeakSet(queryAll("input,[role~=option],[role~=treeitem]").filter(isVisible));
  const all = ariaOptions(control, opened);
  const filter = filterOf(control, opened);
  const several = (/** @type {Element} */ up) => attrOf(up, "aria-multiselectable") === "true";
  const shown = all.filter(isVisible).map(ariaOption);
  const popup = popupOf(control);
  // An empty list may say so in words, which are not an option.
  const roleless = !!popup && !shown.length && (all.length > 0 || roleOf(listsOf(control)[0]) !== "listbox");
  const drawn = roleless ? drawnOptions(popup) : [];
  const focused = focusedElement();
  const [first] = [...shown, ...drawn].map((option) => elementOf(option.ref));
  const area = first && closestAcross(first, scrollsRows);
  return {
    backing,
    tokens: tokensOf(control),
    area: area && (area === control || !containsAcross(area, control)) ? areaFacts(area) : null,
    roleless,
    focusInList: !!popup && containsAcross(popup, focused),
    options: [...shown, ...drawn],
    marked: [...all.map(ariaOption), ...drawn].filter(({ selected }) => selected),
    multiple: backing?.multiple ?? [control, ...all.slice(0, 1)].some((el) => closestAcross(el, several)),
    listbox: roleOf(control) === "listbox",
    expanded: attrOf(control, "aria-expanded") === "true",
    inModal: topModal() !== null,
    control: refOf(control),
    opener: refOf(openerOf(choice)),
    filter: filter ? refOf(filter) : 0,
    typed: filter instanceof HTMLInputElement ? filter.value : "",
    ...showing(control, popup),
  };
}

/**
 * Where a control may show its choice: two levels up, and two more while they hold no other control or label.
 * @param {Element} control
 */
function surroundingsOf(control) {
  let around = parentOf(parentOf(control) ?? control) ?? control;
  for (let level = 0; level < 2; level++) {
    const wider = parentOf(around);
    if (!wider || wider.matches("body,html,form")) break;
    const controls = queryAll("input:not([type=hidden]),select,textarea,label,[role=combobox]", wider);
    if (controls.some((other) => !containsAcross(around, other))) break;
    around = wider;
  }
  return around;
}

/**
 * How a combobox shows its choice: by its own value or text, by lines around it, or in a hidden field.
 * @param {Element} control
 * @param {Element | null} popup
 */
function showing(control, popup) {
  const around = surroundingsOf(control);
  const input = control instanceof HTMLInputElement;
  const hidden = /** @type {HTMLInputElement[]} */ (queryAll("input[type=hidden]", around));
  return {
    own: input ? [collapse(control.value)] : linesOf(control, popup),
    editable: isField(control) && !control.matches("[readonly]"),
    around: linesOf(around, popup),
    hidden: JSON.stringify(hidden.map(({ value }) => value)),
  };
}

/**
 * The text of each innermost part of root, and of each that has text of its own, but for options and labels.
 * @param {Element} root
 * @param {Element | null} popup The open list, which shows no choice.
 */
function linesOf(root, popup) {
  const apart = (/** @type {Element} */ up) =>
    up === root || up === popup || up.matches("label") || roleOf(up) === "option";
  const parts = [root, ...allElements(root).slice(0, 2000)].filter(
    (el) => hasOwnText(el) && closestAcross(el, apart) === root && isVisible(el),
  );
  return parts.flatMap((part) => {
    const direct = [...part.childNodes].filter((node) => node instanceof Text).map((node) => node.data);
    const holdsOptions = queryAll("[role~=option]", part).length > 0;
    // An option of two lines is shown as two, so the whole text counts as well.
    const whole = holdsOptions ? "" : visibleText(part);
    return [...new Set([direct.join(""), ...(whole ? [whole, ...whole.split("\n")] : [])].map(collapse))];
  });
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

/** Takes the focus away, which closes most lists. */
export function leaveFocus() {
  const focused = focusedElement();
  askTracer({ acting: "aside" });
  if (focused instanceof HTMLElement) focused.blur();
}
