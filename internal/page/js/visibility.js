// What a person could see after scrolling, and what an open modal dialog leaves within reach.

import {
  areaAround,
  areaInside,
  areasOverlap,
  borderBoxOf,
  isClippedToNothing,
  layoutStyleOf,
  viewportArea,
} from "./clipping.js";
import {
  attrOf,
  childrenOf,
  closestAcross,
  containsAcross,
  duringLook,
  elementAt,
  oncePerLook,
  parentOf,
  queryAll,
  tagOf,
} from "./tree.js";

const WITH_VISIBILITY = { visibilityProperty: true };

// Elements that always draw their text children, as a canvas or an SVG group does not.
const PLAIN_TEXT_TAGS = /^(a|button|td|th|li|p|h[1-6]|label|span|div)$/;

const POPUP_ROLES = /^(listbox|menu|dialog|alertdialog|tree|grid|tooltip)$/;

/**
 * One range serves all measuring, since every live range slows the page's own mutations.
 * @type {Range | undefined}
 */
let textMeasure;

/**
 * Whether a person could see el after scrolling.
 * @param {Element} el
 * @returns {boolean}
 */
export function isVisible(el) {
  return oncePerLook(findVisible, el);
}

/**
 * As isVisible, but a fully transparent element counts.
 * @param {Element} el
 * @returns {boolean}
 */
export function isLaidOut(el) {
  return oncePerLook(findLaidOut, el);
}

/**
 * Whether a person could see the text node after scrolling.
 * @param {Text} node
 * @param {Element} parent Its parent in the flat tree.
 */
export function isTextVisible(node, parent) {
  return !isVeiled(parent) && isTextLaidOut(node, parent);
}

/**
 * Whether el or an ancestor is fully transparent or clipped to nothing.
 * @param {Element} el
 */
export function isVeiled(el) {
  return oncePerLook(findVeil, el) !== "";
}

/**
 * Whether el has a place in the layout, seen or not. Nothing below an element without one is drawn.
 * @param {Element} el
 * @returns {boolean}
 */
export function isRendered(el) {
  if (Element.prototype.checkVisibility.call(el)) return true;
  const parent = layoutStyleOf(el).display === "contents" && parentOf(el);
  return parent ? isRendered(parent) && !skipsContent(parent) : false;
}

/**
 * Skipped content still has boxes when it is measured, so these cases need asking.
 * @param {Element} el
 */
function skipsContent(el) {
  return (el instanceof HTMLDetailsElement && !el.open) || layoutStyleOf(el).style.contentVisibility === "hidden";
}

/**
 * @param {Element} el
 * @returns {"" | "transparent" | "clipped"} the effect on el, or an ancestor, that hides all below it
 */
function findVeil(el) {
  const { style, display, parent } = layoutStyleOf(el);
  const inherited = parent ? oncePerLook(findVeil, parent) : "";
  if (inherited === "clipped" || display === "contents") return inherited;
  if (isClippedToNothing(el)) return "clipped";
  return style.opacity === "0" ? "transparent" : inherited;
}

/** @param {Element} el */
function findVisible(el) {
  return isDrawn(el) && !isVeiled(el) && (hasSeenBox(el) || hasSeenContent(el, isVisible));
}

/** @param {Element} el */
function findLaidOut(el) {
  return isDrawn(el) && oncePerLook(findVeil, el) !== "clipped" && (hasSeenBox(el) || hasSeenContent(el, isLaidOut));
}

/**
 * Whether el is rendered and not hidden by `visibility`.
 * @param {Element} el
 */
export function isDrawn(el) {
  const layout = layoutStyleOf(el);
  layout.drawn ??=
    layout.display === "contents"
      ? isRendered(el) && layout.style.visibility === "visible"
      : Element.prototype.checkVisibility.call(el, WITH_VISIBILITY);
  return layout.drawn;
}

/** @param {Element} el */
function hasSeenBox(el) {
  const box = borderBoxOf(el);
  if (box.width <= 1 && box.height <= 1) return false;
  if (!(el instanceof SVGGeometryElement)) return areasOverlap(box, areaAround(el));
  // A straight stroke has a box with no thickness.
  return areasOverlap(new DOMRect(box.x, box.y, box.width || 1, box.height || 1), areaAround(el));
}

/**
 * Whether content shows although el's own box does not: floats, positioned children, drawn marks.
 * @param {Element} el
 * @param {(child: Element) => boolean} shows
 */
function hasSeenContent(el, shows) {
  for (const child of childrenOf(el)) {
    if (child instanceof Element ? shows(child) : child instanceof Text && isTextLaidOut(child, el)) return true;
  }
  const box = borderBoxOf(el);
  if (box.width > 0 && box.height > 0) return false;
  if (!areasOverlap(new DOMRect(box.x, box.y, 1, 1), areaInside(el))) return false;
  return ["::before", "::after"].some((pseudo) => {
    const { content, position, width, height } = getComputedStyle(el, pseudo);
    if (content === "none" || position !== "absolute" || isScaledToNothing(el)) return false;
    return Number.parseFloat(width) > 1 && Number.parseFloat(height) > 1;
  });
}

