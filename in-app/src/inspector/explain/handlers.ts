// Notes that a handler ran, with the props through which it came down to the control.

import {
  type Fiber,
  type FiberRoot,
  isComponent,
  nameOf,
  ownerOf,
  ownValue,
  propsOf,
  Tag,
} from "../fiber";
import type { HandlerOwner } from "../protocol";
import { run } from "../run";
import { stackOf } from "../stacks";
import { firstHook } from "./hooks";
import { record } from "./journal";
import { copyState } from "./mutations";
import { quietly } from "./quietly";

const MOST_OWNERS = 32;
/** Keystrokes closer together than this share one copy of the state. */
const TYPING_PAUSE_MS = 500;

/** The props that serve each kind of event, as components rename it on the way down. */
const PROPS = {
  onPress: ["onPress", "onClick"],
  onLongPress: ["onLongPress"],
  onClick: ["onPress", "onClick"],
  onChange: ["onChangeText", "onValueChange", "onChange"],
  onSubmitEditing: ["onSubmitEditing"],
  onSubmit: ["onSubmit"],
  onRefresh: ["onRefresh"],
  onRequestClose: ["onRequestClose"],
};

export type HandlerName = keyof typeof PROPS;

/** React Native's `Pressability`, or react-native-web's `PressResponder`. */
interface Responder {
  _config: Record<string, unknown>;
  _eventHandlers: { onClick?: unknown } | null;
}

const watched = new WeakSet<Responder>();
let lastChange = -Infinity;

/** Call it just before the handler runs. */
export function noteHandler(fiber: Fiber, name: HandlerName, handler: unknown): void {
  record({ type: "handler", owners: ownersOf(fiber, name, handler) });
  const now = run.age();
  if (name !== "onChange" || now - lastChange > TYPING_PAUSE_MS) copyState();
  lastChange = name === "onChange" ? now : -Infinity;
}

/** Innermost first. The server decides which is the user's. */
function ownersOf(innermost: Fiber, name: HandlerName, handler: unknown): HandlerOwner[] {
  const owners: HandlerOwner[] = [];
  const mounted = new Map<Fiber, Fiber>();
  let passed = handler;
  let fiber: Fiber | null = innermost;
  for (; fiber && owners.length < MOST_OWNERS; fiber = ownerOf(fiber)) {
    fiber = currentOf(fiber, mounted);
    const props = propsOf(fiber);
    const isLinked = owners.length === 0 || passed !== undefined;
    const same = passed ? Object.keys(props).find((key) => props[key] === passed) : undefined;
    const prop = same ?? PROPS[name].find((key) => isLinked && typeof props[key] === "function");
    owners.push({
      name: nameOf(fiber),
      stack: stackOf(fiber),
      prop: prop ?? null,
      isPassed: !!same,
    });
    passed = prop && props[prop];
  }
  return owners;
}

/** A link to a fiber may lead to the outdated one of its pair, which has old handlers. */
export function currentOf(fiber: Fiber, known = new Map<Fiber, Fiber>()): Fiber {
  const path: Fiber[] = [];
  let at = fiber;
  for (; at.return && !known.has(at); at = at.return) path.push(at);
  let current = known.get(at) ?? (at.tag === Tag.root && (at.stateNode as FiberRoot).current);
  for (const step of path.reverse()) {
    let child: Fiber | null = current ? current.child : null;
    while (child && child !== step && child !== step.alternate) child = child.sibling;
    if (!child) return fiber;
    current = child;
    known.set(child, child);
    if (child.alternate) known.set(child.alternate, child);
  }
  return current || fiber;
}

/**
 * Hears of the presses that a touch on `target` leads to, and gives the responders around it. A
 * touch alone proves nothing: a control may be disabled, or a list may take the touch from it.
 */
export function watchPresses(target: Fiber): Responder[] {
  const responders: Responder[] = [];
  for (let fiber: Fiber | null = target; fiber; fiber = fiber.return) {
    const responder = responderOf(fiber);
    if (!responder) continue;
    responders.push(responder);
    if (!watched.has(responder)) watchResponder(responder, fiber);
  }
  return responders;
}

function responderOf(fiber: Fiber): Responder | undefined {
  const isResponder = (value: unknown) =>
    !!ownValue(value, "_eventHandlers") && "_config" in (value as object);
  const held: unknown[] = [];
  if (fiber.tag === Tag.class) held.push(ownValue(fiber.memoizedState, "pressability"));
  else if (isComponent(fiber)) {
    for (let hook = firstHook(fiber); hook; hook = hook.next) {
      held.push(ownValue(hook.memoizedState, "current"));
    }
  }
  return held.find(isResponder) as Responder | undefined;
}

/** A responder reads its handler from `_config` at the moment that it calls it. */
function watchResponder(responder: Responder, fiber: Fiber): void {
  watched.add(responder);
  const noting = (config: Responder["_config"]) => {
    const copy = { ...config };
    (["onPress", "onLongPress"] as const).forEach((name) => {
      const handler = copy[name];
      if (typeof handler !== "function") return;
      copy[name] = (...values: unknown[]) => {
        quietly(() => noteHandler(fiber, name, handler));
        return handler(...values);
      };
    });
    return copy;
  };
  let config = noting(responder._config);
  Object.defineProperty(responder, "_config", {
    configurable: true,
    enumerable: true,
    get: () => config,
    set(fresh: Responder["_config"]) {
      config = noting(fresh);
    },
  });
}
