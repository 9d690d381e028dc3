// Learns which code asked for each render, whatever it called: a setter, a dispatch or a store.
//
// For DevTools, a root keeps a set of the fibers that wait in each lane. React adds to it while
// the caller is still on the stack.

import type { Fiber, FiberRoot } from "../fiber";
import { type Trace, traceHere } from "./traces";

const MOST_FOR_A_FIBER = 4;
const MOST_FOR_A_COMMIT = 100;

interface Update {
  trace: Trace;
  lane: number;
  /** How many commits come before the first that can include it. */
  after: number;
}

const waiting = new WeakMap<Fiber, Update[]>();
const lastCommitted = new WeakMap<FiberRoot, Fiber>();
let commits = 0;
let captured = 0;

export function watchSetters(root: FiberRoot): void {
  if (lastCommitted.has(root)) return;
  lastCommitted.set(root, root.current);
  root.pendingUpdatersLaneMap?.forEach((fibers, index) => {
    const add = (fiber: Fiber) => {
      const updates = updatesOf(fiber) ?? [];
      if (updates.length < MOST_FOR_A_FIBER && captured++ < MOST_FOR_A_COMMIT) {
        // A layout effect runs before we hear of the commit that it is part of.
        const after = commits + (root.current === lastCommitted.get(root) ? 0 : 1);
        waiting.set(fiber, updates);
        updates.push({ trace: traceHere(1), lane: 1 << index, after });
      }
      return Set.prototype.add.call(fibers, fiber);
    };
    Object.defineProperty(fibers, "add", { value: add, configurable: true, writable: true });
  });
}

function updatesOf(fiber: Fiber): Update[] | undefined {
  return waiting.get(fiber) ?? (fiber.alternate ? waiting.get(fiber.alternate) : undefined);
}

/** Removes the updates that this commit has applied to the fiber. */
export function takeUpdates(fiber: Fiber): Trace[] | undefined {
  const updates = updatesOf(fiber);
  if (!updates?.length) return undefined;
  const later = updates.reduce((lanes, it) => (it.after > commits ? lanes | it.lane : lanes), 0);
  // A transition is still pending after an urgent render.
  const isApplied = (it: Update) => it.after <= commits && !(fiber.lanes & it.lane & ~later);
  const applied = updates.filter(isApplied);
  updates.splice(0, updates.length, ...updates.filter((it) => !isApplied(it)));
  return applied.map((it) => it.trace);
}

/** Those of the updates that can have changed a hook of this kind. */
export function settersAmong(updates: Trace[], isStore: boolean): Trace[] {
  return updates.filter(
    ({ text }) =>
      !text.includes("restorePendingUpdaters") && text.includes("forceStoreRerender") === isStore,
  );
}

export function endCommit(root: FiberRoot): void {
  lastCommitted.set(root, root.current);
  commits++;
  captured = 0;
}