/** @param {Element} el */
function isScaledToNothing(el) {
  const parent = parentOf(el);
  return [el, parent].some((e) => {
    if (!(e instanceof HTMLElement)) return false;
    const box = borderBoxOf(e);
    return (e.offsetWidth > 0 && box.width === 0) || (e.offsetHeight > 0 && box.height === 0);
  });
}

/**
 * Measuring text is the slowest step of a walk. It is spared where the element's box is known, and
 * lies where nothing clips it or what overflows from it.
 * @param {Element} el
 * @returns {"none" | "all" | "some"} how much of el's own text is laid out in sight
 */
function findTextInSight(el) {
  const { style, box } = layoutStyleOf(el);
  if (!isDrawn(el) || skipsContent(el)) return "none";
  if (!box || box.width <= 1 || box.height <= 1 || !PLAIN_TEXT_TAGS.test(tagOf(el))) return "some";
  const area = areaInside(el);
  const clear = area.right === Infinity && area.bottom === Infinity && box.x >= area.left && box.y >= area.top;
  return clear && style.textIndent === "0px" && style.fontSize !== "0px" ? "all" : "some";
}

/**
 * @param {Text} node
 * @param {Element} parent
 */
function isTextLaidOut(node, parent) {
  const inSight = oncePerLook(findTextInSight, parent);
  if (inSight !== "some") return inSight === "all";
  textMeasure ??= new Range();
  textMeasure.selectNodeContents(node);
  return areasOverlap(textMeasure.getBoundingClientRect(), areaInside(parent));
}

/**
 * The topmost open modal dialog.
 * @returns {Element | null}
 */
export function topModal() {
  return oncePerLook(findTopModal, document);
}

/** @param {Element} el */
function isNativeModal(el) {
  return el instanceof HTMLDialogElement && el.matches(":modal");
}

function findTopModal() {
  const native = oncePerLook(findNativeModal, document);
  const declared = queryAll(':is(dialog, [role~="dialog" i], [role~="alertdialog" i])[aria-modal="true" i]').filter(
    (el) => el !== native && isVisible(el) && !isInert(el),
  );
  return topmostAmong(native ? [native, ...declared] : declared);
}

function findNativeModal() {
  return topmostAmong(queryAll("dialog").filter(isNativeModal));
}

/**
 * The page does not tell the order in which dialogs opened, so this asks which one a pointer hits.
 * @param {Element[]} dialogs
 * @returns {Element | null}
 */
function topmostAmong(dialogs) {
  if (dialogs.length < 2) return dialogs[0] ?? null;
  for (const dialog of [...dialogs].reverse()) {
    const hit = hitInCommonArea([borderBoxOf(dialog)]) ?? hitInCommonArea([]);
    const owner = hit && closestAcross(hit, (el) => dialogs.includes(el));
    if (owner) return owner;
  }
  return dialogs[dialogs.length - 1];
}

/**
 * What a pointer hits in the middle of the part of the viewport that all the boxes share.
 * @param {DOMRect[]} boxes
 */
function hitInCommonArea(boxes) {
  let { left, top, right, bottom } = viewportArea();
  for (const box of boxes) {
    [left, right] = [Math.max(left, box.left), Math.min(right, box.right)];
    [top, bottom] = [Math.max(top, box.top), Math.min(bottom, box.bottom)];
  }
  return left < right && top < bottom ? elementAt((left + right) / 2, (top + bottom) / 2) : null;
}

/**
 * Whether the browser withholds input from el: by `inert`, or behind a native modal dialog.
 * @param {Element} el
 * @returns {boolean}
 */
export function isInert(el) {
  return oncePerLook(findInert, el);
}

/** @param {Element} el */
function findInert(el) {
  if (attrOf(el, "inert") !== null) return true;
  const native = oncePerLook(findNativeModal, document);
  if (el === native) return false;
  const parent = parentOf(el);
  return parent ? isInert(parent) : native !== null;
}

/**
 * Whether el is not inert and, while a modal dialog is open, lies in it or in a pop-up above it.
 * @param {Element} el
 */
export function isReachable(el) {
  return duringLook(() => !isInert(el) && (topModal() === null || oncePerLook(findAboveBackdrop, el)));
}

/**
 * A whole pop-up is judged by one hit test, so that its scrolled-out items count too.
 * @param {Element} el
 * @returns {boolean}
 */
function findAboveBackdrop(el) {
  const modal = topModal();
  if (!modal || el === modal) return true;
  const parent = parentOf(el);
  if (parent && oncePerLook(findAboveBackdrop, parent)) return true;
  const { position } = layoutStyleOf(el);
  const floats = position === "absolute" || position === "fixed" || POPUP_ROLES.test(attrOf(el, "role") ?? "");
  if (!floats || containsAcross(el, modal)) return false;
  const box = borderBoxOf(el);
  return containsAcross(el, hitInCommonArea([box, borderBoxOf(modal)]) ?? hitInCommonArea([box]));
}
