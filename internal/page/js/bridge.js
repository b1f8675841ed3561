// The isolated world's two lines: to the tracer in the page's own world, and to Go.

/**
 * @typedef {object} Work What the page may still do because of the step.
 * @property {number} requests
 * @property {number} soonest The shortest delay among its timers and frames; -1 for none.
 * @property {number} [nextTimer] The time until any timer that does not repeat is due; -1 for none.
 * @property {object[]} [timers] The timers of this step and earlier ones.
 * @property {number[]} [undoable] The steps that a message offers to undo.
 * @property {boolean} usesFrames Whether drawing a frame runs any of the page's code.
 * @property {boolean} lively Whether script may be moving things.
 * @property {boolean} [stored] Whether the tracer has seen, and judged, a write to the storage.
 */

export const bridge = {
  channel: "",
  epoch: 0,
  /** @type {Work} */
  work: { requests: 0, soonest: -1, usesFrames: false, lively: false },
  /** Whether anything scrolled since the last frame, so that scroll handlers are still to run. */
  scrolled: false,
  /** Starts to listen in the window's document, if that is a new one. */
  adopt: () => {},
};

/**
 * Sends a fact to Go at once, so that it outlives a navigation.
 * @param {object} fact
 */
export function signal(fact) {
  /** @type {any} */ (globalThis).webworksSignal?.(JSON.stringify(fact));
}

/**
 * Asks the tracer what is pending. `epoch` begins a step, `acting` makes the running code that
 * step's input, and `watch` asks for a signal at the next change.
 * @param {{epoch?: number, acting?: "direct" | "aside" | "script", watch?: boolean}} detail
 * @returns {Work}
 */
export function askTracer(detail) {
  bridge.adopt();
  bridge.epoch = detail.epoch || bridge.epoch;
  dispatchEvent(new CustomEvent(`${bridge.channel}:ask`, { detail }));
  return bridge.work;
}

/** Resolves once the tasks that are already queued have run. */
function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve(undefined);
    };
    port2.postMessage(0);
  });
}

/** Resolves after the next frame. A frame out of view is not drawn, hence the limit. */
export async function nextFrame() {
  await new Promise((resolve) => {
    const limit = setTimeout(resolve, 100);
    requestAnimationFrame(() => resolve(clearTimeout(limit)));
  });
  await nextTask();
  bridge.scrolled = false;
}

/** Lets the page react to input. Where none of its code waits for a frame, drawing one changes nothing. */
export async function catchUp() {
  await nextTask();
  if (bridge.scrolled || askTracer({}).usesFrames) await nextFrame();
}

/**
 * Waits for the step's own timers of up to `limit` milliseconds, and no longer than that.
 * @param {number} limit
 */
export async function awaitTimers(limit) {
  const until = performance.now() + limit;
  await catchUp();
  for (let work = askTracer({}); work.soonest >= 0 && work.soonest <= limit; work = askTracer({})) {
    const late = performance.now() > until;
    await nextFrame();
    if (late) return;
  }
}
