// The flat tree (the page as drawn, across shadow roots and slots) and the cache of one look.
import { signal } from "./bridge.js";

/** A look that takes longer than this says so to Go, and again at this interval. */
const WORK_REPORT_MS = 200;
/** With this many elements, a single call of the browser's may take seconds. */
const MANY_ELEMENTS = 20000;
let workReportedAt = 0;
let workDone = 0;

/**
 * Tells Go that the time since the last report was ours, and not that of the page's scripts.
 * @param {number} least
 */
function reportWork(least) {
  const spent = performance.now() - workReportedAt;
  if (spent < least) return;
  workReportedAt += spent;
  signal({ kind: "working", spent });
}

/** @type {Map<unknown, unknown[]> | null} For each key, the functions that were given it, each followed by its result. */
let lookCaches = null;
/** @type {unknown} */
let lastKey;
/** @type {unknown[] | undefined} */
let lastFacts;

/** Tells Go that the document is so large that the browser may be silent for long as it lays it out. */
export function reportSize() {
  if (performance.now() - workReportedAt < WORK_REPORT_MS || lookCaches) return;
  if (!document.getElementsByTagName("*").item(MANY_ELEMENTS)) return;
  workReportedAt = performance.now();
  reportWork(0);
}

/**
 * Runs fn with the caches on. fn must be synchronous, and must not change or scroll the page.
 * @template T
 * @param {() => T} fn
 * @returns {T}
 */
export function duringLook(fn) {
  if (lookCaches) return fn();
  lookCaches = new Map();
  workReportedAt = performance.now();
  try {
    return fn();
  } finally {
    reportWork(WORK_REPORT_MS);
    lookCaches = null;
    lastKey = undefined;
    lastFacts = undefined;
  }
}

/**
 * Returns compute(key), worked out once per look. The function's identity names the cache, so it
 * must be a top-level one. Outside a look, the call is a look of its own.
 * @template K, V
 * @param {(key: K) => V} compute
 * @param {K} key
 * @returns {V}
 */
export function oncePerLook(compute, key) {
  if (!lookCaches) return duringLook(() => compute(key));
  // A walk asks many things of one element in a row.
  if (key !== lastKey || !lastFacts) {
    lastKey = key;
    lastFacts = lookCaches.get(key);
    if (!lastFacts) {
      lastFacts = [];
      lookCaches.set(key, lastFacts);
    }
  }
  const facts = lastFacts;
  for (let i = 0; i < facts.length; i += 2) {
    if (facts[i] === compute) return /** @type {V} */ (facts[i + 1]);
  }
  if (++workDone % 1024 === 0) reportWork(WORK_REPORT_MS);
  const value = compute(key);
  facts.push(compute, value);
  return value;
}

/**
 * Reads a property past a form's fields, which shadow the form's own properties by name.
 * @template {Node} N
 * @template {keyof N} K
 * @param {N} node
 * @param {K} key
 * @returns {N[K]}
 */
export function nativeProperty(node, key) {
  if (!(node instanceof HTMLFormElement)) return node[key];
  return /** @type {N[K]} */ (Reflect.get(HTMLFormElement.prototype, key, node));
}

/**
 * The element's local name; safe on forms.
 * @param {Element} el
 */
export function tagOf(el) {
  const tag = el.localName;
  return typeof tag === "string" ? tag : "form";
}

/**
 * An attribute's value; safe on forms.
 * @param {Element} el
 * @param {string} name
 */
export function attrOf(el, name) {
  return lookCaches && !oncePerLook(hasAnyAttribute, el) ? null : Element.prototype.getAttribute.call(el, name);
}

/** @param {Element} el */
function hasAnyAttribute(el) {
  return Element.prototype.hasAttributes.call(el);
}

/**
 * The parent in the flat tree: a slotted node's slot, a shadow root's host.
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  return lookCaches ? oncePerLook(findParent, node) : findParent(node);
}

/** @param {Node} node */
function findParent(node) {
  if (node instanceof ShadowRoot) return node.host;
  const parent =
    node instanceof HTMLFormElement
      ? (nativeProperty(node, "assignedSlot") ?? nativeProperty(node, "parentNode"))
      : /** @type {Element} */ (node).assignedSlot || node.parentNode;
  if (parent instanceof Element) return parent;
  return parent instanceof ShadowRoot ? parent.host : null;
}

/**
 * The children in the flat tree.
 * @param {Node} node
 * @returns {readonly Node[]}
 */
