// Remembers which fields have ever been secure, since an eye button does not end a secret.

import { descend, type Fiber, type Props, propsOf } from "./fiber";

const secure = new WeakSet<Fiber>();
/** An element of a secure field may have been made since the last search. */
let isSearchDue = true;

function asksForSecrecy(props: Props): boolean {
  return !!props.secureTextEntry || props.type === "password";
}

export function noteElement(props: Props): void {
  if (asksForSecrecy(props)) isSearchDue = true;
}

/** Runs at every commit, because a field may be revealed before anyone reads the tree. */
export function noteSecureFields(tops: () => Fiber[]): void {
  if (!isSearchDue) return;
  isSearchDue = false;
  const visit = (fiber: Fiber) => {
    if (asksForSecrecy(propsOf(fiber))) secure.add(fiber);
    return true;
  };
  for (const top of tops()) descend(top, true, visit);
}

export function wasEverSecure(fiber: Fiber): boolean {
  if (asksForSecrecy(propsOf(fiber))) secure.add(fiber);
  return secure.has(fiber) || (!!fiber.alternate && secure.has(fiber.alternate));
}

export function secretOf(fiber: Fiber): string | null {
  if (!wasEverSecure(fiber)) return null;
  const { value, text, defaultValue } = propsOf(fiber);
  const secret = value ?? text ?? defaultValue;
  return typeof secret === "string" && secret ? secret : null;
}
