// Accessible names, following the accname algorithm where Chromium does and Chromium elsewhere.

import { holdsSecret } from "./boxes.js";
import { layoutStyleOf } from "./clipping.js";
import { isEditingHost, roleOf } from "./roles.js";
import { buttonCaptionOf, collapse, withoutGlyphs } from "./text.js";
import { attrOf, childrenOf, duringLook, nativeProperty, oncePerLook, tagOf } from "./tree.js";
import { isDrawn, isRendered } from "./visibility.js";

const ROLES_NAMED_BY_CONTENT = new Set(
  `button cell checkbox columnheader doc-backlink doc-biblioref doc-glossref doc-noteref gridcell heading link menuitem
  menuitemcheckbox menuitemradio option radio row rowheader switch tab term tooltip treeitem`.split(/\s+/),
);

// What these hold is no part of the name of an element around them, such as a menu in its menu item.
const ROLES_KEEPING_CONTENT = new Set(
  `alert alertdialog application article banner blockquote combobox complementary contentinfo dialog document feed
  figure form grid group img listbox log main marquee menu menubar meter navigation note progressbar radiogroup
  scrollbar search separator slider spinbutton status tablist tabpanel timer toolbar tree treegrid`.split(/\s+/),
);

const TAGS_WITHOUT_WORDS = /^(script|style|noscript|template|title|desc|textarea|select|iframe|video|audio)$/;

// A hyphen marks a custom element, which may be a form control.
const LABELABLE_TAGS = /^(input|select|textarea|button|meter|progress|output)$|-/;

const LOOSELY_LABELLED =
  "input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea";

const NAMED_OTHERWISE = "[aria-label],[aria-labelledby],[role],[contenteditable]";
const PLAINLY_NAMED = `:is(a,button,${LOOSELY_LABELLED}):not([type=file],${NAMED_OTHERWISE})`;

const TYPES_WITH_PLACEHOLDER = /^(text|search|url|tel|email|password|number)$/;

const CAPTION_TAG_BY_TAG = new Map(Object.entries({ fieldset: "legend", table: "caption", svg: "title" }));

/**
 * The state of one name's computation. `seen` ends cycles and keeps a control out of its own label;
 * `referenced` is set below an aria-labelledby target, and `hidden` below a start that is hidden.
 * @typedef {{seen: Set<Element>, referenced: boolean, hidden: boolean}} NameWalk
 */

/**
 * The accessible name. A hidden element gets the name that it would have once shown.
 * @param {Element} el
 * @returns {string}
 */
export function nameOf(el) {
  return oncePerLook(findName, el);
}

/** @param {Element} el */
function findName(el) {
  const walk = { seen: new Set([el]), referenced: false, hidden: !isDrawn(el) };
  const authored = collapse(authoredName(el, walk));
  // Chromium lets a <label> have the last word, even an empty or hidden one.
  if (authored || labelsOf(el).length > 0) return authored;
  const role = roleOf(el);
  const content = ROLES_NAMED_BY_CONTENT.has(role) ? collapse(nameFromContent(el, walk)) : "";
  // An icon font draws with private-use characters, which say nothing.
  const fallback = withoutGlyphs(content) || collapse(fallbackName(el));
  // A title that only repeats a scripted text box's value is not a name.
  return role === "textbox" && !(el instanceof HTMLInputElement) && fallback === el.textContent?.trim() ? "" : fallback;
}

/**
 * The <label> elements of a control. `labels` would search the page anew for each control.
 * @param {Element} el
 * @returns {HTMLLabelElement[]}
 */
export function labelsOf(el) {
  if (!LABELABLE_TAGS.test(tagOf(el))) return [];
  return oncePerLook(findLabels, el);
}

/** A search for one control's labels is the cheaper until a look has asked about this many. */
const FEW_CONTROLS = 6;

function countSearches() {
  return { made: 0 };
}

/** @param {Element} el */
function findLabels(el) {
  const root = /** @type {ParentNode} */ (Node.prototype.getRootNode.call(el));
  if (oncePerLook(countSearches, root).made++ >= FEW_CONTROLS || el.closest("label")) {
    return oncePerLook(findLabelsByControl, root).get(el) ?? [];
  }
  const tied = /** @type {NodeListOf<HTMLLabelElement>} */ (root.querySelectorAll(`label[for="${CSS.escape(el.id)}"]`));
  return [...tied].filter((label) => label.control === el);
}

/** @param {Node} root */
function findLabelsByControl(root) {
  /** @type {Map<Element, HTMLLabelElement[]>} */
  const byControl = new Map();
  for (const label of /** @type {ParentNode} */ (root).querySelectorAll("label")) {
    const control = label.control;
    if (control) byControl.set(control, [...(byControl.get(control) ?? []), label]);
  }
  return byControl;
}

/**
 * Many pages forget to tie a <label> to its field. A person still reads it as the label of the one
 * field that stands beside it, up to the next label. It gives no accessible name.
 * @param {Node} root
 */
