// React's scheduler works in slices: each posts a message to its own channel to get the next.
// A run of slices is counted, or is background, as a whole.

import { isCounted, judgeEventsOf, lastCountedAt } from "./cause";

/** A run that was this old when the input came is a loop, not a render that the input joined. */
const ENDLESS_MS = 1000;

interface Run {
  began: number;
  /** The mark since which it is counted. */
  countedSince?: object;
}

const runs = new WeakMap<EventTarget, Run>();
let mark = {};
let hasPostedCounted = false;
let posts = 0;
let posting: Set<Run> | undefined;

export function forgetSlices() {
  mark = {};
}

/** Of all messages so far, counted or not. */
export function postCount(): number {
  return posts;
}

/** Whether counted work posted a message since the last call. */
export function takePosted(): boolean {
  const was = hasPostedCounted;
  hasPostedCounted = false;
  return was;
}

/** Whether one run, counted or not, lasts all through `wait`. An animation's runs are shorter. */
export async function isSlicingThrough(wait: () => Promise<void>): Promise<boolean> {
  const start = performance.now();
  const posted = posting ?? new Set<Run>();
  posting = posted;
  await wait();
  posting = undefined;
  return [...posted].some((run) => run.began <= start);
}

function isRunCounted(run: Run): boolean {
  // A scheduler that is running takes on new work without posting again.
  const joinedAfter = lastCountedAt() - run.began;
  if (joinedAfter >= 0 && joinedAfter < ENDLESS_MS) run.countedSince = mark;
  return run.countedSince === mark;
}

export function watchSlices() {
  window.MessageChannel = class MessageChannel extends window.MessageChannel {
    constructor() {
      super();
      const run: Run = { began: performance.now(), countedSince: mark };
      for (const port of [this.port1, this.port2]) {
        runs.set(port, run);
        judgeEventsOf(port, () => isRunCounted(run));
      }
    }
  };
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (this: MessagePort, ...message: unknown[]) {
    const run = runs.get(this);
    const source = window.event?.target;
    const counted = isCounted();
    if (run && !(source && runs.get(source) === run)) {
      run.began = performance.now();
      run.countedSince = counted ? mark : undefined;
    }
    if (run) posting?.add(run);
    posts++;
    hasPostedCounted ||= counted;
    Reflect.apply(post, this, message);
  };
}
