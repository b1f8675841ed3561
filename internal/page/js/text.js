// The text that a person could read on the page.

import { layoutStyleOf } from "./clipping.js";
import { attrOf, childrenOf, duringLook, tagOf } from "./tree.js";
import { isTextVisible, isVisible } from "./visibility.js";

// The joiners U+200C and U+200D stay: they change how emoji and some scripts read.
const ZERO_WIDTH_MARKS = /[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g;

/**
 * Makes each run of white space one space, trims, and drops zero-width marks.
 * @param {string} text
 */
export function collapse(text) {
  return text.replace(ZERO_WIDTH_MARKS, "").replace(/\s+/g, " ").trim();
}

/**
 * As collapse, and drops the glyphs of icon fonts, which are not words.
 * @param {string} text
 */
export function withoutGlyphs(text) {
  return collapse(text.replace(/\p{Co}/gu, ""));
}

/**
 * Whether a box of this `display` shares its line with its neighbours.
 * @param {string} display
 */
export function flowsInline(display) {
  return display.startsWith("inline") || display === "contents" || display === "ruby" || display === "math";
}

/**
 * The words on a button-like input, or null for any other input.
 * @param {HTMLInputElement} input
 */
export function buttonCaptionOf(input) {
  if (input.type === "submit") return input.getAttribute("value") ?? "Submit";
  if (input.type === "reset") return input.getAttribute("value") ?? "Reset";
  return input.type === "button" ? input.value : null;
}

/**
 * Text under construction. A gap is written only once more text follows it.
 * @typedef {{parts: string[], gap: "" | " " | "\n", lineStart: boolean, spoken?: boolean, room: number,
 *   omits?: (el: Element) => boolean}} TextDraft
 */

/**
 * The visible text of root, with "\n" between blocks. The values of text fields are no part of it.
 * @param {Element} root
 * @returns {string}
 */
export function visibleText(root) {
  return leadingText(root, Infinity);
}

/**
 * As visibleText, but it may stop once it has this many characters.
 * @param {Element} root
 * @param {number} room
 */
export function leadingText(root, room) {
  /** @type {TextDraft} */
  const draft = { parts: [], gap: "", lineStart: true, room };
  duringLook(() => draftElement(draft, root));
  return draft.parts.join("").trim();
}

/**
 * As leadingText, without some of the elements below root.
 * @param {Element} root
 * @param {(el: Element) => boolean} omits
 * @param {number} room
 */
export function textWithout(root, omits, room) {
  /** @type {TextDraft} */
  const draft = { parts: [], gap: "", lineStart: true, room, omits };
  duringLook(() => draftElement(draft, root));
  return draft.parts.join("").trim();
}

/**
 * As visibleText, without what is hidden from screen readers, such as an editor's line numbers.
 * @param {Element} root
 */
export function spokenText(root) {
  /** @type {TextDraft} */
  const draft = { parts: [], gap: "", lineStart: true, spoken: true, room: Infinity };
  duringLook(() => draftElement(draft, root));
  return draft.parts.join("").replaceAll("\u200b", "").trim();
}

/**
 * @param {TextDraft} draft
 * @param {string} text
 */
function draftWords(draft, text) {
  if (text === "") return;
  draft.parts.push(draft.lineStart ? text : draft.gap + text);
  draft.gap = "";
  draft.room -= text.length;
  draft.lineStart = text.endsWith("\n");
}

/**
 * @param {TextDraft} draft
 * @param {Element} el
 */
function draftElement(draft, el) {
  const { display, position, style } = layoutStyleOf(el);
  if (display === "none" || (draft.spoken && attrOf(el, "aria-hidden") === "true")) return;
  const tag = tagOf(el);
  if (tag === "br") {
    if (draft.gap === " ") draft.gap = "";
    if (el.checkVisibility({ opacityProperty: true, visibilityProperty: true })) draftWords(draft, "\n");
    return;
  }
  const block = !flowsInline(display);
  const gapBefore = draft.gap;
  const lengthBefore = draft.parts.length;
  if (block) draft.gap = "\n";
  if (tag === "input" || tag === "select" || tag === "textarea") {
    draft.gap ||= " ";
    draftWords(draft, shownCaptions(el).map(collapse).join("\n"));
    draft.gap ||= " ";
  } else {
    for (const child of childrenOf(el)) {
      if (draft.room < 0) break;
      if (child instanceof Text) draftTextNode(draft, child, el, style);
      else if (child instanceof Element && !draft.omits?.(child)) draftElement(draft, child);
    }
  }
  if (!block) return;
  // An unseen box outside the flow, such as a note for screen readers, does not split its line.
  const splits = draft.parts.length > lengthBefore || (position !== "absolute" && position !== "fixed");
  draft.gap = splits ? "\n" : gapBefore;
}

/**
 * @param {Element} control
 * @returns {string[]}
 */
function shownCaptions(control) {
  if (control instanceof HTMLInputElement) {
    const caption = buttonCaptionOf(control);
    return caption && isVisible(control) ? [caption] : [];
  }
  if (!(control instanceof HTMLSelectElement) || !isVisible(control)) return [];
  const listed = control.multiple || control.size > 1 ? [...control.options].filter(isVisible) : [];
  return (listed.length > 0 ? listed : [...control.selectedOptions]).map((option) => option.label);
}

/**
 * @param {TextDraft} draft
 * @param {Text} node
 * @param {Element} parent
 * @param {CSSStyleDeclaration} style
 */
function draftTextNode(draft, node, parent, style) {
  const text = node.data;
  const blank = !/\S/.test(text);
  if (text === "" || (!blank && !isTextVisible(node, parent))) return;
  const mode = /[^\S ]| {2}|^ | $/.test(text) ? style.getPropertyValue("white-space-collapse") : "collapse";
  if (mode === "collapse" || (blank && !isVisible(parent))) {
    if (/^\s/.test(text)) draft.gap ||= " ";
    draftWords(draft, collapse(text));
    if (/\s$/.test(text)) draft.gap ||= " ";
  } else if (mode === "preserve-breaks") {
    draftWords(draft, text.replace(/[^\S\n]+/g, " ").replace(/ ?\n ?/g, "\n"));
  } else {
    draftWords(draft, text);
  }
}