function findLooseLabelsByField(root) {
  /** @type {Map<Element, HTMLLabelElement>} */
  const byField = new Map();
  for (const label of /** @type {ParentNode} */ (root).querySelectorAll("label")) {
    if (label.control || !isRendered(label)) continue;
    // It may be tied to a group or a widget, which the browser does not count as a control.
    const named = label.htmlFor && /** @type {Document} */ (root).getElementById?.(label.htmlFor);
    if (named && attrOf(named, "role")) {
      byField.set(named, label);
      continue;
    }
    const fields = [];
    for (let next = label.nextElementSibling; next && !holdsLabel(next); next = next.nextElementSibling) {
      fields.push(
        ...[next, ...next.querySelectorAll(LOOSELY_LABELLED)].filter(
          (el) => el.matches(LOOSELY_LABELLED) && isRendered(el),
        ),
      );
    }
    // A label that follows its box, as that of a checkbox does, is not the next field's.
    const trailing = label.previousElementSibling?.matches("[type=checkbox], [type=radio]");
    if (fields.length === 1 && !trailing && labelsOf(fields[0]).length === 0) byField.set(fields[0], label);
  }
  return byField;
}

/** @param {Element} el */
function holdsLabel(el) {
  return tagOf(el) === "label" || Element.prototype.querySelector.call(el, "label") !== null;
}

/**
 * Words that any name or label of el holds, where that is plain without reading any style; else "".
 * Styles can add to a lone text node, or change its case, but cannot take from it.
 * @param {Element} el
 */
export function surelyInName(el) {
  if (!Element.prototype.matches.call(el, PLAINLY_NAMED)) return "";
  const labels = labelsOf(el);
  const captioned = /^(button|a)$/.test(tagOf(el));
  if (labels.length !== (captioned ? 0 : 1)) return "";
  const source = captioned ? el : labels[0];
  if (source.firstElementChild || source.shadowRoot || source.matches(NAMED_OTHERWISE)) return "";
  return source.textContent ?? "";
}

/**
 * The distinct texts that label el: each <label>, tied to it or not, aria-label and aria-labelledby.
 * @param {Element} el
 * @returns {string[]}
 */
export function labelTextsOf(el) {
  return duringLook(() => {
    /** @param {Element} from */
    const start = (from) => ({ seen: new Set([el]), referenced: false, hidden: !isDrawn(from) });
    const loose = oncePerLook(findLooseLabelsByField, Node.prototype.getRootNode.call(el)).get(el);
    const texts = (loose ? [loose] : labelsOf(el)).map((label) => nameFromContent(label, start(label)));
    texts.push(attrOf(el, "aria-label") ?? "");
    if (attrOf(el, "aria-labelledby") !== null) texts.push(nameByReference(el, start(el)));
    return [...new Set(texts.map(collapse))].filter(Boolean);
  });
}

/**
 * @param {Element} el
 * @param {NameWalk} walk
 */
function nameByReference(el, walk) {
  if (walk.referenced || attrOf(el, "aria-labelledby") === null) return "";
  const targets = nativeProperty(el, "ariaLabelledByElements") ?? [];
  const parts = targets.map((target) => {
    const hidden = !isDrawn(target) || attrOf(target, "aria-hidden") === "true";
    const inner = { seen: new Set([el, target]), referenced: true, hidden };
    if (target === el) return authoredName(el, inner) || nameFromContent(el, inner);
    const part = embeddedValue(target, inner) ?? (authoredName(target, inner) || nameFromContent(target, inner));
    walk.seen.add(target);
    return part.trim() ? part : fallbackName(target);
  });
  return parts.join(" ");
}

/**
 * The name that ARIA or HTML gives, which wins over el's content.
 * @param {Element} el
 * @param {NameWalk} walk
 * @returns {string}
 */
function authoredName(el, walk) {
  return nameByReference(el, walk).trim() || attrOf(el, "aria-label")?.trim() || nameFromHtml(el, walk).trim();
}

/**
 * @param {Element} el
 * @param {NameWalk} walk
 * @returns {string}
 */
function nameFromHtml(el, walk) {
  const tag = tagOf(el);
  if (tag === "img" || tag === "area") return attrOf(el, "alt") ?? "";
  if (tag === "option" || tag === "optgroup") return /** @type {HTMLOptionElement} */ (el).label ?? "";
  const captionTag = CAPTION_TAG_BY_TAG.get(el instanceof SVGElement ? "svg" : tag);
  if (captionTag) {
    const caption = el.querySelector(`:scope > ${captionTag}`);
    if (!caption) return "";
    return captionTag === "title" ? (caption.textContent ?? "") : nameOfPart(caption, walk);
  }
  const labelled = labelsOf(el).map((label) => nameOfPart(label, walk));
  const text = labelled.join(" ").trim();
  if (text || !(el instanceof HTMLInputElement)) return text;
  if (el.type === "image") return el.alt || el.value || el.title || "Submit";
  if (el.type === "file") return el.title || (el.multiple ? "Choose Files" : "Choose File");
  return buttonCaptionOf(el) ?? "";
}

