// What the app tells a server unasked, through a debugger's binding or the bridge's sockets.

import type { Inspector, Notice } from "./protocol";

const BINDING = "__agentSimulatorNotify";

export const listeners: Inspector["listeners"] = [];

export function notify(notice: Notice): void {
  const binding = Reflect.get(globalThis, BINDING) as Inspector["listeners"][0] | undefined;
  for (const listener of binding ? [binding, ...listeners] : listeners) {
    try {
      listener(wellFormedJson(notice));
    } catch {
      // A debugger that has left must not break the app.
    }
  }
}

/** Cutting text can split a surrogate pair, whose escaped half a strict parser refuses. */
export function wellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(\\|ud[89a-f][0-9a-f]{2})/g, (whole, escaped) =>
    escaped === "\\" ? whole : "\ufffd",
  );
}
