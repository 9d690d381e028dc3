// Copies props into bounded JSON. No getter runs, and a secure field's text never leaves the app.

import { ownValue, type Props } from "./fiber";

const MAX_DEPTH = 3;
const MAX_ENTRIES = 40;
const MAX_VALUES = 300;
const MAX_STRING = 200;

export function copyProps(props: Props, secrets: Set<string>): unknown {
  let budget = MAX_VALUES;

  function copy(value: unknown, depth: number): unknown {
    budget--;
    if (typeof value === "string") {
      if (secrets.has(value)) return "[secure]";
      return value.length > MAX_STRING ? `${value.slice(0, MAX_STRING)}…` : value;
    }
    if (typeof value === "function") return `[function ${value.name || "anonymous"}]`;
    if (typeof value === "boolean" || value === null || Number.isFinite(value)) return value;
    if (typeof value !== "object") return String(value);
    if (ownValue(value, "$$typeof")) return "[element]";
    if (Array.isArray(value)) {
      if (depth >= MAX_DEPTH || budget <= 0) return `[${value.length} items]`;
      const items = value.slice(0, MAX_ENTRIES).map((item) => copy(item, depth + 1));
      return value.length > MAX_ENTRIES
        ? [...items, `[${value.length - MAX_ENTRIES} more]`]
        : items;
    }
    const prototype = Object.getPrototypeOf(value);
    if (prototype && prototype !== Object.prototype) {
      return `[${prototype.constructor?.name || "object"}]`;
    }
    return depth >= MAX_DEPTH || budget <= 0 ? "[object]" : copyEntries(value, depth);
  }

  function copyEntries(value: object, depth: number): Props {
    const entries: Props = Object.create(null);
    const keys = Object.keys(value).filter((key) => ownValue(value, key) !== undefined);
    for (const key of keys.slice(0, MAX_ENTRIES)) {
      entries[key.slice(0, MAX_STRING)] = copy(ownValue(value, key), depth + 1);
    }
    if (keys.length > MAX_ENTRIES) entries["…"] = `[${keys.length - MAX_ENTRIES} more]`;
    return entries;
  }

  return copy(props, 0);
}