export function childrenOf(node) {
  return lookCaches ? oncePerLook(findChildren, node) : findChildren(node);
}

/** @param {Node} node */
function findChildren(node) {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children = [];
  let child =
    node instanceof HTMLFormElement
      ? nativeProperty(node, "firstChild")
      : ((node instanceof Element && node.shadowRoot) || node).firstChild;
  while (child) {
    children.push(child);
    child = child instanceof HTMLFormElement ? nativeProperty(child, "nextSibling") : child.nextSibling;
  }
  return children;
}

/**
 * @param {Element | Document} top
 * @returns {{elements: Element[], shadows: ShadowRoot[]}}
 */
function inventoryUnder(top) {
  /** @type {Element[]} */
  const elements = [];
  /** @type {ShadowRoot[]} */
  const shadows = [];
  /** @param {Node} node */
  const enterShadow = (node) => {
    const shadow = /** @type {Element} */ (node).shadowRoot;
    if (!shadow || !(shadow instanceof ShadowRoot)) return;
    shadows.push(shadow);
    collect(shadow);
  };
  /** @param {Node} scope */
  const collect = (scope) => {
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      elements.push(/** @type {Element} */ (node));
      enterShadow(node);
    }
  };
  enterShadow(top);
  collect(top);
  if (elements.length > MANY_ELEMENTS) reportWork(0);
  return { elements, shadows };
}

/**
 * The document and every open shadow root.
 * @returns {(Document | ShadowRoot)[]}
 */
export function allRoots() {
  return [document, ...oncePerLook(inventoryUnder, document).shadows];
}

/**
 * The elements below root (not root itself), a host's shadow content right after the host.
 * The list is shared within a look: copy it before changing it.
 * @param {Element} [root]
 * @returns {Element[]}
 */
export function allElements(root) {
  return oncePerLook(inventoryUnder, root ?? document).elements;
}

/**
 * The elements of allElements that match css within their own tree. Bad CSS throws a SyntaxError.
 * @param {string} css
 * @param {Element} [root]
 * @returns {Element[]}
 */
export function queryAll(css, root) {
  const light = [...(root ? Element.prototype.querySelectorAll.call(root, css) : document.querySelectorAll(css))];
  const { elements, shadows } = oncePerLook(inventoryUnder, root ?? document);
  const shadowed = shadows.flatMap((shadow) => [...shadow.querySelectorAll(css)]);
  if (shadowed.length === 0) return light;
  const found = new Set([...light, ...shadowed]);
  return elements.filter((el) => found.has(el));
}

/**
 * The nearest of el and its flat-tree ancestors that passes the test.
 * @param {Element} el
 * @param {(e: Element) => boolean} test
 * @returns {Element | null}
 */
export function closestAcross(el, test) {
  /** @type {Element | null} */
  let at = el;
  while (at && !test(at)) at = parentOf(at);
  return at;
}

/**
 * Whether node is ancestor, or lies below it in the flat tree.
 * @param {Node} ancestor
 * @param {Node | null} node
 */
export function containsAcross(ancestor, node) {
  let at = node;
  while (at && at !== ancestor) at = parentOf(at);
  return at !== null;
}

/**
 * The innermost element with the focus; the body where nothing has it.
 * @returns {Element | null}
 */
export function focusedElement() {
  let el = document.activeElement;
  while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  return el;
}

/**
 * The innermost element that a pointer would hit at a point of the viewport.
 * @param {number} x
 * @param {number} y
 * @returns {Element | null}
 */
export function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  while (el?.shadowRoot instanceof ShadowRoot) {
    const shadow = el.shadowRoot;
    const inner = shadow.elementFromPoint(x, y);
    if (inner === el) return behindSlottedText(shadow, x, y) ?? el;
    if (!inner || !containsAcross(el, inner)) break;
    el = inner;
  }
  return el;
}

/**
 * A hit on slotted text is reported as the host, though the event goes through the slot's parent.
 * @param {ShadowRoot} shadow
 * @param {number} x
 * @param {number} y
 */
function behindSlottedText(shadow, x, y) {
  const { host } = shadow;
  const text = [...host.childNodes].find((node) => node instanceof Text && node.data.trim() !== "");
  const below = text && shadow.elementsFromPoint(x, y).find((el) => el !== host && containsAcross(host, el));
  return below && containsAcross(below, text) ? below : null;
}
