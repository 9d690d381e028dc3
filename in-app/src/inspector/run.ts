// One run of the app, from a load to the next: when it began, and which code has arrived since.

interface MetroGlobals {
  __BUNDLE_START_TIME__?: number;
  __accept?: (...update: unknown[]) => unknown;
  nativePerformanceNow?: () => number;
  nativeFabricUIManager?: unknown;
}

const metro = globalThis as MetroGlobals;

/** React Native has no `document`, though some libraries define a partial one. */
export const inBrowser =
  typeof document !== "undefined" &&
  typeof document.elementFromPoint === "function" &&
  !metro.nativeFabricUIManager;

function startTime(): number {
  if (inBrowser) return performance.timeOrigin;
  const now = metro.nativePerformanceNow ? metro.nativePerformanceNow() : Date.now();
  return Date.now() - (now - (metro.__BUNDLE_START_TIME__ ?? now));
}

const started = startTime();
// Held now, because an app's tests or mocks may replace the clock.
const now = Date.now;

export const run = {
  id: `${started.toString(36)}-${Math.random().toString(36).slice(2)}`,
  started,
  refreshed: 0,
  chunks: [] as [string, number][],
  age: () => Math.max(0, now() - started),
};

let watchingRefreshes = false;

/** Metro's runtime passes each hot module to `__accept`, which exists once the bundle runs. */
export function watchRefreshes(): void {
  const accept = metro.__accept;
  if (watchingRefreshes || !accept) return;
  watchingRefreshes = true;
  metro.__accept = (...update) => {
    run.refreshed = run.age();
    return accept(...update);
  };
}

export function watchChunks(): void {
  if (!inBrowser) return;
  new PerformanceObserver((list) => {
    for (const entry of list.getEntriesByType("resource") as PerformanceResourceTiming[]) {
      if (entry.initiatorType !== "script" && /\.bundle\?.*modulesOnly=true/.test(entry.name)) {
        run.chunks.push([entry.name, entry.startTime]);
      }
    }
  }).observe({ type: "resource", buffered: true });
}
