// Reads the hooks that hold state, and learns where each is called.
//
// React keeps no such place. Calling the component again, as DevTools does, would repeat its side
// effects, so the place is noted once for each kind of component, during a real render.

import { type Fiber, Tag } from "../fiber";
import type { HookKind } from "../protocol";
import type { RendererInternals } from "../roots";
import { componentOf } from "./components";
import { traceHere } from "./traces";

/** `notePlace` and the wrapper. */
const OUR_FRAMES = 2;

export interface Hook {
  memoizedState: unknown;
  queue: Queue | null;
  next: Hook | null;
}

export interface Queue {
  dispatch?: unknown;
  lastRenderedReducer?: { name: string } | null;
  /** For an external store: what was last rendered, and how to read it again. */
  value?: unknown;
  getSnapshot?: () => unknown;
}

type UseHook = (first: unknown, second: unknown, third: unknown) => unknown;
type Dispatcher = Record<string, UseHook | undefined>;

const watched = new WeakSet<object>();

export function firstHook(fiber: Fiber): Hook | null {
  return fiber.tag === Tag.class ? null : (fiber.memoizedState as Hook | null);
}

export function kindOfHook({ getSnapshot, lastRenderedReducer }: Queue): HookKind {
  if (getSnapshot) return "store";
  return lastRenderedReducer?.name === "basicStateReducer" ? "state" : "reducer";
}

/** React calls hooks through whichever dispatcher is in `H`, and has a few of them. */
export function watchHooks({ currentDispatcherRef: shared, getCurrentFiber }: RendererInternals) {
  if (!shared || !getCurrentFiber || watched.has(shared)) return;
  watched.add(shared);
  // Another tool that watches it keeps it.
  if (!Object.getOwnPropertyDescriptor(shared, "H")?.writable) return;
  let current = Reflect.get(shared, "H") as Dispatcher | null;
  Object.defineProperty(shared, "H", {
    configurable: true,
    enumerable: true,
    get: () => current,
    set(dispatcher: Dispatcher | null) {
      current = dispatcher;
      if (!dispatcher || watched.has(dispatcher)) return;
      watched.add(dispatcher);
      // React's own dispatchers have it; a tool's may be a proxy.
      if (Object.getOwnPropertyDescriptor(dispatcher, "useState"))
        wrap(dispatcher, getCurrentFiber);
    },
  });
}

function wrap(dispatcher: Dispatcher, rendering: () => Fiber | null): void {
  ["useState", "useReducer", "useSyncExternalStore"].forEach((name) => {
    const use = dispatcher[name];
    if (!use) return;
    const isStore = name === "useSyncExternalStore";
    Reflect.set(dispatcher, name, (first: unknown, second: unknown, third: unknown) => {
      const result = use.call(dispatcher, first, second, third);
      notePlace(rendering(), isStore, result);
      return result;
    });
  });
}

/** The hook that has just run ends the fiber's list, but for the effect that subscribes a store. */
function notePlace(fiber: Fiber | null, isStore: boolean, result: unknown): void {
  let hook = fiber && isFunction(fiber) ? firstHook(fiber) : null;
  if (!fiber || !hook) return;
  let position = 0;
  for (; hook.next && (!isStore || hook.next.next); position++) hook = hook.next;
  const { hooks } = componentOf(fiber);
  if (hooks[position]) return;
  // Strict Mode's second pass finds the whole list there already.
  const isIt = isStore
    ? !!hook.queue?.getSnapshot && Object.is(hook.memoizedState, result)
    : !!hook.queue && hook.queue.dispatch === (result as unknown[])[1];
  if (isIt) hooks[position] = traceHere(OUR_FRAMES);
}

function isFunction({ tag }: Fiber): boolean {
  return tag === Tag.function || tag === Tag.forwardRef || tag === Tag.simpleMemo;
}
