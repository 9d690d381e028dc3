// Runs Metro's unmodified native bundle, with React Native's real Fabric renderer, in a Node `vm`.

import { createContext, runInContext } from "node:vm";
import { expoGlobal, turboModules } from "./modules.ts";
import { networkModules } from "./network.ts";
import type { Surface } from "./surface.ts";
import { installWorklets } from "./worklets.ts";

/** What native code needs of the JavaScript engine. */
export interface Engine {
  /** A timer that ends with this run of the app. */
  later(work: () => void, ms: number): number;
  /** Data as the app's own objects, which libraries tell from another context's. */
  copyIn(data: object): object;
}

export interface Runtime {
  global: Record<string, unknown>;
  evaluate(code: string): unknown;
  stop(): void;
}

/** `url` is the bundle's as the device knows it, and may name this computer's LAN address. */
export function startRuntime(
  url: string,
  code: string,
  surface: Surface,
  console: object,
): Runtime {
  const closing = new AbortController();
  const whileRunning =
    (work: (...values: unknown[]) => void) =>
    (...values: unknown[]) =>
      closing.signal.aborted || work(...values);
  const emit = whileRunning((...event) =>
    (global.__rctDeviceEventEmitter as { emit(...event: unknown[]): void }).emit(...event),
  );
  const { hostname, port, pathname } = new URL(url);
  const later = (work: () => void, ms: number) => Number(setTimeout(whileRunning(work), ms));
  const copyIn = (data: object) => run("JSON", "").parse(JSON.stringify(data));
  const engine: Engine = { later, copyIn };
  const network = networkModules(hostname, emit, closing.signal);
  const WorkletsModule = { installTurboModule: () => installWorklets(global, surface, engine) };
  const modules = turboModules(url, surface, { ...network, WorkletsModule }, engine);
  const callable = new Map<string, () => { setup(...values: unknown[]): void }>();
  const run = (code: string, filename: string) => runInContext(code, global, { filename });

  const global: Record<string, unknown> = createContext({
    console,
    expo: expoGlobal(hostname),
    nativeFabricUIManager: surface.manager(engine),
    nativeLoggingHook() {},
    nativeModuleProxy: new Proxy({}, { get: (_, name) => modules(String(name)) }),
    nativePerformanceNow: () => performance.now(),
    globalEvalWithSourceUrl: run,
    RN$Bridgeless: true,
    RN$LegacyInterop_UIManager_getConstants: () => ({}),
    RN$LegacyInterop_UIManager_getConstantsForViewManager: () => null,
    RN$registerCallableModule: callable.set.bind(callable),
    __nativeComponentRegistry__hasComponent: () => true,
    __turboModuleProxy: modules,
    setTimeout: later,
    setInterval: (work: () => void, ms: number) => Number(setInterval(whileRunning(work), ms)),
    requestAnimationFrame: (work: (time: number) => void) =>
      later(() => work(performance.now()), 16),
    cancelAnimationFrame: clearTimeout,
    ...{ clearTimeout, clearInterval, TextEncoder, TextDecoder, atob, btoa },
  });
  // Metro names the script after the host that asked for it, in this form.
  run(`${code}\n//# sourceURL=${url.replace("?", "//&")}`, url);
  run("RN$AppRegistry.runApplication('main', { rootTag: 1, initialProps: {}, fabric: true })", "");
  const platform = /platform=(\w+)/.exec(url)?.[1];
  callable.get("HMRClient")?.().setup(platform, pathname.slice(1), hostname, port, true, "http");
  return { global, evaluate: (code) => run(code, ""), stop: () => closing.abort() };
}
