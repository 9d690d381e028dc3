// Sees a page's events before React does, and so knows which handler each is about to reach.

import { fiberOf } from "../dom";
import { type Fiber, isHost, ownerOf, propsOf } from "../fiber";
import { wasEverSecure } from "../secure";
import { noteSecret } from "./edits";
import { currentOf, type HandlerName, noteHandler, watchPresses } from "./handlers";
import { quietly } from "./quietly";

export function watchDomEvents(): void {
  const listen = <E extends Event>(type: string, heard: (target: Fiber, event: E) => void) => {
    const listener = (event: Event) => {
      const target = fiberOf(event.composedPath()[0] as Node);
      if (target) quietly(() => heard(target, event as E));
    };
    addEventListener(type, listener, { capture: true, passive: true });
  };
  listen("touchstart", watchPresses);
  listen("mousedown", watchPresses);
  listen("click", click);
  listen("input", input);
  listen("keydown", keyDown);
  listen("submit", (target) => bubble(target, "onSubmit"));
}

/** The nearest host that listens. */
function listenerOf(target: Fiber, name: HandlerName): Fiber | null {
  const known = new Map<Fiber, Fiber>();
  let fiber: Fiber | null = currentOf(target, known);
  while (fiber && !(isHost(fiber) && propsOf(fiber)[name])) {
    fiber = fiber.return && currentOf(fiber.return, known);
  }
  return fiber;
}

function bubble(target: Fiber, name: HandlerName): void {
  const host = listenerOf(target, name);
  if (host) noteHandler(host, name, propsOf(host)[name]);
}

/** React reports a change of these at the click. */
function isToggle({ stateNode }: Fiber): boolean {
  return stateNode instanceof HTMLInputElement && /^(checkbox|radio)$/.test(stateNode.type);
}

function click(target: Fiber): void {
  if (isToggle(target)) bubble(target, "onChange");
  const responders = watchPresses(target);
  const host = listenerOf(target, "onClick");
  const handler = host && propsOf(host).onClick;
  // A responder says for itself whether it calls `onPress`.
  if (host && !responders.some((it) => it._eventHandlers?.onClick === handler)) {
    noteHandler(host, "onClick", handler);
  }
}

function input(target: Fiber): void {
  if (wasEverSecure(target)) noteSecret((target.stateNode as HTMLInputElement).value);
  if (!isToggle(target)) bubble(target, "onChange");
}

/** react-native-web's `TextInput` makes `onSubmitEditing` of the Enter key. */
function keyDown(target: Fiber, { key, shiftKey, isComposing }: KeyboardEvent): void {
  watchPresses(target);
  const owner = key === "Enter" && !shiftKey && !isComposing ? ownerOf(target) : null;
  if (!owner || !/^(input|textarea)$/.test(target.type as string)) return;
  const { onSubmitEditing, multiline, blurOnSubmit } = propsOf(currentOf(owner));
  if (onSubmitEditing && (blurOnSubmit || !multiline)) {
    noteHandler(owner, "onSubmitEditing", onSubmitEditing);
  }
}
