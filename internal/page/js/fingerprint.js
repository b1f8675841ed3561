// What an element is and what stands around it, for finding it again after a redesign. Go compares
// the fingerprints. Every walk here has a budget, so that the size of the page does not matter.
import { isField } from "./fields.js";
import { bestMatches, frameStates } from "./find.js";
import { standIn } from "./match.js";
import { labelsOf, nameOf } from "./names.js";
import { refOf } from "./refs.js";
import { isInteractive, roleOf } from "./roles.js";
import { collapse } from "./text.js";
import { allElements, attrOf, closestAcross, nativeProperty, parentOf, tagOf } from "./tree.js";
import { isReachable, isVisible } from "./visibility.js";

const PRINT_CHARACTERS = 240;
const PRINT_NODES = 120;
const PRINT_LEVELS = 8;
const PRINT_POOL = 1000;
const SMALL_DOCUMENT = 4000;
const FEW_PEERS = 250;
/** What these hold is a value, or no text for a person. */
const WORDLESS =
  "input,textarea,select,script,style,noscript,template,output,[contenteditable],[role=textbox],[role=searchbox],[role=combobox],[role=spinbutton],[role=slider]";
const PRINT_HEADING = "h1,h2,h3,h4,h5,h6,legend,caption,[role=heading]";
const PRINT_RECORD = "tr,li,article,[role=row],[role=listitem],[role=article]";
const PRINT_REGION = /^(navigation|banner|complementary|contentinfo|dialog|alertdialog|menu|tablist)$/;

/**
 * @param {Node} node
 * @param {string} css
 * @returns {boolean}
 */
function isA(node, css) {
  return node instanceof Element && Element.prototype.matches.call(node, css);
}

/** @param {Element} el */
function mayHoldWords(el) {
  if (isA(el, WORDLESS)) return false;
  return Element.prototype.checkVisibility.call(el) || getComputedStyle(el).display === "contents";
}

/**
 * A cut word is dropped whole, since half a secret would not be recognised and masked.
 * @param {string} text
 */
function cutAtWord(text) {
  if (text.length <= PRINT_CHARACTERS) return collapse(text);
  return collapse(text.slice(0, PRINT_CHARACTERS).replace(/[!-~]+$|[\ud800-\udbff]$/, ""));
}

/**
 * Visits the shown nodes of a tree in order, or backwards, until visit returns true or the budget is spent.
 * @param {Node} node
 * @param {{left: number, skip?: Element, backwards?: boolean}} walk
 * @param {(node: Node) => boolean} visit
 * @returns {boolean} Whether the walk has ended.
 */
function walkShown(node, walk, visit) {
  if (walk.left-- <= 0) return true;
  if (node === walk.skip || (node instanceof Element && !mayHoldWords(node))) return false;
  if (visit(node)) return true;
  if (!(node instanceof Element)) return false;
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (assigned.length) return (walk.backwards ? assigned.reverse() : assigned).some((n) => walkShown(n, walk, visit));
  const holder = node.shadowRoot instanceof ShadowRoot ? node.shadowRoot : node;
  let child = nativeProperty(holder, walk.backwards ? "lastChild" : "firstChild");
  for (; child; child = nativeProperty(child, walk.backwards ? "previousSibling" : "nextSibling")) {
    if (walkShown(child, walk, visit)) return true;
  }
  return false;
}

/**
 * The beginning of a tree's text, without what its fields hold.
 * @param {Node} root
 * @param {Element} [skip]
 */
function wordsIn(root, skip) {
  let text = "";
  walkShown(root, { left: PRINT_NODES, skip }, (node) => {
    if (node instanceof Text && node.data.trim()) text += `${node.data.trim()} `;
    return text.length > PRINT_CHARACTERS;
  });
  return cutAtWord(text);
}

/**
 * The text of the nearest node before or after el that passes the test.
 * @param {Element} el
 * @param {boolean} backwards
 * @param {(node: Node) => boolean} test
 * @param {number} budget
 */
function wordsBeside(el, backwards, test, budget) {
  const walk = { left: budget, backwards };
  const side = backwards ? "previousSibling" : "nextSibling";
  let text = "";
  /** @param {Node} node */
  const visit = (node) => {
    if (test(node)) text = wordsIn(node);
    return text !== "";
  };
  for (let up = /** @type {Element | null} */ (el); up && up !== document.body; up = parentOf(up)) {
    for (let node = nativeProperty(up, side); node; node = nativeProperty(node, side)) {
      if (walkShown(node, walk, visit)) return text;
    }
  }
  return "";
}

