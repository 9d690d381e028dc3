// Finds state that changed behind React's back. Just before a handler runs, the objects that
// components hold as state are copied; one that later differs from its copy was mutated in place.

import { descend, type Fiber, idOf, isComponent } from "../fiber";
import { topFibers } from "../roots";
import { run } from "../run";
import { describedComponentOf } from "./components";
import { copyOf, differences, isCollection, isPlain } from "./differences";
import { editOf } from "./edits";
import { firstHook, type Hook, kindOfHook, type Queue } from "./hooks";
import type { Change } from "./journal";
import { type Trace, traceHere } from "./traces";

const COPIED_VALUES = 20_000;
const MOST_NOTICES = 20;
const MOST_FOUND = 50;

/** A copy's key is its original, or the store that gave it, so it goes when that does. */
let baseline: { at: number; copies: WeakMap<object, Copy>; notices: number } | undefined;
const wrappers = new WeakSet<object>();

interface Copy {
  value: unknown;
  /** The code that told a store's subscribers of a change, although this value stayed. */
  setter?: Trace;
}

function eachStateHook(visit: (fiber: Fiber, hook: Hook, position: number, n: number) => void) {
  for (const top of topFibers()) {
    descend(top, true, (fiber) => {
      let hook = isComponent(fiber) ? firstHook(fiber) : null;
      for (let position = 0, number = 0; hook; position++, hook = hook.next) {
        if (hook.queue) visit(fiber, hook, position, ++number);
      }
      return true;
    });
  }
}

export function copyState(): void {
  const [copies, budget] = [new WeakMap<object, Copy>(), { left: COPIED_VALUES }];
  baseline = undefined;
  eachStateHook((_, { memoizedState: value, queue }) => {
    if (queue?.getSnapshot && isSimple(value)) {
      copies.set(queue, { value: snapshotOf(queue.getSnapshot, value) });
    }
    if (!isPlain(value) && !isCollection(value)) return;
    if (!copies.has(value)) copies.set(value, { value: copyOf(value, budget) });
    watchNotices(queue as Queue);
  });
  baseline = { at: run.age(), copies, notices: 0 };
}

/** What an object held when the last handler began. */
export function asItWas(value: unknown): unknown {
  return baseline?.copies.get(value as object)?.value ?? value;
}

/** React reads a store through this function only when the store says that it has changed. */
function watchNotices(store: Queue): void {
  const { getSnapshot } = store;
  if (!getSnapshot || wrappers.has(getSnapshot)) return;
  store.getSnapshot = () => {
    const value = getSnapshot();
    const copy = value === store.value ? baseline?.copies.get(value as object) : undefined;
    if (baseline && copy && !copy.setter && baseline.notices++ < MOST_NOTICES) {
      copy.setter = traceHere(1);
    }
    return value;
  };
  wrappers.add(store.getSnapshot);
}

/** What has changed unseen since the last handler, if that ran between these ages. */
export function unseenChanges(first: number, last: number): Change[] {
  const since = baseline;
  if (!since || since.at < first || since.at > last) return [];
  const changes: Change[] = [];
  // Reading a store here must not pass for its notice.
  baseline = undefined;
  try {
    eachStateHook((fiber, hook, position, number) => {
      const found = changes.length < MOST_FOUND && unseenChangeOf(fiber, hook, since.copies);
      if (!found) return;
      const [component, id] = [describedComponentOf(fiber), idOf(fiber)];
      const place = { hook: kindOfHook(hook.queue as Queue), position, name: `#${number}` };
      changes.push({ ...found, ...place, component, id, provider: null });
    });
  } finally {
    baseline = since;
  }
  return changes;
}

function unseenChangeOf(
  fiber: Fiber,
  { memoizedState: held, queue }: Hook,
  copies: WeakMap<object, Copy>,
): Pick<Change, "kind" | "edits" | "setters"> | undefined {
  if (!isSimple(held)) {
    const copy = copies.get(held as object);
    const edits = copy ? differences(copy.value, held).found.map(editOf) : [];
    if (edits.length === 0) return undefined;
    return { kind: "mutated", edits, setters: copy?.setter ? [copy.setter] : [] };
  }
  const earlier = queue && copies.get(queue);
  if (!queue?.getSnapshot || !earlier || fiber.lanes !== 0) return undefined;
  const now = snapshotOf(queue.getSnapshot, held);
  if (Object.is(now, held) || Object.is(now, earlier.value)) return undefined;
  return {
    kind: "unannounced",
    edits: [editOf({ path: "", before: held, after: now })],
    setters: [],
  };
}

/** A store may keep quiet about an object on purpose, knowing which of its fields were read. */
function isSimple(value: unknown): boolean {
  return Object(value) !== value;
}

function snapshotOf(getSnapshot: () => unknown, fallback: unknown): unknown {
  try {
    return getSnapshot();
  } catch {
    // A selector may fail on state that React would never give it.
    return fallback;
  }
}
