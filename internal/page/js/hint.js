// Hints for controls that have no name. Each is written as a selector.
import { labelTextsOf } from "./names.js";
import { isEditingHost, roleOf } from "./roles.js";
import { visibleText, withoutGlyphs } from "./text.js";
import { hasOwnText } from "./tokens.js";
import { allElements, attrOf, parentOf, tagOf } from "./tree.js";
import { isVisible } from "./visibility.js";

const HINT_ATTRIBUTES = ["data-testid", "data-test", "data-icon", "data-action", "data-tooltip", "icon", "name"];
const ICON_CLASS = /icon|glyph|symbol/i;
const STATE_CLASS = /(hover(ed)?|focus(ed)?|active|selected)$/i;
const PLAIN_WORDS = /^[a-z][\w-]{1,40}$/i;
const MADE_UP = /\d{2,}|^(css|sc|jsx|ng)-|[a-z]\d[a-z]|-\d$|-(?=\w*\d)[a-z\d]{6,7}$/i;
const HASH = /^[\da-f-]{16,}(\.|$)/i;
// These say how a thing looks, and not what it is.
const STYLE_WORDS = new Set(
  `icon icons glyph glyphicon symbol svg btn button root small medium large tiny mini solid regular outline outlined
  primary secondary default light dark inline block flex left right center size only text ui wrapper inner`.split(
    /\s+/,
  ),
);
const MAX_PARTS = 6;
const MAX_TEXT_PARTS = 20;

/** @param {string | null} word */
function isTelling(word) {
  if (!word || !PLAIN_WORDS.test(word) || MADE_UP.test(word)) return false;
  const parts = word.split(/[-_]+|(?=[A-Z])/).map((part) => part.toLowerCase());
  return parts.some((part) => part.length > 2 && !STYLE_WORDS.has(part)) || /-(x|up|left|right)$/.test(word);
}

/**
 * An icon's class comes first, and then the last that is not a transient state, since classes go from the general to the
 * particular.
 * @param {Element} el
 */
function classHint(el) {
  const classes = (attrOf(el, "class") ?? "").split(/\s+/).filter(isTelling);
  const lasting = classes.findLast((name) => !STATE_CLASS.test(name));
  const best = classes.findLast((name) => ICON_CLASS.test(name)) ?? lasting ?? classes.at(-1);
  return best ? `.${best}` : "";
}

/**
 * The class of a wrapper that says more exactly what its only child is, as "port-output" does of "port".
 * @param {Element} el
 */
function wrapperHint(el) {
  const [parent, own] = [parentOf(el), classHint(el)];
  const outer = own && parent?.childElementCount === 1 ? classHint(parent) : "";
  return outer.startsWith(`${own}-`) && isTelling(outer.slice(own.length + 1)) ? outer : "";
}

/**
 * A class that a build has made up may still end in its author's word.
 * @param {Element} el
 */
function classEndHint(el) {
  const ends = (attrOf(el, "class") ?? "").split(/\s+/).map((name) => /[-_]([a-z]{6,})$/i.exec(name)?.[1] ?? "");
  const best = ends.findLast(isTelling);
  return best ? `${tagOf(el)}[class*=${best}]` : "";
}

/** @param {Element} el */
function attributeHint(el) {
  const id = attrOf(el, "id");
  if (isTelling(id)) return `#${id}`;
  const name = HINT_ATTRIBUTES.find((attribute) => PLAIN_WORDS.test(attrOf(el, attribute) ?? ""));
  return name ? `${tagOf(el)}[${name}=${attrOf(el, name)}]` : "";
}

/**
 * The file or symbol that an element draws.
 * @param {Element} el
 */
function pictureHint(el) {
  const tag = tagOf(el);
  const source = tag === "use" ? (attrOf(el, "href") ?? attrOf(el, "xlink:href")) : tag === "img" && attrOf(el, "src");
  const name = source && !/^(data|blob):/.test(source) && /([\w.-]{2,40})(\?.*)?$/.exec(source)?.[1];
  return name && !HASH.test(name) ? `${tag}[${tag === "use" ? "*|href" : "src"}*="${name}"]` : "";
}

/**
 * The first words that a control shows, where its role takes no name from them.
 * @param {Element} el
 */
function textHint(el) {
  if (roleOf(el) === "" || el.matches("input, select, textarea") || isEditingHost(el)) return "";
  const holder = [el, ...allElements(el).slice(0, MAX_TEXT_PARTS)].find((part) => hasOwnText(part) && isVisible(part));
  const text = holder ? visibleText(holder) : "";
  return /^[\p{L}\p{N}][^\n"[\]]{0,39}$/u.test(text) ? `text=${text}` : "";
}

/**
 * What tells a person what a nameless control is for: the label beside it, what its author has
 * called it, its first words, or its icon.
 * @param {Element} el
 */
export function hintOf(el) {
  const [labelText = ""] = el.matches("input, select, textarea") ? labelTextsOf(el) : [];
  const label = withoutGlyphs(labelText);
  if (label && label.length <= 80) return `label=${label}`;
  const parts = allElements(el).slice(0, MAX_PARTS);
  const hints = [
    attributeHint(el),
    textHint(el),
    ...parts.map(attributeHint),
    ...[el, ...parts].map(pictureHint),
    ...[el, ...parts].map(classHint).filter((hint) => ICON_CLASS.test(hint)),
    wrapperHint(el),
    ...[...parts, el].map(classHint),
    classEndHint(el),
  ];
  const id = attrOf(el, "id");
  return hints.find(Boolean) ?? (id ? `#${CSS.escape(id)}` : "");
}
