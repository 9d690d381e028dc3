// The parts of React's internals that are read. Nothing here changes a fiber.

export type Props = Record<string, unknown>;

export interface Fiber {
  tag: number;
  key: string | null;
  type: unknown;
  stateNode: unknown;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  memoizedProps: unknown;
  memoizedState: unknown;
  /** Its place among its siblings. */
  index: number;
  flags: number;
  subtreeFlags: number;
  /** The lanes in which it has an update waiting. */
  lanes: number;
  /** The children that the last render removed. */
  deletions?: Fiber[] | null;
  dependencies?: { firstContext: ContextRead | null } | null;
  /** A server component's owner is not a fiber, and has no tag. */
  _debugOwner?: Fiber | { tag?: undefined } | null;
  _debugStack?: Error | null;
}

export interface FiberRoot {
  current: Fiber;
  /** Only in a development build. */
  pendingUpdatersLaneMap?: Set<Fiber>[];
}

export interface Context {
  displayName?: string;
}

interface ContextRead {
  context: Context;
  memoizedValue: unknown;
  next: ContextRead | null;
}

export const Tag = {
  function: 0,
  class: 1,
  root: 3,
  host: 5,
  text: 6,
  provider: 10,
  forwardRef: 11,
  memo: 14,
  simpleMemo: 15,
  offscreen: 22,
} as const;

export function isHost(fiber: Fiber): boolean {
  return fiber.tag === Tag.host;
}

/** A `memo` fiber is left out, because its child stands for the same component. */
export function isComponent({ tag }: Fiber): boolean {
  return (
    tag === Tag.function || tag === Tag.class || tag === Tag.forwardRef || tag === Tag.simpleMemo
  );
}

/** The fiber that was made from the JSX element. */
export function elementFiber(fiber: Fiber): Fiber {
  return fiber.return?.tag === Tag.memo ? fiber.return : fiber;
}

export function propsOf({ memoizedProps }: Fiber): Props {
  return typeof memoizedProps === "object" && memoizedProps ? (memoizedProps as Props) : {};
}

/** Runs no getter. */
export function ownValue(object: unknown, key: string): unknown {
  if (typeof object !== "object" || !object) return undefined;
  return Object.getOwnPropertyDescriptor(object, key)?.value;
}

export function ownerOf(fiber: Fiber): Fiber | null {
  const owner = elementFiber(fiber)._debugOwner;
  if (owner !== undefined) {
    if (!owner || owner.tag === undefined) return null;
    // What a context's consumer renders was written by the consumer's own owner.
    return isComponent(owner) ? owner : ownerOf(owner);
  }
  // A production build records no owners, so the component around the fiber stands in.
  let parent = fiber.return;
  while (parent && !isComponent(parent)) parent = parent.return;
  return parent;
}

export function nameOf(fiber: Fiber): string {
  return typeName(elementFiber(fiber).type) || typeName(fiber.type) || "Anonymous";
}

/** Fast Refresh's variable, which lends its name to the function in `memo(() => …)`. */
const TEMPORARY = /^_c\d*$/;

function typeName(type: unknown): string {
  if (typeof type === "string") return type;
  if (!type) return "";
  const { displayName, name, render } = type as Props;
  const own = displayName || name;
  return typeof own === "string" && own && !TEMPORARY.test(own) ? own : typeName(render);
}

const ids = new WeakMap<Fiber, number>();
// From a random start, so that an id kept across a reload names nothing. Ids must fit in 32 bits.
let lastId = Math.floor(Math.random() * 1e9);

/** React alternates between two fibers for each component; both get the same id. */
export function idOf(fiber: Fiber): number {
  let id = ids.get(fiber);
  if (id === undefined) {
    id = (fiber.alternate && ids.get(fiber.alternate)) || ++lastId;
    ids.set(fiber, id);
  }
  return id;
}

/**
 * Visits the fibers below `top` depth first, without recursion. What `visit` returns is handed to
 * the fiber's children; `undefined` skips them.
 */
export function descend<T>(
  top: Fiber,
  start: T,
  visit: (fiber: Fiber, inherited: T) => T | undefined,
): void {
  const fibers = top.child ? [top.child] : [];
  const values = [start];
  for (let fiber = fibers.pop(); fiber; fiber = fibers.pop()) {
    const inherited = values.pop() as T;
    if (fiber.sibling) {
      fibers.push(fiber.sibling);
      values.push(inherited);
    }
    const value = visit(fiber, inherited);
    if (value !== undefined && fiber.child) {
      fibers.push(fiber.child);
      values.push(value);
    }
  }
}