/**
 * The accessible name, unless that would tell what a field holds.
 * @param {Element} el
 */
function nameWithoutValues(el) {
  const labels = [...labelsOf(el), ...(nativeProperty(el, "ariaLabelledByElements") ?? [])];
  const sources = labels.length ? labels : [el];
  /** @param {Element} source */
  const tells = (source) =>
    (labels.length > 0 && !!closestAcross(source, (up) => isA(up, WORDLESS))) ||
    !!Element.prototype.querySelector.call(source, WORDLESS);
  if (!sources.some(tells)) return cutAtWord(nameOf(el)) || wordsIn(el);
  const plain = sources.filter((source) => !closestAcross(source, (up) => isA(up, WORDLESS)));
  return cutAtWord(attrOf(el, "aria-label") ?? plain.map((source) => wordsIn(source)).join(" "));
}

/**
 * @param {Element} el
 * @returns {number} Its place among its siblings, or -1 where that is far down.
 */
function earlyPlace(el) {
  let at = nativeProperty(el, "previousElementSibling");
  let place = 0;
  for (; at && place < 16; at = nativeProperty(at, "previousElementSibling")) place++;
  return at ? -1 : place;
}

/**
 * Whether a sibling of holder has, at the same place, an element that reads like el.
 * @param {Element} holder
 * @param {number[]} path
 * @param {Element} el
 */
function isRepeated(holder, path, el) {
  /** @param {Element} one */
  const reading = (one) => `${tagOf(one)} ${attrOf(one, "type")} ${nameWithoutValues(one)}`;
  return /** @type {const} */ (["previousElementSibling", "nextElementSibling"]).some((side) => {
    let twin = nativeProperty(holder, side);
    if (!twin || tagOf(twin) !== tagOf(holder)) return false;
    for (const place of path) twin = twin && nativeProperty(twin, "children").item(place);
    return !!twin && tagOf(twin) === tagOf(el) && reading(twin) === reading(el);
  });
}

/**
 * The elements around el, from the inside out.
 * @param {Element} el
 */
function holdersOf(el) {
  const holders = [];
  for (let up = parentOf(el); up && up !== document.documentElement && holders.length < PRINT_LEVELS; up = parentOf(up))
    holders.push(up);
  return holders;
}

/**
 * The other text of the smallest element around el that has any, and of the row, item or card that el is part of.
 * @param {Element} el
 * @param {boolean} inMenu A menu's entries are not records.
 */
function surroundings(el, inMenu) {
  let near = "";
  let inner = el;
  const path = [];
  for (const holder of holdersOf(el)) {
    path.unshift(earlyPlace(inner));
    inner = holder;
    const listed = isA(holder, PRINT_RECORD) && !(inMenu && isA(holder, "li"));
    const record = listed || (!path.includes(-1) && isRepeated(holder, path, el));
    const text = record || !near ? wordsIn(holder, el) : "";
    near ||= text;
    if (record && text) return { near, record: text };
  }
  return { near, record: "" };
}

/**
 * What a control says, roughly, and at a fraction of a name's cost.
 * @param {Element} el
 */
function roughReading(el) {
  const field = isA(el, "input,select,textarea");
  const text = (field ? labelsOf(el)[0] : el)?.textContent?.slice(0, 200).trim();
  const said = text || attrOf(el, "aria-label") || attrOf(el, "title") || attrOf(el, "placeholder") || "";
  if (!field) return said.toLowerCase() || attrOf(el.firstElementChild ?? el, "class");
  const { type, value } = /** @type {HTMLInputElement} */ (el);
  return `${type} ${(/^(submit|button|reset)$/.test(type) ? value : said).toLowerCase()}`;
}

/**
 * Whether no other control reads like el. Only a small document is searched, and only one that is the whole page.
 * @param {Element} el
 */
function isAlone(el) {
  const small = !document.getElementsByTagName("*").item(SMALL_DOCUMENT);
  if (!small || window !== top || Node.prototype.getRootNode.call(el) !== document || tagOf(el) === "form")
    return false;
  const peers = document.querySelectorAll(isA(el, "a,button") ? "a,button" : CSS.escape(tagOf(el)));
  if (peers.length > FEW_PEERS) return false;
  const own = roughReading(el);
  for (const peer of peers) {
    if (peer !== el && roughReading(peer) === own && peer.checkVisibility()) return false;
  }
  return true;
}

/**
 * The classes and pictures by which a control with no words shows what it does.
 * @param {Element} el
 */
