// Puts the inspector on the global object, once.
//
// It is evaluated without Babel, in Hermes too: so no classes, no async functions, and no closure
// that outlives a turn of the loop whose variable it captures.

import { dom } from "./dom";
import { fabric, hasFabric } from "./fabric";
import { listeners, notify, wellFormedJson } from "./notices";
import { ownersAt, ownersOf } from "./owners";
import {
  type Inspector,
  PROTOCOL_VERSION,
  type Query,
  type Reply,
  type Request,
  type WorkRequest,
} from "./protocol";
import { watchRequests } from "./requests";
import { reactVersion, topFibers, watchCommits } from "./roots";
import { inBrowser, run, watchChunks, watchRefreshes } from "./run";
import { noteSecureFields } from "./secure";
import { adoptElements, stacks, watchElements } from "./stacks";
import { readRows } from "./tree";
import { noteCommit, recentWork } from "./work";

// The version is in the name, so that an app's older bridge and a newer server can share a runtime.
const GLOBAL = `__agentSimulatorInspector${PROTOCOL_VERSION}`;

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
  noteSecureFields(topFibers);
  announce();
  return inspector;
}

/** Repeated, because the inspector may start before React's hook and Metro's runtime exist. */
function watch(): void {
  watchRefreshes();
  watchCommits(() => {
    watchRefreshes();
    noteCommit();
    noteSecureFields(topFibers);
    if (awaited) {
      awaited = false;
      announce();
    }
  });
}

function announce(): void {
  notify({ type: "commit", run: run.id });
}

function answer(json: string): string {
  const request = JSON.parse(json) as Request | WorkRequest;
  watch();
  const first = topFibers()[0]?.child;
  // A web device follows its page's requests by itself.
  if (first && !inBrowser) watchRequests();
  if (request.type === "work") return JSON.stringify(recentWork(request.within));
  let found: Pick<Reply, "rows" | "owners" | "usage" | "error">;
  try {
    found = look(request);
  } catch (error) {
    found = { error: error instanceof Error ? error.message : String(error) };
  }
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
  return wellFormedJson(reply);
}

function look(query: Query): Pick<Reply, "rows" | "owners" | "usage"> {
  if (query.type === "status") return {};
  const tops = topFibers();
  if (!inBrowser && tops.length > 0 && !hasFabric()) {
    throw new Error("the app uses React Native's old architecture, which cannot be measured");
  }
  const renderer = inBrowser ? dom : fabric;
  if (query.type === "point") return ownersAt(renderer, tops, query.x, query.y);
  if (query.type === "component") return ownersOf(renderer, tops, query.id);
  awaited = true;
  return { rows: readRows(renderer, tops) };
}