/** @param {Element} el */
function fallbackName(el) {
  if (tagOf(el) === "img" && attrOf(el, "alt") === "") return "";
  const field =
    el instanceof HTMLInputElement ? TYPES_WITH_PLACEHOLDER.test(el.type) : el instanceof HTMLTextAreaElement;
  return attrOf(el, "title")?.trim() || (field && attrOf(el, "placeholder")) || attrOf(el, "aria-placeholder") || "";
}

/**
 * What a control adds to the name of something else, or null where el is no such control.
 * @param {Element} el
 * @param {NameWalk} walk
 * @returns {string | null}
 */
function embeddedValue(el, walk) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(" ");
  if (holdsSecret(el)) return null;
  const role = roleOf(el);
  const own = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el.value : null;
  if (role === "textbox" || role === "searchbox" || role === "combobox") {
    return (own ?? nameFromContent(el, walk)) || null;
  }
  if (role !== "slider" && role !== "spinbutton" && role !== "meter" && role !== "progressbar") return null;
  return attrOf(el, "aria-valuetext") ?? attrOf(el, "aria-valuenow") ?? own ?? attrOf(el, "value");
}

/**
 * @param {Element} el
 * @param {NameWalk} walk
 * @returns {string}
 */
function nameFromContent(el, walk) {
  const tag = tagOf(el);
  if (TAGS_WITHOUT_WORDS.test(tag) || tag === "input" || tag === "img") return "";
  const shown = walk.hidden || isDrawn(el);
  const folded = !walk.hidden && el instanceof HTMLDetailsElement && !el.open;
  let text = shown ? generatedWords(el, "::before") : "";
  for (const child of childrenOf(el)) {
    if (child instanceof Element) text += nameOfPart(child, walk);
    else if (shown && !folded && child instanceof Text) text += inDrawnCase(child.data, el);
  }
  return shown ? text + generatedWords(el, "::after") : text;
}

/**
 * @param {string} text
 * @param {Element} parent
 */
function inDrawnCase(text, parent) {
  const transform = layoutStyleOf(parent).style.textTransform;
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  if (transform !== "capitalize") return text;
  return text.replace(/(?<![\p{L}\p{N}'’_])\p{Ll}/gu, (letter) => letter.toUpperCase());
}

/**
 * What el adds to the name of an element that holds it or is labelled by it.
 * @param {Element} el
 * @param {NameWalk} walk
 * @returns {string}
 */
function nameOfPart(el, walk) {
  const { display } = layoutStyleOf(el);
  if (walk.seen.has(el)) return display === "inline" ? "" : " ";
  if (!walk.hidden && !isRendered(el)) return "";
  if (!(walk.hidden && walk.referenced) && attrOf(el, "aria-hidden") === "true") return "";
  if (tagOf(el) === "br" || tagOf(el) === "wbr") return " ";
  walk.seen.add(el);
  if (!walk.hidden && !isDrawn(el)) return nameFromContent(el, walk);

  const role = roleOf(el);
  const decorative = role === "" && tagOf(el) === "img";
  const given = decorative ? "" : (embeddedValue(el, walk) ?? authoredName(el, walk));
  if (given) return ` ${given} `;
  const keeps = !walk.referenced && ROLES_KEEPING_CONTENT.has(role) && !/^(details|address)$/.test(tagOf(el));
  const content = keeps ? "" : nameFromContent(el, walk);
  const fallback = content.trim() === "" && (role !== "" || walk.referenced) ? fallbackName(el) : "";
  if (fallback) return ` ${fallback} `;
  const joined = display === "inline" && !isEditingHost(el) && role !== "img";
  return joined ? content : ` ${content} `;
}

/**
 * The text of a ::before or ::after box: its strings, or the alternative after a slash.
 * @param {Element} el
 * @param {string} pseudo
 */
function generatedWords(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  const content = style.content;
  if (content === "none" || content === "normal" || style.display === "none") return "";
  // Hidden copies of a caption often reserve the room for its bold form.
  if (style.visibility !== "visible" && getComputedStyle(el).visibility === "visible") return "";
  if (content === "open-quote") return "“";
  if (content === "close-quote") return "”";
  let text = "";
  let apart = style.display !== "inline";
  for (const [token, string] of content.matchAll(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^")])*\)|"((?:\\.|[^"\\])*)"|\//g)) {
    if (token === "/") [text, apart] = ["", true];
    else if (string) text += string.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, unescapeCssCharacter);
  }
  return apart && text ? ` ${text} ` : text;
}

/**
 * @param {string} _escape
 * @param {string | undefined} hex
 * @param {string} literal
 */
function unescapeCssCharacter(_escape, hex, literal) {
  return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : literal;
}