function iconOf(el) {
  /** @type {string[]} */
  const parts = [];
  walkShown(el, { left: 12 }, (node) => {
    if (node instanceof Element && node !== el && isA(node, "i,svg,use,img,:empty")) {
      const file = (attrOf(node, "src") ?? attrOf(node, "href") ?? "").match(/[/#]([\w-]{1,40})(\.\w+)?$/);
      parts.push(attrOf(node, "class") ?? "", file?.[1] ?? "");
    }
    return false;
  });
  return cutAtWord(parts.join(" "));
}

/**
 * A link's address may hold a token, so only a short hash of it is kept.
 * @param {Element} el
 */
function linkHashOf(el) {
  if (!(el instanceof HTMLAnchorElement) || /^(#!?|javascript:.*)?$/.test(attrOf(el, "href") ?? "")) return "";
  const address = attrOf(el, "href")?.startsWith("#") ? el.hash : el.pathname + el.search + el.hash;
  let hash = 0x811c9dc5;
  for (const letter of address.slice(0, 2000)) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x01000193);
  return (hash >>> 0).toString(36);
}

/**
 * The members are those of selectors.Fingerprint.
 * @param {Element} el
 */
export function fingerprintOf(el) {
  return { ...marksOf(el), alone: isAlone(el) };
}

/** @param {Element} el */
function marksOf(el) {
  /** @param {string[]} names */
  const attribute = (...names) => cutAtWord(names.map((name) => attrOf(el, name)).find(Boolean) ?? "");
  /** @param {Node} node */
  const isWords = (node) => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data);
  const region = closestAcross(el, (up) => PRINT_REGION.test(roleOf(up)));
  const box = Element.prototype.getBoundingClientRect.call(el);
  return {
    tag: tagOf(el),
    type: el instanceof HTMLInputElement ? el.type : "",
    role: roleOf(el),
    name: nameWithoutValues(el),
    hint: attribute("placeholder", "title"),
    id: attribute("id"),
    field: attribute("name"),
    test_id: attribute("data-testid", "data-test-id", "data-test", "data-cy", "data-qa"),
    link: linkHashOf(el),
    classes: attribute("class"),
    icon: isField(el) ? "" : iconOf(el),
    before: wordsBeside(el, true, isWords, PRINT_NODES),
    after: wordsBeside(el, false, isWords, PRINT_NODES),
    heading: wordsBeside(el, true, (node) => isA(node, PRINT_HEADING), 2 * PRINT_NODES),
    ...surroundings(el, !!region && /^(navigation|complementary|menu)$/.test(roleOf(region))),
    region: region ? roleOf(region) : "",
    x: Math.round(box.x + box.width / 2 + scrollX),
    y: Math.round(box.y + box.height / 2 + scrollY),
  };
}

/**
 * The fingerprints of all that a stored element could have become: the controls, and whatever has its tag.
 * `whole` is false where there are too many to tell that one has no rival.
 * @param {{query: import("./find.js").Query, tag: string, name?: string, inScope: boolean, owners: number[]}} request
 */
export function lookalikes({ query, tag, name = "", inScope, owners }) {
  const scopes = query.within?.length && !inScope ? bestMatches(query.within, "shown") : [];
  const elements = new Set(scopes.length ? scopes.flatMap((scope) => allElements(scope)) : allElements());
  let possible = [...elements].filter((el) => isInteractive(el) || tagOf(el) === tag);
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  if (possible.length > PRINT_POOL && words) {
    // In a crowd, only what shares a word with the stored name is worth a fingerprint.
    possible = possible.filter((el) => {
      const said = `${roughReading(el)} ${attrOf(el, "aria-label") ?? ""}`.toLowerCase();
      return attrOf(el, "aria-labelledby") !== null || words.some((word) => said.includes(word));
    });
  }
  const pool = possible.filter((el) => {
    const drawn = isVisible(el) ? el : standIn(el);
    return drawn ? isReachable(drawn) : query.presence === "file" && isA(el, "input[type=file]");
  });
  const found = pool.slice(0, PRINT_POOL).map((el) => {
    const around = holdersOf(el).map((holder) => wordsIn(holder, el));
    return { ref: refOf(el), print: { ...marksOf(el), around: [...new Set(around)].join("\n") } };
  });
  const frames = frameStates(owners, scopes).map((f) => ({ ...f, shown: f.shown && (f.scoped || !scopes.length) }));
  return { found, frames, whole: pool.length <= PRINT_POOL };
}
