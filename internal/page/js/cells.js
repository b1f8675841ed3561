// What a cell of a table says: its text, and what its fields and pictures add to that.
import { holdsSecret } from "./boxes.js";
import { heldValue, isField } from "./fields.js";
import { checkedOf } from "./roles.js";
import { visibleText } from "./text.js";
import { attrOf, queryAll } from "./tree.js";
import { isVisible } from "./visibility.js";

const ONE_PLAIN_LINE = /^[!-~]+( [!-~]+)*$/;
const SEEN = { opacityProperty: true, visibilityProperty: true };

/**
 * Most cells hold one line of plain text, which needs no look at styles.
 * @param {Element} cell
 */
export function cellText(cell) {
  const only = cell.firstChild;
  const plain = only instanceof Text && !only.nextSibling && !cell.shadowRoot && ONE_PLAIN_LINE.test(only.data);
  return plain && cell.checkVisibility(SEEN) ? only.data : visibleText(cell);
}

/**
 * What a cell with no words shows: a ticked box, or a picture. The picture of a link or button says what it does, and is not data.
 * @param {Element} cell
 */
function markOf(cell) {
  const boxes = queryAll("[type=checkbox],[type=radio],[role=checkbox],[role=switch]", cell);
  if (boxes.length) return boxes.some((box) => checkedOf(box) === true) ? "true" : "";
  const pictures = queryAll("img[alt],[role=img],:empty[title]", cell).filter(
    (el) => isVisible(el) && !el.closest("a,button,[role=button]"),
  );
  return pictures.map((el) => attrOf(el, "alt") ?? attrOf(el, "aria-label") ?? attrOf(el, "title") ?? "").join(" ");
}

/**
 * The value of a cell of data.
 * @param {Element} cell
 * @param {string} text Its cellText.
 */
export function cellValue(cell, text) {
  if (!cell.firstElementChild) return text;
  const fields = queryAll("input,textarea", cell).filter((el) => isField(el) && isVisible(el) && !holdsSecret(el));
  return [text, ...fields.map(heldValue)].filter(Boolean).join(" ") || markOf(cell).trim();
}
