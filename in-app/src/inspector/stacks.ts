// Numbers the distinct stacks at which JSX ran, so that each is sent once.
//
// A fiber keeps the stack of the element that mounted it. That is the wrong line once another
// element reuses the fiber, as after Fast Refresh or in `done ? <Text /> : <Text />`. The latest
// element is therefore looked up by its props, which it shares with the fiber.

import { descend, elementFiber, type Fiber, type Props, propsOf } from "./fiber";
import type { Stack } from "./protocol";
import { run } from "./run";
import { noteElement } from "./secure";

const CANDIDATE_FRAMES = 12;
/** What follows these frames is React's or Metro's own machinery. */
const BOTTOM_FRAME = /react[-_]stack[-_]bottom[-_]frame|loadModuleImplementation/;

export interface JsxElement {
  props: object;
  _debugStack?: Error | null;
}

const latest = new WeakMap<object, { error: Error; age: number }>();
const numberOfError = new WeakMap<Error, number | null>();
const numberOfStack = new Map<string, number>();
const hasOwn = Object.prototype.hasOwnProperty;

export const stacks: Stack[] = [];

function remember(value: unknown, age: number): void {
  if (typeof value !== "object" || !value || !hasOwn.call(value, "_debugStack")) return;
  const { props, _debugStack: error } = value as JsxElement;
  if (typeof props !== "object" || !props) return;
  noteElement(props as Props);
  if (error) latest.set(props, { error, age });
}

/**
 * Development React freezes every element that it creates, which is the one place to see them all.
 * Wrapping the JSX runtime instead would put our frame on top of React's own owner stacks.
 */
export function watchElements(): void {
  const freeze = Object.freeze;
  Object.freeze = ((value: unknown) => {
    remember(value, run.refreshed);
    return freeze(value);
  }) as typeof Object.freeze;
}

/** Recovers what it can of the elements that were created before `watchElements`. */
export function adoptElements(top: Fiber): void {
  const adopt = (child: unknown): void => {
    if (Array.isArray(child)) child.forEach(adopt);
    else if (child && !latest.has((child as JsxElement).props)) remember(child, 0);
  };
  descend(top, true, (fiber) => {
    adopt(propsOf(fiber).children);
    return true;
  });
}

export function stackOf(fiber: Fiber): number | null {
  const made = elementFiber(fiber);
  const element = latest.get(propsOf(made));
  const fresh = element ? numbered(element.error, element.age) : null;
  return fresh ?? (made._debugStack ? numbered(made._debugStack, 0) : null);
}

/** For an element that has no fiber. */
export function stackOfElement({ props, _debugStack: error }: JsxElement): number | null {
  return error ? numbered(error, latest.get(props)?.age ?? 0) : null;
}

function numbered(error: Error, age: number): number | null {
  let number = numberOfError.get(error);
  if (number === undefined) {
    // The first frame is the JSX factory's.
    const text = framesOf(String(error.stack), 1, CANDIDATE_FRAMES);
    number = text ? intern(text, age) : null;
    numberOfError.set(error, number);
  }
  return number;
}

/** Drops the message, the first `skipped` frames, and everything below the component. */
export function framesOf(stack: string, skipped: number, most: number): string {
  const bottom = stack.search(BOTTOM_FRAME);
  const lines = (bottom < 0 ? stack : stack.slice(0, stack.lastIndexOf("\n", bottom))).split("\n");
  const top = stack.startsWith("Error") ? 1 : 0;
  // Past 10,000 elements in one render, React hands out a placeholder.
  if (lines[top]?.includes("UnknownOwner")) return "";
  return lines.slice(top + skipped, top + skipped + most).join("\n");
}

export function intern(text: string, refreshed: number): number {
  // Only a hot module keeps its URL while its code changes.
  const age = text.includes("shallow=true") ? refreshed : 0;
  const key = `${age} ${text}`;
  let number = numberOfStack.get(key);
  if (number === undefined) {
    number = stacks.push([text, age]) - 1;
    numberOfStack.set(key, number);
  }
  return number;
}
