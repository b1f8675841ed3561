// Knows a dialog that does not say it is modal: by its backdrop, or by the page that it hides from screen readers.
import { attrOf, closestAcross, containsAcross, elementAt, parentOf, queryAll } from "./tree.js";
import { isVisible } from "./visibility.js";

const DIALOGS = "dialog,[role=dialog],[role=alertdialog]";

/**
 * Whether el dims the whole page, which shows through it.
 * @param {Element} el
 */
function isBackdrop(el) {
  const { position, backgroundColor, backdropFilter, opacity, zIndex } = getComputedStyle(el);
  if (position !== "fixed" || Number(zIndex) < 0) return false;
  const { clientWidth, clientHeight } = document.documentElement;
  const box = el.getBoundingClientRect();
  const fills =
    box.left <= 0 && box.top <= 0 && box.right >= clientWidth && box.bottom >= Math.min(clientHeight, innerHeight);
  return fills && (/[,/] 0\.[1-9]\d*\)$/.test(backgroundColor) || backdropFilter !== "none" || /^0\./.test(opacity));
}

/**
 * What the pointer hits in the middle of the part of el that is in view.
 * @param {Element} el
 */
function hitOn(el) {
  const { left, right, top, bottom } = el.getBoundingClientRect();
  const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
  const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
  return elementAt(x, y);
}

/**
 * Those of elements that the backdrop holds, or else that lie in a layer above it.
 * @param {Element[]} elements
 */
function onBackdrop(elements) {
  const [x, y] = [innerWidth / 2, innerHeight / 2];
  const hit = elementAt(x, y);
  const backdrop = hit && (closestAcross(hit, isBackdrop) ?? document.elementsFromPoint(x, y).find(isBackdrop));
  if (!backdrop) return [];
  const held = elements.filter((el) => containsAcross(backdrop, el));
  if (held.length) return held;
  return elements.filter((el) => {
    const layer = closestAcross(el, (up) => up.matches(DIALOGS) || getComputedStyle(up).position === "fixed");
    const above = layer && !containsAcross(layer, backdrop) ? layer : el;
    return containsAcross(above, hitOn(above));
  });
}

/**
 * Those of elements that are not in a page which is hidden from screen readers.
 * @param {Element[]} elements
 */
function outsideHiddenPage(elements) {
  const dialogs = queryAll(DIALOGS).filter(isVisible);
  const isPage = (/** @type {Element} */ el) =>
    attrOf(el, "aria-hidden") === "true" &&
    (parentOf(el) === document.body || el.matches("main") || dialogs.some((dialog) => !containsAcross(dialog, el)));
  const pages = queryAll('[aria-hidden="true"]:has(*)').filter(isPage);
  return elements.filter((el) => !pages.some((page) => page !== el && containsAcross(page, el)));
}

/**
 * Of several matches, those in front, where there are any: the page behind holds no rival to them.
 * A match with no rival in front still counts, so that a step can say what covers it.
 * @param {Element[]} elements
 */
export function beforeBackdrop(elements) {
  return [onBackdrop, outsideHiddenPage].reduce((left, inFront) => {
    const front = left.length > 1 ? inFront(left) : left;
    return front.length ? front : left;
  }, elements);
}
