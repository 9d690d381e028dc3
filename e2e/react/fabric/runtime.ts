// Runs Metro's unmodified native bundle, with React Native's real Fabric renderer, in a Node `vm`.

import { createContext, runInContext } from "node:vm";
import type { Surface } from "./layout.ts";
import { expoFetchModule, networkModules } from "./network.ts";

const ABSENT_MODULES =
  /IntersectionObserver|MutationObserver|DevToolsSettings|DevToolsRuntime|Expo|^EX|NativeUnimodule|^UIManager|Blob/;

export interface Runtime {
  global: Record<string, unknown>;
  evaluate(code: string): unknown;
  stop(): void;
}

class Emitter {
  addListener = () => ({ remove() {} });
  removeListener() {}
  removeAllListeners() {}
  emit() {}
}

function expoGlobal(metroHost: string): object {
  const ExpoFetchModule = expoFetchModule(metroHost);
  const modules = { ExpoAsset: new Emitter(), ExponentConstants: new Emitter(), ExpoFetchModule };
  const classes = { EventEmitter: Emitter, NativeModule: Emitter, SharedObject: Emitter };
  return { ...classes, SharedRef: Emitter, modules };
}

function turboModules(url: string, surface: Surface, network: object) {
  const { width, height } = surface.root.props;
  const window = { width, height, scale: 2, fontScale: 1 };
  const reactNativeVersion = { major: 0, minor: 86, patch: 3 };
  const constants: Record<string, object> = {
    AppState: { initialAppState: "active" },
    DeviceInfo: { Dimensions: { window, screen: window } },
    I18nManager: { isRTL: false },
    PlatformConstants: { isTesting: false, osVersion: "18.0", Version: 35, reactNativeVersion },
    SettingsManager: { settings: {} },
    SourceCode: { scriptURL: url },
  };
  const methods: Record<string, object> = {
    ...network,
    Appearance: { getColorScheme: () => "light" },
    ExceptionsManager: { reportException: (error: Error) => console.error(error.message) },
    NativeDOMCxx: { getBoundingClientRect: surface.boxOf, linkRootNode: () => surface.root },
    NativeMicrotasksCxx: { queueMicrotask },
    NativePerformanceCxx: {
      now: () => performance.now(),
      timeOrigin: () => performance.timeOrigin,
      getSupportedPerformanceEntryTypes: () => [],
    },
  };
  // Every other native method does nothing.
  const get = (module: object, key: string | symbol) =>
    Reflect.get(module, key) ?? (key === "then" || typeof key === "symbol" ? undefined : () => {});
  return (name: string) => {
    const module = { getConstants: () => constants[name] ?? {}, ...methods[name] };
    return ABSENT_MODULES.test(name) ? null : new Proxy(module, { get });
  };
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
  const modules = turboModules(url, surface, networkModules(hostname, emit, closing.signal));
  const callable = new Map<string, () => { setup(...values: unknown[]): void }>();
  const run = (code: string, filename: string) => runInContext(code, global, { filename });

  const global: Record<string, unknown> = createContext({
    console,
    expo: expoGlobal(hostname),
    nativeFabricUIManager: surface.manager(),
    nativeLoggingHook() {},
    nativeModuleProxy: new Proxy({}, { get: (_, name) => modules(String(name)) }),
    nativePerformanceNow: () => performance.now(),
    globalEvalWithSourceUrl: run,
    RN$Bridgeless: true,
    RN$registerCallableModule: callable.set.bind(callable),
    __nativeComponentRegistry__hasComponent: () => true,
    __turboModuleProxy: modules,
    setTimeout: (work: () => void, ms: number) => Number(setTimeout(whileRunning(work), ms)),
    setInterval: (work: () => void, ms: number) => Number(setInterval(whileRunning(work), ms)),
    requestAnimationFrame: (work: () => void) =>
      setTimeout(whileRunning(work), 16, performance.now()),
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
