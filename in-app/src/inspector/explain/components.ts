// What is known of each kind of component. Only the server can tell the user's from a library's,
// by where the component's elements and hooks were written.

import { type Fiber, nameOf, ownerOf } from "../fiber";
import { stackOf } from "../stacks";
import type { Trace } from "./traces";

/** A component that draws anything of its own returns it among its first children. */
const CHILDREN_SEARCHED = 8;

export interface Component {
  name: string;
  /** That of one element of this kind. */
  stack: number | null;
  /** That of an element which it made. */
  rendered: number | null;
  /** Where each hook that holds state is called, by its place in React's list. */
  hooks: (Trace | undefined)[];
}

const known = new WeakMap<object, Component>();

/** Safe while the fiber is rendering. */
export function componentOf(fiber: Fiber): Component {
  const type = fiber.type as object;
  let component = known.get(type);
  if (!component) {
    component = { name: "", stack: null, rendered: null, hooks: [] };
    known.set(type, component);
  }
  return component;
}

/** For a fiber that has been committed. */
export function describedComponentOf(fiber: Fiber): Component {
  const component = componentOf(fiber);
  component.name ||= nameOf(fiber);
  component.stack ??= stackOf(fiber);
  component.rendered ??= stackOfOwnChild(fiber);
  return component;
}

function stackOfOwnChild(fiber: Fiber): number | null {
  let child = fiber.child;
  for (let left = CHILDREN_SEARCHED; child && left > 0; left--, child = child.sibling) {
    const owner = child._debugStack && ownerOf(child);
    if (owner && (owner === fiber || owner === fiber.alternate)) return stackOf(child);
  }
  return null;
}
