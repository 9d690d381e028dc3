// Stacks of the app's own calls, kept as text: an `Error` would hold on to each frame's closure.

import { errorHere } from "../call-stack";
import { run } from "../run";
import { framesOf, intern } from "../stacks";

/** A store's middleware can put this many frames between the user's call and React. */
const FRAMES = 24;
const MOST_SHARED = 500;

export interface Trace {
  text: string;
  /** The age of the run at the last Fast Refresh before it. */
  refreshed: number;
}

const shared = new Map<string, Trace>();

/** `callers` counts the inspector's own frames between this call and React's. */
export function traceHere(callers: number): Trace {
  const ours = callers + 2;
  const text = framesOf(String(errorHere(ours + FRAMES).stack), ours, FRAMES);
  let trace = shared.get(text);
  if (trace?.refreshed !== run.refreshed) {
    if (shared.size === MOST_SHARED) shared.clear();
    trace = { text, refreshed: run.refreshed };
    shared.set(text, trace);
  }
  return trace;
}

/** Only what is asked about goes into the table of stacks, which is never emptied. */
export function numberOf(trace: Trace | undefined): number | null {
  return trace?.text ? intern(trace.text, trace.refreshed) : null;
}
