// While a server has stubs, each request is held until the server says what becomes of it.

import type { Interception, Verdict } from "../../generated/protocol";
import { inBrowser } from "../run";

/** A native app outlives its server, and must then get its network back. */
const SERVER_GONE_MS = 10_000;
const NONE: Interception = { holds: false, offline: false };

const held = new Map<string, (verdict: Verdict) => void>();
const offlineListeners: (() => void)[] = [];
let interception = NONE;
let timers: Pick<typeof globalThis, "setTimeout" | "clearTimeout">;

/** Before a web device wraps them, so that ours do not count as the app's work. */
export function keepTimers(): void {
  timers = { setTimeout: setTimeout.bind(globalThis), clearTimeout: clearTimeout.bind(globalThis) };
}

/** Gives the function that cancels it. */
export function after(milliseconds: number, work: () => void): () => void {
  const timer = timers.setTimeout(work, milliseconds);
  return () => timers.clearTimeout(timer);
}

/** A server's verdicts reach the top frame only. */
export function isHolding(): boolean {
  return interception.holds && (!inBrowser || window === window.top);
}

export function isOffline(): boolean {
  return interception.offline;
}

export function onOffline(listener: () => void): void {
  offlineListeners.push(listener);
}

export function intercept(wanted: Interception): void {
  const hasSwitched = wanted.offline !== interception.offline;
  interception = wanted;
  if (!hasSwitched) return;
  if (wanted.offline) for (const listener of offlineListeners) listener();
  if (!inBrowser) return;
  // Libraries pause their queries by these, and resume them.
  if (wanted.offline)
    Object.defineProperty(navigator, "onLine", { value: false, configurable: true });
  else Reflect.deleteProperty(navigator, "onLine");
  dispatchEvent(new Event(wanted.offline ? "offline" : "online"));
}

/** Calls `proceed` once, after the verdict's delay. */
export function hold(key: string, proceed: (verdict: Verdict) => void): void {
  const abandon = () => {
    intercept(NONE);
    release(key, { delayMs: 0, outcome: { type: "pass" } });
  };
  const keepWaiting = inBrowser ? undefined : after(SERVER_GONE_MS, abandon);
  held.set(key, (verdict) => {
    keepWaiting?.();
    after(verdict.delayMs, () => proceed(verdict));
  });
}

export function release(key: string, verdict: Verdict): void {
  held.get(key)?.(verdict);
  held.delete(key);
}
