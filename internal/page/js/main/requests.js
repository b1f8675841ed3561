// Names the cause of each request before it leaves, and carries it on to the response.

import { observeAwaiting, observeHandlers, traceListeners } from "./answers.js";
import {
  apply,
  enter,
  follow,
  isOwn,
  likelyCause,
  listen,
  noteHeeded,
  repeats,
  tell,
  trace,
  wake,
  wrap,
} from "./cause.js";
import { fetchLargeFile, fileNameOf } from "./files.js";

/** @typedef {import("./cause.js").Cause} Cause */

/**
 * @typedef {object} Announced A request that Go has been told of.
 * @property {number} id
 * @property {Cause} cause
 * @property {Cause} answered The cause of what follows from its answer.
 * @property {boolean} observed Whether Go is to hear if any code waits for that.
 */

const NativeRequest = Request;
const NativeURL = URL;
const NativeBlob = Blob;
const NativeFormData = FormData;
const READING_METHOD = /^(GET|HEAD|OPTIONS)$/;

/** @type {Set<{cause: Cause}>} */
const awaited = new Set();
/** @type {WeakMap<XMLHttpRequest, {method: string, url: string, async: boolean}>} */
const opened = new WeakMap();
/** It begins anywhere, so that the frames of a tab give out different numbers. */
let lastRequestId = Math.floor(Math.random() * 2 ** 48);

/**
 * Counts work as pending until the returned function is called.
 * @param {Cause} cause
 */
function expect(cause) {
  const entry = { cause };
  awaited.add(entry);
  return () => {
    awaited.delete(entry);
    if (isOwn(cause)) wake();
  };
}

/**
 * About how many bytes a body has.
 * @param {any} body
 */
function sizeOf(body) {
  if (!(body instanceof NativeFormData)) return body?.size ?? body?.byteLength ?? body?.length ?? 0;
  let size = 0;
  body.forEach((value) => {
    size += value instanceof NativeBlob ? value.size : value.length;
  });
  return size;
}

/**
 * @param {unknown} verb
 * @param {unknown} address
 * @param {unknown} body
 * @returns {Announced}
 */
function announce(verb, address, body) {
  const cause = likelyCause();
  const id = ++lastRequestId;
  try {
    const url = new NativeURL(`${address}`, document.baseURI);
    url.hash = "";
    const method = `${verb}`.toUpperCase();
    const request = `${method} ${url.href}`;
    const writes = !READING_METHOD.test(method);
    const { epoch, direct, owner, submits } = cause;
    const observed = epoch > 0 && (writes || url.origin !== location.origin);
    noteHeeded(request);
    const facts = {
      epoch,
      direct,
      owner,
      submits,
      own: isOwn(cause),
      repeats: repeats(cause),
      size: +sizeOf(body) || 0,
      file: fileNameOf(body),
    };
    tell({ kind: "request", id, method, url: url.href, writes, observed, ...facts });
    const answered = writes && observed ? { ...cause, answer: { id, request, heeded: false } } : cause;
    return { id, cause, answered, observed };
  } catch {
    // The built-in rejects the same address, in its own words.
    return { id, cause, answered: cause, observed: false };
  }
}

/**
 * Returns what tells Go whether any code waits for an answer. An answer that no code waits for does not count as pending.
 * @param {number} id
 * @param {() => void} ended
 */
function reportAwaited(id, ended) {
  return (/** @type {boolean} */ isAwaited) => {
    tell({ kind: "awaited", id, awaited: isAwaited });
    if (!isAwaited) ended();
  };
}

function traceFetch() {
  wrap(window, "fetch", (native, self, args) => {
    const request = args[0] instanceof NativeRequest ? args[0] : null;
    const method = args[1]?.method ?? request?.method ?? "GET";
    const { id, answered, observed } = announce(method, request?.url ?? args[0], args[1]?.body);
    const ended = expect(answered);
    const response = follow(fetchLargeFile(args) ?? apply(native, self, args), answered, ended);
    return observed ? observeAwaiting(response, reportAwaited(id, ended)) : response;
  });
  /** @type {Parameters<typeof wrap>[2]} */
  const carry = (native, self, args) => {
    const cause = likelyCause();
    return follow(apply(native, self, args), cause, expect(cause));
  };
  for (const read of ["json", "text", "blob", "arrayBuffer", "formData", "bytes"])
    wrap(Response.prototype, read, carry);
}

function traceXHR() {
  traceListeners();
  wrap(XMLHttpRequest.prototype, "open", (native, self, args) => {
    const result = apply(native, self, args);
    opened.set(self, { method: args[0], url: args[1], async: args.length < 3 || !!args[2] });
    return result;
  });
  wrap(XMLHttpRequest.prototype, "send", (native, self, args) => {
    const request = opened.get(self);
    if (!request) return apply(native, self, args);
    const { id, cause, answered, observed } = announce(request.method, request.url, args[0]);
    trace.owners.set(self, cause);
    if (observed && !request.async) tell({ kind: "awaited", id, awaited: true });
    const result = apply(native, self, args);
    if (self.readyState === 4) {
      if (trace.running) enter(answered);
      return result;
    }
    const ended = expect(answered);
    listen(self, "loadend", ended);
    listen(self, "readystatechange", () => {
      trace.owners.set(self, answered);
      enter(answered);
    });
    if (observed) observeHandlers(self, reportAwaited(id, ended));
    return result;
  });
}

export function traceRequests() {
  traceFetch();
  traceXHR();
  wrap(WebSocket.prototype, "send", (native, self, args) => {
    const cause = likelyCause();
    if (cause.epoch > 0 && !repeats(cause)) {
      const { epoch, owner, direct } = cause;
      trace.owners.set(self, { ...cause, direct: false });
      tell({ kind: "socket", url: self.url, epoch, owner, direct, closed: self.readyState > self.OPEN });
    }
    return apply(native, self, args);
  });
  wrap(HTMLFormElement.prototype, "submit", (native, self, args) => {
    announceForm(self);
    return apply(native, self, args);
  });
  // These show an answer to a person without a change of the document.
  /** @type {Parameters<typeof wrap>[2]} */
  const shows = (native, self, args) => {
    noteHeeded();
    return apply(native, self, args);
  };
  for (const name of ["alert", "confirm", "open"]) wrap(window, name, shows);
  const { navigation } = /** @type {any} */ (window);
  if (navigation) listen(navigation, "navigate", () => noteHeeded());
}

/** @param {EventTarget} form */
export function announceForm(form) {
  const { epoch, owner } = likelyCause();
  noteHeeded();
  tell({ kind: "form", epoch, owner }, form);
}

/** How many of the step's own requests have not been answered and read. */
export function requestsAwaited() {
  let count = 0;
  awaited.forEach(({ cause }) => {
    if (isOwn(cause)) count++;
  });
  return count;
}

/** The steps, this one and earlier ones, for which some code still waits for an answer or reads it. */
export function stepsAsking() {
  /** @type {{asking: number[], writing: number[]}} */
  const steps = { asking: [], writing: [] };
  awaited.forEach(({ cause }) => {
    if (cause.epoch <= 0 || repeats(cause)) return;
    steps.asking[steps.asking.length] = cause.owner ?? cause.epoch;
    if (cause.answer && !cause.answer.heeded) steps.writing[steps.writing.length] = cause.owner ?? cause.epoch;
  });
  return steps;
}
