// Reads what one commit rendered, and why. It goes only where React went.
//
// A render is counted when React commits it. Strict Mode's second call adds none, and neither does
// a component that `memo` or the React Compiler let React skip.

import {
  type Context,
  descend,
  type Fiber,
  type FiberRoot,
  idOf,
  isComponent,
  isHost,
  nameOf,
  ownerOf,
  propsOf,
  Tag,
} from "../fiber";
import type { CauseKind } from "../protocol";
import { secretOf } from "../secure";
import { stackOf } from "../stacks";
import { type Component, describedComponentOf } from "./components";
import { isAlike } from "./differences";
import { noteSecret } from "./edits";
import { type Renders, record } from "./journal";
import { takeUpdates } from "./setters";
import { changedState, type RawChange, worded } from "./state";

/** React's flag on a fiber whose component ran, and whose result was used. */
const PERFORMED_WORK = 1;
/** Enough for a style. */
const COMPARED_VALUES = 24;
const MOST_CAUSES = 24;

interface Commit {
  renders: Map<Component, Renders>;
  changes: RawChange[];
  /** The stack of the provider that last gave each context a new value. */
  providers: Map<Context, number | null>;
}

/** The components around a fiber that rendered again, innermost first. */
interface Around {
  renders: Renders | null;
  hasDrawn: boolean;
  outer: Around | null;
}

export function recordCommit(root: FiberRoot): void {
  const commit: Commit = { renders: new Map(), changes: [], providers: new Map() };
  const top = root.current;
  if (top.child === top.alternate?.child) return;
  const start: Around = { renders: null, hasDrawn: true, outer: null };
  descend(top, start, (fiber, around) => {
    const old = fiber.alternate;
    if (isHost(fiber) && fiber.memoizedProps !== old?.memoizedProps) noteSecret(secretOf(fiber));
    if (!old) {
      if (isComponent(fiber)) rendersOf(commit, describedComponentOf(fiber)).mounts++;
      else if (isHost(fiber) || fiber.tag === Tag.text) markDrawn(around);
      return around;
    }
    if (!around.hasDrawn && (fiber.index !== old.index || drawsOtherwise(fiber, old))) {
      markDrawn(around);
    }
    const inner = isComponent(fiber) ? visitComponent(commit, fiber, old, around) : around;
    if (fiber.tag === Tag.provider) visitProvider(commit, fiber, old);
    if (fiber.deletions?.length) markDrawn(inner);
    return fiber.child === old.child ? undefined : inner;
  });
  record({ type: "commit", renders: commit.renders, changes: worded(commit.changes) });
}

function rendersOf(commit: Commit, component: Component): Renders {
  let renders = commit.renders.get(component);
  if (!renders) {
    renders = { mounts: 0, ids: [], drawn: 0, causes: new Map() };
    commit.renders.set(component, renders);
  }
  return renders;
}

function markDrawn(innermost: Around): void {
  for (let at: Around | null = innermost; at?.renders && !at.hasDrawn; at = at.outer) {
    at.hasDrawn = true;
    at.renders.drawn++;
  }
}

/** A new handler draws nothing, and a host's child elements have fibers of their own. */
function drawsOtherwise(fiber: Fiber, old: Fiber): boolean {
  if (fiber.tag === Tag.offscreen) return !fiber.memoizedState !== !old.memoizedState;
  if (fiber.memoizedProps === old.memoizedProps) return false;
  if (!isHost(fiber)) return fiber.tag === Tag.text;
  const [before, after] = [propsOf(old), propsOf(fiber)];
  const isIdle = (name: string, value: unknown) =>
    typeof value === "function" || (name === "children" && typeof value === "object");
  return changedProps(fiber, old).some(
    (name) =>
      !(isIdle(name, before[name]) && isIdle(name, after[name])) &&
      !isAlike(before[name], after[name], { left: 4 * COMPARED_VALUES }),
  );
}

function changedProps(fiber: Fiber, old: Fiber): string[] {
  const [before, after] = [propsOf(old), propsOf(fiber)];
  const changed: string[] = [];
  if (before === after) return changed;
  for (const name in after) if (!Object.is(before[name], after[name])) changed.push(name);
  for (const name in before) if (!(name in after) && before[name] !== undefined) changed.push(name);
  return changed;
}

function visitProvider(commit: Commit, fiber: Fiber, old: Fiber): void {
  if (Object.is(propsOf(fiber).value, propsOf(old).value)) return;
  // Before React 19, a provider's type only points at its context.
  const type = fiber.type as Context & { _context?: Context };
  commit.providers.set(type._context ?? type, stackOf(fiber));
}

function visitComponent(commit: Commit, fiber: Fiber, old: Fiber, around: Around): Around {
  const updates = takeUpdates(fiber);
  if (!(fiber.flags & PERFORMED_WORK)) return around;
  const component = describedComponentOf(fiber);
  const renders = rendersOf(commit, component);
  renders.ids.push(idOf(fiber));
  let hasCause = false;
  const blame = (kind: CauseKind, name: string, stack: number | null = null) => {
    hasCause = true;
    const key = `${kind} ${name} ${stack}`;
    const cause = renders.causes.get(key);
    if (cause) cause.count++;
    else if (renders.causes.size < MOST_CAUSES) {
      renders.causes.set(key, { kind, name, stack, count: 1 });
    }
  };

  const state = changedState(fiber, old);
  for (const it of state) commit.changes.push({ ...it, fiber, component, provider: null, updates });
  // A class's `forceUpdate` changes nothing that could be compared.
  if (state.length > 0 || (fiber.tag === Tag.class && updates?.length)) blame("state", "");

  const contexts: Context[] = [];
  let [read, was] = [fiber.dependencies?.firstContext, old.dependencies?.firstContext];
  for (; read && was; read = read.next, was = was.next) {
    const { context, memoizedValue: after } = read;
    if (was.context !== context || Object.is(was.memoizedValue, after)) continue;
    if (contexts.includes(context)) continue;
    contexts.push(context);
    const [name, provider] = [context.displayName ?? "", commit.providers.get(context) ?? null];
    blame("context", name, provider);
    const change = { name, provider, before: was.memoizedValue, after, updates: undefined };
    commit.changes.push({ ...change, fiber, component, hook: "context", position: -1 });
  }

  const [before, after] = [propsOf(old), propsOf(fiber)];
  for (const name of changedProps(fiber, old)) blame(kindOfProp(before[name], after[name]), name);
  if (!hasCause) {
    const owner = before === after ? null : ownerOf(fiber);
    blame(before === after ? "state" : "parent", owner ? nameOf(owner) : "");
  }
  return { renders, hasDrawn: false, outer: around };
}

function kindOfProp(before: unknown, after: unknown): CauseKind {
  if (typeof before === "function" && typeof after === "function") return "functionProp";
  return isAlike(before, after, { left: COMPARED_VALUES }) ? "equalProp" : "prop";
}
