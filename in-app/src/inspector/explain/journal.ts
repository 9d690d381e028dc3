// What has happened lately, as counts and text. It holds no fiber and no value of the app's.

import type { ChangeKind, HandlerOwner, HookKind, RenderCause } from "../protocol";
import { run } from "../run";
import type { Component } from "./components";
import type { Edit } from "./edits";
import type { Trace } from "./traces";

/** In components, instances and edits. An animation that renders every frame fills it in a minute. */
const CAPACITY = 50_000;

/** One kind of component in one commit. */
export interface Renders {
  mounts: number;
  /** The instances that rendered again. */
  ids: number[];
  /** How many of those changed what is drawn. */
  drawn: number;
  /** By kind and name. */
  causes: Map<string, RenderCause>;
}

export interface Change {
  kind: ChangeKind;
  component: Component;
  id: number;
  hook: HookKind;
  /** A hook's place in React's list. */
  position: number;
  /** A context's name, or a hook's number among those that hold state. */
  name: string;
  /** The stack of a context's provider. */
  provider: number | null;
  setters: Trace[];
  edits: Edit[];
}

export type Entry =
  | { type: "commit"; renders: Map<Component, Renders>; changes: Change[] }
  | { type: "handler"; owners: HandlerOwner[] };

let entries: { at: number; weight: number; entry: Entry }[] = [];
let total = 0;
let from = 0;

export function record(entry: Entry): void {
  const weight = weightOf(entry);
  entries.push({ at: run.age(), weight, entry });
  total += weight;
  if (total <= CAPACITY) return;
  // A quarter goes at once, so that the list is seldom copied.
  let dropped = 0;
  for (const oldest of entries) {
    if (total <= CAPACITY * 0.75) break;
    total -= oldest.weight;
    from = oldest.at + 1;
    dropped++;
  }
  entries = entries.slice(dropped);
}

function weightOf(entry: Entry): number {
  if (entry.type === "handler") return entry.owners.length + 1;
  let weight = 1;
  for (const { ids } of entry.renders.values()) weight += 2 + (ids.length >> 4);
  for (const { edits } of entry.changes) weight += 1 + edits.length;
  return weight;
}

/** The age of the run from which nothing is missing. */
export function recordedFrom(): number {
  return from;
}

/** Says that React has worked unobserved until now. */
export function noteGap(): void {
  from = run.age();
}

export function entriesBetween(first: number, last: number): Entry[] {
  return entries.filter(({ at }) => at >= first && at <= last).map(({ entry }) => entry);
}
