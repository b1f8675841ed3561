// Reports the changes to the document, its fields and its storage that the step's input caused.
import {
  apply,
  defineProperty,
  getOwnPropertyDescriptor,
  isOwn,
  knownCause,
  NativeProxy,
  noteHeeded,
  PERSON,
  runningEvent,
  tell,
  trace,
  wake,
  wrap,
} from "./cause.js";
import { noteOffers } from "./offers.js";

const NativeWeakRef = WeakRef;
const attributeOf = Element.prototype.getAttribute;
const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
/** The most texts that are reported for one round of a timer. */
const MAX_TIMED_TEXTS = 50;
const observer = new MutationObserver(onMutations);

/** @type {WeakRef<ShadowRoot>[] | null} Roots made before observing began, which a loading page is spared. */
let earlyRoots = [];
/** @type {Record<string, number>} The last epoch in which each kind of change was reported. */
const reported = {};
let storedIn = 0;
/** @type {Document | null} */
let observed = null;

/** A window that has sent this many messages with no input, and has not paused, sends them by itself. */
const CHATTER = { count: 3, pauseMs: 2000 };
/** @type {WeakMap<object, {unasked: number, at: number}>} */
const senders = new WeakMap();

/** @param {MessageEvent} event */
export function noteMessage({ source, timeStamp }) {
  if (!source || source === window) return;
  const last = senders.get(source);
  const unasked = last && timeStamp - last.at < CHATTER.pauseMs ? last.unasked : 0;
  senders.set(source, { unasked: unasked + (trace.touched ? 0 : 1), at: timeStamp });
}

/** @param {Event} event */
function isChatter(event) {
  const { source } = /** @type {MessageEvent} */ (event);
  return trace.touched && !!source && (senders.get(source)?.unasked ?? 0) >= CHATTER.count;
}

/**
 * Whether a cause is only that the pointer has crossed this document on its way to another. Input
 * can come before the task that forgets it.
 * @param {import("./cause.js").Cause} cause
 */
function passedThrough(cause) {
  return isOwn(cause) && !cause.direct && cause.depth === 0 && trace.actedIn !== trace.epoch && !runningEvent();
}

/** Whether a traced call wrote to the storage during this step, so that a difference there proves nothing more. */
export function sawStorage() {
  return storedIn === trace.epoch;
}

/** @param {"document" | "field" | "storage" | "browser"} what */
function changed(what) {
  if (what === "storage") storedIn = trace.epoch;
  else noteHeeded();
  if (reported[what] !== trace.epoch) {
    const cause = knownCause();
    if (cause?.direct && isOwn(cause)) {
      reported[what] = trace.epoch;
      tell({ kind: "response", what, epoch: trace.epoch });
    } else if ((!cause || passedThrough(cause)) && document.readyState !== "loading") {
      // Another frame's handler, calling in or posting a message, leaves no trace in this one.
      const event = runningEvent();
      if (event ? event.type === "message" && !isChatter(event) : trace.actedIn !== trace.epoch)
        tell({ kind: "echo", what, epoch: trace.epoch });
    }
  }
  wake();
}

/**
 * Reports the texts that a timer has written with no input behind it, such as a tip that rotates.
 * @param {MutationRecord[]} records
 */
function tellTimedTexts(records) {
  const cause = knownCause();
  if (!cause || cause.depth === 0 || cause.epoch > 0 || cause.epoch === PERSON) return;
  let room = MAX_TIMED_TEXTS;
  for (let i = 0; i < records.length && room > 0; i++) {
    const { type, target, addedNodes } = records[i];
    const written = type === "characterData" ? [target] : addedNodes;
    for (let j = 0; j < written.length && room > 0; j++) {
      if (written[j].nodeName !== "#text") continue;
      tell({ kind: "timed" }, written[j]);
      room--;
    }
  }
}

/** @param {MutationRecord[]} records */
function onMutations(records) {
  tellTimedTexts(records);
  noteOffers(records);
  for (let i = 0; i < records.length; i++) {
    const { attributeName, oldValue, target } = records[i];
    if (attributeName && apply(attributeOf, target, [attributeName]) === oldValue) continue;
    changed("document");
    return;
  }
}

/**
 * @param {object} prototype
 * @param {string} name
 * @param {"field" | "storage"} what
 */
function traceSetter(prototype, name, what) {
  const property = getOwnPropertyDescriptor(prototype, name);
  const get = property?.get;
  if (!property?.set || !get) return;
  property.set = new NativeProxy(property.set, {
    apply(native, self, args) {
      if (earlyRoots) return apply(native, self, args);
      const before = apply(get, self, []);
      apply(native, self, args);
      if (apply(get, self, []) !== before) changed(what);
    },
  });
  defineProperty(prototype, name, property);
}

/** Calls that the browser answers itself, as with a window of its own, and that may change nothing in the page. */
function traceBrowserCalls() {
  /** @type {[unknown, string][]} */
  const calls = [
    [window, "print"],
    [Document.prototype, "execCommand"],
    [window.Geolocation?.prototype, "getCurrentPosition watchPosition"],
    [window.Notification, "requestPermission"],
    [window.MediaDevices?.prototype, "getUserMedia getDisplayMedia"],
    [window.Clipboard?.prototype, "read readText write"],
    [Navigator.prototype, "share requestMIDIAccess"],
    [Element.prototype, "requestFullscreen"],
  ];
  for (const [holder, names] of calls) {
    for (const name of names.split(" ")) {
      wrap(holder, name, (native, self, args) => {
        changed("browser");
        return apply(native, self, args);
      });
    }
  }
}

export function traceChanges() {
  wrap(Element.prototype, "attachShadow", (native, self, args) => {
    const root = apply(native, self, args);
    if (earlyRoots) earlyRoots[earlyRoots.length] = new NativeWeakRef(root);
    else observer.observe(root, EVERYTHING);
    return root;
  });
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement, HTMLOptionElement]) {
    for (const name of ["value", "checked", "selectedIndex", "selected"]) traceSetter(prototype, name, "field");
  }
  traceSetter(Document.prototype, "cookie", "storage");
  /** @type {Parameters<typeof wrap>[2]} */
  const store = (native, self, args) => {
    const result = apply(native, self, args);
    changed("storage");
    return result;
  };
  for (const name of ["setItem", "removeItem", "clear"]) wrap(Storage.prototype, name, store);
  for (const name of ["add", "put", "delete", "clear"]) wrap(IDBObjectStore.prototype, name, store);
  wrap(window.Clipboard?.prototype, "writeText", store);
  traceBrowserCalls();
}

/** Starts to observe the document and its shadow roots. */
export function observeChanges() {
  if (observed !== document) observer.observe(document, EVERYTHING);
  observed = document;
  if (!earlyRoots) return;
  for (let i = 0; i < earlyRoots.length; i++) {
    const root = earlyRoots[i].deref();
    if (root) observer.observe(root, EVERYTHING);
  }
  earlyRoots = null;
}
