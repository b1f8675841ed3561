// The entry point in the page's own world, and its side of the channel to the isolated world.
import { apply, enter, knownCause, likelyCause, listen, PERSON, tell, trace, wrap } from "./cause.js";
import { noteMessage, observeChanges, sawStorage, traceChanges } from "./changes.js";
import { tellListeners, traceClickListeners } from "./listeners.js";
import { standingOffers } from "./offers.js";
import { picker, replacePicker } from "./picker.js";
import { announceForm, requestsAwaited, stepsAsking, traceRequests } from "./requests.js";
import { openShadows } from "./shadows.js";
import { traceTasks } from "./tasks.js";
import { timerState, traceTimers } from "./timers.js";

// Script cannot make these trusted, so they always mean real input.
const INPUT_EVENTS =
  "pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu keydown keypress keyup beforeinput wheel dragstart drop";
// These also follow from a script's call, whose cause they then keep.
const FOLLOWING_EVENTS = "input change pointerover pointermove dragover";

/** @param {boolean} direct */
function enterInput(direct) {
  trace.touched = true;
  if (direct) trace.actedIn = trace.epoch;
  enter({ epoch: trace.epoch > 0 ? trace.epoch : PERSON, direct, depth: 0 });
}

/** @param {Event} event */
function onInput(event) {
  if (event.isTrusted) enterInput(true);
}

/** @param {Event} event */
function onFollowing(event) {
  // Only input can change a file input, though a busy page's timer may still seem to be running.
  const chosen = /^(input|change)$/.test(event.type) && /** @type {any} */ (event.composedPath()[0])?.type === "file";
  if (event.isTrusted && trace.epoch > 0 && (chosen || !knownCause()))
    enterInput(event.type === "input" || event.type === "change");
}

/** @param {Event} event */
function onSubmit(event) {
  enter({ ...likelyCause(), submits: true });
  if (event.target) announceForm(event.target);
}

/** @param {Event} event */
function onFieldEvent(event) {
  const field = event.composedPath()[0];
  if (event.type === "focusin") trace.filledIn.delete(field);
  else if (event.isTrusted && trace.epoch > 0) trace.filledIn.set(field, trace.epoch);
}

/** @param {CustomEvent<{epoch?: number, acting?: "direct" | "aside" | "script", watch?: boolean, uploading?: boolean}>} event */
function onAsk({ detail }) {
  if (detail.epoch && detail.epoch !== trace.epoch) {
    trace.epoch = detail.epoch;
    trace.touched = false;
  }
  if (detail.acting) enterInput(detail.acting !== "aside");
  if (detail.acting === "script") enter({ ...likelyCause(), scripted: true });
  picker.replaced = detail.uploading ?? picker.replaced;
  trace.watched = !!detail.watch;
  observeChanges();
  const pending = { requests: requestsAwaited(), ...stepsAsking(), ...timerState(), undoable: standingOffers() };
  tell({ kind: "work", stored: sawStorage(), ...pending });
}

/** @param {string} channel A name that the page cannot guess. */
export function install(channel) {
  trace.channel = channel;
  openShadows();
  traceTimers();
  traceRequests();
  traceChanges();
  traceTasks();
  // A beacon cannot be held, so one that a task's script causes goes as a request that can.
  wrap(Navigator.prototype, "sendBeacon", (native, self, args) => {
    if (!knownCause()?.scripted) return apply(native, self, args);
    fetch(args[0], { method: "POST", body: args[1], credentials: "include", keepalive: true }).catch(() => {});
    return true;
  });
  replacePicker();
  traceClickListeners();
  const inputEvents = INPUT_EVENTS.split(" ");
  const followingEvents = FOLLOWING_EVENTS.split(" ");
  const listenAll = () => {
    for (const type of inputEvents) listen(window, type, onInput);
    for (const type of followingEvents) listen(window, type, onFollowing);
    listen(window, "submit", onSubmit);
    listen(window, "input", onFieldEvent);
    listen(window, "focusin", onFieldEvent);
    listen(window, "message", noteMessage);
    listen(window, `${channel}:ask`, onAsk);
    listen(window, `${channel}:listeners`, tellListeners);
  };
  listenAll();
  // document.open() drops every listener, and shows itself as a new root element.
  new MutationObserver(listenAll).observe(document, { childList: true });
  // That observer is lost where the window outlives its first, blank document.
  for (const name of ["open", "write", "writeln"]) {
    wrap(Document.prototype, name, (native, self, args) => {
      const result = apply(native, self, args);
      listenAll();
      return result;
    });
  }
}
