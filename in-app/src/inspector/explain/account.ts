// Sums up the journal between two moments.

import type {
  Account,
  ComponentTally,
  HandlerRun,
  HookChange,
  RenderCause,
  Trail,
} from "../protocol";
import type { Component } from "./components";
import { type Change, entriesBetween, type Renders, recordedFrom } from "./journal";
import { unseenChanges } from "./mutations";
import { numberOf, type Trace } from "./traces";

const MOST_HANDLERS = 20;
const MOST_CHANGES = 1_000;
const MOST_TRAILS = 12;
const MOST_SETTERS = 4;
/** A longer trail keeps its first and its last. */
const TRAIL_VALUES = 4;

interface Tally {
  index: number;
  mounts: number;
  renders: number;
  drawn: number;
  ids: Set<number>;
  causes: Map<string, RenderCause>;
}

/** One hook of one instance. */
interface History {
  first: Change;
  setters: Set<Trace>;
  trails: Map<string, Trail>;
}

/** Both are ages of the run. */
export function accountOf(first: number, last: number): Account {
  const tallies = new Map<Component, Tally>();
  const histories = new Map<string, History>();
  const handlers = new Map<string, HandlerRun>();
  const addChange = (change: Change) => {
    tallyOf(tallies, change.component);
    extend(histories, change);
  };
  for (const entry of entriesBetween(first, last)) {
    if (entry.type === "handler") {
      const key = JSON.stringify(entry.owners);
      handlers.set(key, { owners: entry.owners, times: (handlers.get(key)?.times ?? 0) + 1 });
      continue;
    }
    for (const [component, renders] of entry.renders) add(tallyOf(tallies, component), renders);
    entry.changes.forEach(addChange);
  }
  unseenChanges(first, last).forEach(addChange);
  return {
    recordedFrom: recordedFrom(),
    handlers: Array.from(handlers.values()).slice(0, MOST_HANDLERS),
    components: Array.from(tallies, ([component, tally]) => rendersOf(component, tally)),
    changes: merged(Array.from(histories.values()), tallies),
  };
}

function tallyOf(tallies: Map<Component, Tally>, component: Component): Tally {
  let tally = tallies.get(component);
  if (!tally) {
    const counts = { mounts: 0, renders: 0, drawn: 0 };
    tally = { ...counts, index: tallies.size, ids: new Set(), causes: new Map() };
    tallies.set(component, tally);
  }
  return tally;
}

function add(tally: Tally, { mounts, ids, drawn, causes }: Renders): void {
  tally.mounts += mounts;
  tally.renders += ids.length;
  tally.drawn += drawn;
  for (const id of ids) tally.ids.add(id);
  for (const [key, cause] of causes) {
    tally.causes.set(key, { ...cause, count: cause.count + (tally.causes.get(key)?.count ?? 0) });
  }
}

function rendersOf({ name, stack, rendered, hooks }: Component, tally: Tally): ComponentTally {
  const { mounts, renders, drawn, ids, causes } = tally;
  return {
    name,
    stack,
    rendered: rendered ?? numberOf(hooks.find(Boolean)),
    mounts,
    renders,
    needless: renders - drawn,
    instances: ids.size,
    causes: Array.from(causes.values()),
  };
}

function extend(histories: Map<string, History>, change: Change): void {
  const key = [change.kind, change.id, change.position, change.name, change.provider].join();
  const history = histories.get(key) ?? { first: change, setters: new Set(), trails: new Map() };
  histories.set(key, history);
  for (const setter of change.setters) history.setters.add(setter);
  for (const { path, before, after } of change.edits) {
    const trail: Trail = history.trails.get(path) ?? { path, values: [before], changes: 0 };
    if (history.trails.size < MOST_TRAILS) history.trails.set(path, trail);
    if (trail.values.length === TRAIL_VALUES) trail.values.pop();
    trail.values.push(after);
    trail.changes++;
  }
}

/** Instances whose hook went through the same values count as one change. */
function merged(histories: History[], tallies: Map<Component, Tally>): HookChange[] {
  const changes = new Map<string, HookChange>();
  for (const { first, setters, trails } of histories) {
    const { kind, component, position, name, provider } = first;
    const index = tallyOf(tallies, component).index;
    const values = Array.from(trails.values());
    const key = JSON.stringify([kind, index, position, name, provider, values]);
    const known = changes.get(key);
    if (known) known.instances++;
    if (known || changes.size === MOST_CHANGES) continue;
    const stacks = Array.from(setters).slice(0, MOST_SETTERS).map(numberOf);
    changes.set(key, {
      kind,
      component: index,
      hook: first.hook,
      name,
      stack: provider ?? numberOf(component.hooks[position]),
      instances: 1,
      setters: stacks.filter((stack) => stack !== null),
      trails: values,
    });
  }
  return Array.from(changes.values());
}
