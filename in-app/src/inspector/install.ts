// Puts the inspector on the global object, once.
//
// It is evaluated without Babel, in Hermes too: so no classes, no async functions, and no closure
// that outlives a turn of the loop whose variable it captures.

import { dom } from "./dom";
import { fabric, hasFabric } from "./fabric";
import { ownersAt, ownersOf } from "./owners";
import {
  type Inspector,
  type Notice,
  PROTOCOL_VERSION,
  type Query,
  type Reply,
  type Request,
} from "./protocol";
import { reactVersion, topFibers, watchCommits } from "./roots";
import { inBrowser, run, watchChunks, watchRefreshes } from "./run";
import { adoptElements, stacks, watchElements } from "./stacks";
import { readRows } from "./tree";

// The version is in the name, so that an app's older bridge and a newer server can share a runtime.
const GLOBAL = `__agentSimulatorInspector${PROTOCOL_VERSION}`;
const BINDING = "__agentSimulatorNotify";

const listeners: Inspector["listeners"] = [];
/** A commit is announced only if the tree has been read since the last announcement. */
let awaited = true;

export function install(): Inspector {
  const installed = Reflect.get(globalThis, GLOBAL) as Inspector | undefined;
  if (installed) return installed;
  const inspector = { answer, listeners };
  Object.defineProperty(globalThis, GLOBAL, { value: inspector });
  watchElements();
  watchChunks();
  watch();
  topFibers().forEach(adoptElements);
  announce();
  return inspector;
}

/** Repeated, because the inspector may start before React's hook and Metro's runtime exist. */
function watch(): void {
  watchRefreshes();
  watchCommits(() => {
    watchRefreshes();
    if (awaited) {
      awaited = false;
      announce();
    }
  });
}

function announce(): void {
  const notice: Notice = { type: "commit", run: run.id };
  const binding = Reflect.get(globalThis, BINDING) as Inspector["listeners"][0] | undefined;
  for (const listener of binding ? [binding, ...listeners] : listeners) {
    try {
      listener(JSON.stringify(notice));
    } catch {
      // A debugger that has left must not break the app's commit.
    }
  }
}

function answer(json: string): string {
  const request = JSON.parse(json) as Request;
  watch();
  let found: Pick<Reply, "rows" | "owners" | "error">;
  try {
    found = look(request);
  } catch (error) {
    found = { error: error instanceof Error ? error.message : String(error) };
  }
  const first = topFibers()[0]?.child;
  const firstStack = request.run === run.id ? request.known : 0;
  const reply: Reply = {
    version: PROTOCOL_VERSION,
    run: run.id,
    age: run.age(),
    refreshed: run.refreshed,
    chunks: run.chunks,
    react: {
      version: reactVersion(),
      mounted: !!first,
      recordsStacks: !!first && "_debugStack" in first,
    },
    firstStack,
    stacks: stacks.slice(firstStack),
    ...found,
  };
  // Cutting text can split a surrogate pair, whose escaped half a strict parser refuses.
  return JSON.stringify(reply).replace(/\\(\\|ud[89a-f][0-9a-f]{2})/g, (whole, escaped) =>
    escaped === "\\" ? whole : "\ufffd",
  );
}

function look(query: Query): Pick<Reply, "rows" | "owners"> {
  if (query.type === "status") return {};
  const tops = topFibers();
  if (!inBrowser && tops.length > 0 && !hasFabric()) {
    throw new Error("the app uses React Native's old architecture, which cannot be measured");
  }
  const renderer = inBrowser ? dom : fabric;
  if (query.type === "point") return { owners: ownersAt(renderer, tops, query.x, query.y) };
  if (query.type === "component") return { owners: ownersOf(renderer, tops, query.id) };
  awaited = true;
  return { rows: readRows(renderer, tops) };
}
