// Notices a message that offers to undo what a step did. Until it goes, the page may be holding the write back.
import { knownCause } from "./cause.js";

const UNDO = /\b(undo|rückgängig|deshacer|desfazer|ongedaan|cofnij|fortryd|kumoa)\b|ångra|元に戻す|撤销|실행 ?취소/iu;
/** Where the word names a command, or is being typed. */
const EDITING_TOOLS = "[role=toolbar], [role=menu], [role=tooltip], textarea, [contenteditable]";
/** Anything with more elements than this is no message. */
const MAX_MESSAGE_ELEMENTS = 20;
/** A message is among the first changes that input makes. */
const MAX_OFFER_RECORDS = 50;

/** @type {{epoch: number, message: Element}[]} */
let offers = [];

/**
 * A button that says the word alone belongs to a toolbar.
 * @param {Node | null} node
 * @returns {node is Element}
 */
function offersUndo(node) {
  if (!(node instanceof Element) || node instanceof HTMLFormElement) return false;
  if (node.getElementsByTagName("*").item(MAX_MESSAGE_ELEMENTS)) return false;
  const text = wordsOf(node);
  if (!UNDO.test(text) || node.closest(EDITING_TOOLS) || node.querySelector(EDITING_TOOLS)) return false;
  return /\p{L}/u.test(text.replace(UNDO, ""));
}

/**
 * @param {Node} node
 * @returns {string}
 */
function wordsOf(node) {
  return node instanceof Text ? node.data : [...node.childNodes].map(wordsOf).join(" ");
}

/** @param {MutationRecord[]} records */
export function noteOffers(records) {
  const cause = knownCause();
  if (!cause?.direct || cause.epoch <= 0) return;
  for (const { target, addedNodes } of records.slice(0, MAX_OFFER_RECORDS)) {
    const message = [addedNodes[0], target instanceof Text ? target.parentNode : target].find(offersUndo);
    if (message && !offers.some((offer) => offer.message === message && offer.epoch === cause.epoch))
      offers.push({ epoch: cause.epoch, message });
  }
}

/** The epochs of the steps whose offers still stand. */
export function standingOffers() {
  offers = offers.filter(({ message }) => message.isConnected && offersUndo(message));
  return offers
    .filter(({ message }) => message.checkVisibility({ visibilityProperty: true }))
    .map(({ epoch }) => epoch);
}
