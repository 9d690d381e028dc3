// Knows whether the code that runs now was set off by the input since the mark, or by background
// work such as a polling loop. Whatever that code begins belongs to the same cause.

/** Enough for the chains of `await` between a timer and the request that it leads to. */
const MICROTASK_TURNS = 32;
const INPUT_EVENTS = ["touchstart", "touchend", "click", "keydown", "input", "scroll"];

/** Objects whose events continue earlier work, each with whether that work is counted. */
const sources = new WeakMap<EventTarget, () => boolean>();
let background: object | undefined;
let lastCounted = -Infinity;

export function isCounted(): boolean {
  // The current event lasts through the microtasks that its listener queues.
  const source = window.event?.target;
  return (source && sources.get(source)?.()) ?? !background;
}

export function judgeEventsOf(source: EventTarget, isSourceCounted: () => boolean) {
  sources.set(source, isSourceCounted);
}

/** Sets the cause for the rest of this task, including the code that awaited it. */
export function resume(wasCounted: boolean) {
  if (wasCounted) {
    background = undefined;
    lastCounted = performance.now();
    return;
  }
  const task = {};
  background = task;
  const leaveAfter = (turns: number) => {
    if (background !== task) return;
    if (turns > 0) queueMicrotask(() => leaveAfter(turns - 1));
    else background = undefined;
  };
  leaveAfter(MICROTASK_TURNS);
}

/** When input, or work that it began, last ran. */
export function lastCountedAt(): number {
  return lastCounted;
}

export function forgetCauses() {
  lastCounted = -Infinity;
}

export function watchInput() {
  const note = (event: Event) => event.isTrusted && resume(true);
  for (const type of INPUT_EVENTS) addEventListener(type, note, { capture: true, passive: true });
}
