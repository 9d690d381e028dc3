// The changes of state and context behind the renders of one commit.

import { type Fiber, idOf, Tag } from "../fiber";
import type { HookKind } from "../protocol";
import type { Component } from "./components";
import { type Edit, editsBetween } from "./edits";
import { firstHook, kindOfHook } from "./hooks";
import type { Change } from "./journal";
import { asItWas } from "./mutations";
import { settersAmong } from "./setters";
import type { Trace } from "./traces";

const MOST_CHANGES = 200;

/** A change whose values are still the app's own. */
export interface RawChange {
  fiber: Fiber;
  component: Component;
  hook: HookKind;
  position: number;
  name: string;
  provider: number | null;
  before: unknown;
  after: unknown;
  updates: Trace[] | undefined;
}

type Found = Pick<RawChange, "hook" | "position" | "name" | "before" | "after">;

/** The hooks of a fiber that hold another value than before, or the state of a class. */
export function changedState(fiber: Fiber, old: Fiber): Found[] {
  const found: Found[] = [];
  if (fiber.tag === Tag.class && fiber.memoizedState !== old.memoizedState) {
    const [before, after] = [old.memoizedState, fiber.memoizedState];
    found.push({ hook: "class", position: -1, name: "", before, after });
  }
  let [hook, was] = [firstHook(fiber), firstHook(old)];
  for (let position = 0, number = 0; hook && was; position++, hook = hook.next, was = was.next) {
    if (!hook.queue) continue;
    number++;
    const [before, after] = [was.memoizedState, hook.memoizedState];
    if (Object.is(before, after)) continue;
    found.push({ hook: kindOfHook(hook.queue), position, name: `#${number}`, before, after });
  }
  return found;
}

/** Many components read one context or one store, so each pair of values is compared once. */
export function worded(changes: RawChange[]): Change[] {
  const known = new Map<unknown, { before: unknown; edits: Edit[] }>();
  const own = changes.filter(({ hook }) => hook !== "context");
  const kept = own.concat(changes.filter(({ hook }) => hook === "context")).slice(0, MOST_CHANGES);
  return kept.map(
    ({ fiber, component, hook, position, name, provider, before, after, updates }) => {
      let pair = known.get(after);
      if (!pair || pair.before !== before) {
        const edits = editsBetween(before, after);
        // The old value may have been mutated, and then copied.
        pair = { before, edits: edits.length > 0 ? edits : editsBetween(asItWas(before), after) };
        known.set(after, pair);
      }
      const setters = updates ? settersAmong(updates, hook === "store") : [];
      const [id, edits] = [idOf(fiber), pair.edits];
      return { kind: "set", component, id, hook, position, name, provider, setters, edits };
    },
  );
}
