// What the app tells a server unasked, through a debugger's bindings or the bridge's sockets.

import { COMMIT_BINDING, NOTICE_BINDING, type Notice } from "../generated/protocol";
import type { Inspector } from "./protocol";

export const listeners: Inspector["listeners"] = [];

// Held now, because an app may replace it.
const { stringify } = JSON;

export function notify(notice: Notice): void {
  call(NOTICE_BINDING, wellFormedJson(notice));
}

export function announceCommit(run: string): void {
  call(COMMIT_BINDING, run);
}

function call(name: string, payload: string): void {
  const binding = Reflect.get(globalThis, name) as ((payload: string) => void) | undefined;
  for (const listener of [() => binding?.(payload), ...listeners]) {
    try {
      listener(name, payload);
    } catch {
      // A debugger that has left must not break the app.
    }
  }
}

/** Cutting text can split a surrogate pair, whose escaped half a strict parser refuses. */
export function wellFormedJson(value: unknown): string {
  const json = stringify(value);
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(\\|ud[89a-f][0-9a-f]{2})/g, (whole, escaped) =>
    escaped === "\\" ? whole : "\ufffd",
  );
}
