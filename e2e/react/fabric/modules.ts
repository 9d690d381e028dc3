// The native modules of React Native, of Expo and of common libraries, as far as apps need them to run.

import { expoFetchModule } from "./network.ts";
import type { Engine } from "./runtime.ts";
import type { Surface } from "./surface.ts";

const ABSENT_MODULES =
  /IntersectionObserver|MutationObserver|DevToolsSettings|DevToolsRuntime|Expo|^EX|NativeUnimodule|^UIManager|Blob/;
const ANIMATION_MS = 100;

class Emitter {
  addListener = () => ({ remove() {} });
  removeListener() {}
  removeAllListeners() {}
  emit() {}
}

export function expoGlobal(metroHost: string): object {
  const members = {
    ExpoAsset: { downloadAsync: async (url: string) => url },
    ExpoFontLoader: { getLoadedFonts: () => [], loadAsync: async () => {} },
    ExpoGlassEffect: { isLiquidGlassAvailable: false },
    ExpoKeepAwake: { activate: async () => {}, deactivate: async () => {} },
    ExpoLinking: { getLinkingURL: () => null },
    ExpoRouter: { Material3Color: () => "#000000", Material3DynamicColor: () => "#000000" },
    ExpoUI: {},
    ExponentConstants: { executionEnvironment: "bare", manifest: { scheme: "app" } },
    ExpoFetchModule: expoFetchModule(metroHost),
  };
  const modules = Object.fromEntries(
    Object.entries(members).map(([name, own]) => [name, Object.assign(new Emitter(), own)]),
  );
  const classes = { EventEmitter: Emitter, NativeModule: Emitter, SharedObject: Emitter };
  const getViewConfig = () => ({ validAttributes: {}, directEventTypes: {} });
  return { ...classes, SharedRef: Emitter, modules, getViewConfig };
}

/** `Animated`'s native driver. Nothing moves until an animation ends and React draws its result. */
function animatedModule({ later }: Engine): object {
  const running = new Map<number, (result: object) => void>();
  const end = (id: number, result: object) => {
    const done = running.get(id);
    running.delete(id);
    done?.(result);
  };
  type Config = { toValue: number; iterations: number };
  return {
    startAnimatingNode(id: number, _node: number, config: Config, done: (result: object) => void) {
      running.set(id, done);
      if (config.iterations === -1) return;
      later(() => end(id, { finished: true, value: config.toValue }), ANIMATION_MS);
    },
    stopAnimation: (id: number) => later(() => end(id, { finished: false }), 0),
  };
}

export function turboModules(url: string, surface: Surface, others: object, engine: Engine) {
  const [width, height] = surface.window.size;
  const window = { width, height, scale: 2, fontScale: 1 };
  const reactNativeVersion = { major: 0, minor: 86, patch: 3 };
  const constants: Record<string, object> = {
    AppState: { initialAppState: "active" },
    DeviceInfo: { Dimensions: { window, screen: window } },
    I18nManager: { isRTL: false },
    PlatformConstants: { isTesting: false, osVersion: "18.0", Version: 35, reactNativeVersion },
    RNCSafeAreaContext: { initialWindowMetrics: surface.safeArea },
    SettingsManager: { settings: {} },
    SourceCode: { scriptURL: url },
  };
  const animated = animatedModule(engine);
  const linking = { getInitialURL: async () => null };
  const methods: Record<string, object> = {
    ...others,
    Appearance: { getColorScheme: () => "light" },
    ExceptionsManager: { reportException: (error: Error) => console.error(error.message) },
    IntentAndroid: linking,
    LinkingManager: linking,
    NativeAnimatedModule: animated,
    NativeAnimatedTurboModule: animated,
    NativeDOMCxx: { ...surface.measurements(), linkRootNode: () => surface.root },
    NativeMicrotasksCxx: { queueMicrotask },
    NativePerformanceCxx: {
      now: () => performance.now(),
      timeOrigin: () => performance.timeOrigin,
      getSupportedPerformanceEntryTypes: () => [],
    },
    ReanimatedModule: { installTurboModule: () => true },
  };
  // Every other native method does nothing.
  const get = (module: object, key: string | symbol) =>
    Reflect.get(module, key) ?? (key === "then" || typeof key === "symbol" ? undefined : () => {});
  return (name: string) => {
    const module = { getConstants: () => engine.copyIn(constants[name] ?? {}), ...methods[name] };
    return ABSENT_MODULES.test(name) ? null : new Proxy(module, { get });
  };
}
