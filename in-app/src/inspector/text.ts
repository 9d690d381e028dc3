// The text that a host draws.

import { descend, type Fiber, isHost, propsOf, Tag } from "./fiber";

const MAX_TEXT = 300;

/** The text of a host that holds some itself, with that of the spans inside it. */
export function textOf(host: Fiber): string | null {
  let own = inlineText(host);
  if (own) return own.slice(0, MAX_TEXT);
  descend(host, true, (fiber) => {
    if (fiber.tag === Tag.text) own += fiber.memoizedProps;
    // Fabric draws a span as part of its paragraph, so the span has no box of its own.
    return !isHost(fiber) || fiber.type === "RCTVirtualText" || undefined;
  });
  if (!own) return null;
  let whole = "";
  descend(host, true, (fiber) => {
    whole += fiber.tag === Tag.text ? fiber.memoizedProps : isHost(fiber) ? inlineText(fiber) : "";
    return whole.length < MAX_TEXT || undefined;
  });
  return whole.slice(0, MAX_TEXT);
}

/** React DOM makes no fiber for a host's only child when that is text. */
function inlineText(host: Fiber): string {
  const { children } = propsOf(host);
  const isText = typeof children === "string" || typeof children === "number";
  return isText && !host.child ? String(children) : "";
}
