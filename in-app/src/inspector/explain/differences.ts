// Compares values within fixed bounds. No getter runs, and a class's instance is never entered.

import { fieldOf } from "../../values/fields";

const MOST_LEVELS = 5;
const MOST_VALUES = 2_000;
const MOST_DIFFERENCES = 10;
/** A short list of plain values reads best whole. */
const SHORT_LIST = 4;

export interface Difference {
  /** Such as `.items[2].done`; empty for the whole value. */
  path: string;
  before: unknown;
  after: unknown;
}

export interface Budget {
  left: number;
}

/** An array or an object literal, but no React element. */
export function isPlain(value: unknown): value is object {
  if (typeof value !== "object" || !value) return false;
  try {
    if (Array.isArray(value)) return true;
    const prototype = Object.getPrototypeOf(value);
    return (!prototype || prototype === Object.prototype) && !("$$typeof" in value);
  } catch {
    // A revoked proxy, such as a draft that escaped from Immer.
    return false;
  }
}

export function isCollection(value: unknown): value is Map<unknown, unknown> | Set<unknown> {
  try {
    return value instanceof Map || value instanceof Set;
  } catch {
    return false;
  }
}

function isPair(before: unknown, after: unknown): boolean {
  return isPlain(before) && isPlain(after) && Array.isArray(before) === Array.isArray(after);
}

function keysOf(value: object, most: number): string[] {
  if (!Array.isArray(value)) return Object.keys(value).slice(0, Math.max(most, 0));
  return Array.from({ length: Math.min(value.length, most) }, (_, index) => String(index));
}

/** The first few places where two values differ. `isWhole` says that all of both was compared. */
export function differences(before: unknown, after: unknown) {
  const found: Difference[] = [];
  const budget = { left: MOST_VALUES };

  function compare(path: string, old: unknown, fresh: unknown, levels: number): void {
    if (Object.is(old, fresh) || (typeof old === "function" && typeof fresh === "function")) return;
    if (isCollection(old) && isCollection(fresh) && hasSameEntries(old, fresh)) return;
    if (levels === 0 || !isPair(old, fresh) || (isShortList(old) && isShortList(fresh))) {
      if (!isAlike(old, fresh, { left: 2 * SHORT_LIST })) {
        found.push({ path, before: old, after: fresh });
      }
      return;
    }
    const [was, is] = [old as object, fresh as object];
    const isResized = Array.isArray(was) && was.length !== (is as unknown[]).length;
    if (isResized) compare(`${path}.length`, was.length, (is as unknown[]).length, 0);
    const count = found.length;
    for (const key of new Set([...keysOf(is, budget.left), ...keysOf(was, budget.left)])) {
      // After an insertion or a removal, every later item has moved.
      if (found.length >= MOST_DIFFERENCES || (isResized && found.length > count)) return;
      if (budget.left-- <= 0) return;
      const [a, b] = [fieldOf(was, key), fieldOf(is, key)];
      if (a === b) continue;
      const step = Array.isArray(was) ? `[${key}]` : `.${key.slice(0, 40)}`;
      compare(path + step, a, b, isResized ? 0 : levels - 1);
    }
  }

  compare("", before, after, MOST_LEVELS);
  return { found, isWhole: budget.left > 0 };
}

function isShortList(value: unknown): boolean {
  const isSimple = (item: unknown) => typeof item !== "object" || !item;
  return Array.isArray(value) && value.length <= SHORT_LIST && value.every(isSimple);
}

function hasSameEntries(old: Map<unknown, unknown> | Set<unknown>, fresh: typeof old): boolean {
  if (old.size !== fresh.size || old.size > MOST_VALUES) return false;
  const entries = Array.from(old.entries());
  return entries.every(([key, value]) =>
    fresh instanceof Map ? Object.is(fresh.get(key), value) : fresh.has(key),
  );
}

/** Whether two values hold the same data. Past the budget, they count as different. */
export function isAlike(before: unknown, after: unknown, budget: Budget): boolean {
  if (Object.is(before, after)) return true;
  if (!isPair(before, after)) return false;
  const keys = keysOf(before as object, budget.left + 1);
  budget.left -= keys.length + 1;
  if (budget.left < 0 || keysOf(after as object, keys.length + 1).length !== keys.length) {
    return false;
  }
  return keys.every((key) =>
    isAlike(fieldOf(before as object, key), fieldOf(after as object, key), budget),
  );
}

/** A copy as deep as `differences` looks. What lies beyond the bounds is shared, not copied. */
export function copyOf(value: unknown, total: Budget): unknown {
  let left = Math.min(total.left, MOST_VALUES);
  const allowed = left;

  function copy(item: unknown, levels: number): unknown {
    if (isCollection(item) && item.size <= left) {
      left -= item.size;
      return item instanceof Map ? new Map(item) : new Set(item);
    }
    if (levels === 0 || !isPlain(item)) return item;
    const keys = keysOf(item, left + 1);
    if (keys.length > left) return item;
    left -= keys.length;
    const made = Array.isArray(item) ? [] : Object.create(null);
    for (const key of keys) made[key] = copy(fieldOf(item, key), levels - 1);
    return made;
  }

  const made = copy(value, MOST_LEVELS);
  total.left -= allowed - left;
  return made;
}
