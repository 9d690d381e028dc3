// Worklets' native half. As on a device, worklets run in a second runtime, and values are copied
// between the two.

import { createContext, runInContext } from "node:vm";
import { reanimatedGlobals } from "./reanimated.ts";
import type { Engine } from "./runtime.ts";
import type { Surface } from "./surface.ts";

// biome-ignore lint/suspicious/noExplicitAny: a runtime's globals are whatever its scripts define
type Realm = Record<string, any>;
type Copy = (realm: Realm) => unknown;
/** Stands for a value that can be copied into either runtime. */
type Ref = object;

const UI_RUNTIME = 2;

/** Defines the globals that Worklets and Reanimated expect in `app`, the app's own runtime. */
export function installWorklets(app: Realm, surface: Surface, engine: Engine): void {
  const { later } = engine;
  const reanimated = reanimatedGlobals(surface, engine);
  const copies = new WeakMap<Ref, Copy>();
  const refTo = (copy: Copy, ref: Ref = { __serializableRef: true }) => {
    copies.set(ref, copy);
    return ref;
  };
  // biome-ignore lint/suspicious/noExplicitAny: as above
  const read = (ref: Ref | undefined, realm: Realm): any => ref && copies.get(ref)?.(realm);
  const make = (realm: Realm, type: string) => runInContext(type, realm);
  const [appTypes, uiTypes] = [new Map<string, Realm>(), new Map<string, Realm>()];
  /** A realm's own built-in, so that its scripts recognise what is made with it. */
  const builtIn = (realm: Realm, type: string) => {
    const types = realm === app ? appTypes : uiTypes;
    if (!types.has(type)) types.set(type, make(realm, type));
    return types.get(type) as Realm & (new (from?: unknown) => Realm);
  };
  const once = (copy: Copy): Copy => {
    const made = new Map<Realm, unknown>();
    return (realm) => (made.has(realm) ? made : made.set(realm, copy(realm))).get(realm);
  };
  const list = (refs: Ref[], realm: Realm) =>
    builtIn(realm, "Array").from(refs, (ref: Ref) => read(ref, realm));
  const fields = (refs: Record<string, Ref>, realm: Realm) =>
    builtIn(realm, "Object").fromEntries(
      Object.entries(refs).map(([key, ref]) => [key, read(ref, realm)]),
    );
  const same = (value?: unknown) => refTo(() => value);
  const object = (refs: Record<string, Ref>, isKept?: boolean, source?: object): Ref => {
    if (source && copies.has(source)) return source;
    const copy: Copy = (realm) => fields(refs, realm);
    return refTo(isKept ? once(copy) : copy);
  };
  const unpacked = (refs: Record<string, Ref>) =>
    refTo(once((realm) => realm.__valueUnpacker(fields(refs, realm))));
  const onUi = (work: () => unknown) =>
    later(() => {
      work();
      ui.__callMicrotasks?.();
    }, 0);
  const runNow = (worklet: Ref) => read(read(worklet, ui)(), app);
  const shared = new WeakMap<Ref, { value: Ref }>();
  const readShared = (ref: Ref, realm: Realm) => read(shared.get(ref)?.value, realm);

  const proxyFor = (realm: Realm): Realm => ({
    ...Object.fromEntries(
      ["String", "Number", "Boolean", "BigInt", "Undefined", "HostObject", "ArrayBuffer"].map(
        (type) => [`createSerializable${type}`, same],
      ),
    ),
    createSerializableNull: () => same(null),
    createSerializableObject: object,
    createSerializableTurboModuleLike: (refs: Record<string, Ref>) => object(refs),
    createSerializableLEGACY: (refs: Record<string, Ref>, source?: object) =>
      object(refs, false, source),
    createSerializableArray: (refs: Ref[]) => refTo((to) => list(refs, to)),
    createSerializableSet: (refs: Ref[]) => refTo((to) => new (builtIn(to, "Set"))(list(refs, to))),
    createSerializableMap: (keys: Ref[], values: Ref[]) =>
      refTo((to) => {
        const entries = keys.map((key, at) => [read(key, to), read(values[at], to)]);
        return new (builtIn(to, "Map"))(entries);
      }),
    createSerializableRegExp: (source: string, flags: string) => same(new RegExp(source, flags)),
    createSerializableError: (name: string, message: string, stack: string) =>
      same(Object.assign(new Error(message), { name, stack })),
    createSerializableWorklet: unpacked,
    createSerializableInitializer: unpacked,
    createSerializableNonWorkletFunction(original: unknown, name: string) {
      const copy: Copy = (to) =>
        to === realm ? original : refTo(copy, to.__remoteFunctionUnpacker(name));
      return refTo(copy);
    },
    createShareable(host: number, initial: Ref, _now: boolean, forHost: Ref, forGuest: Ref) {
      const copy: Copy = once((to) =>
        to === ui
          ? refTo(copy, ui.__shareableHostUnpacker(read(initial, ui), read(forHost, ui)))
          : app.__shareableGuestUnpacker(host, refTo(copy), read(forGuest, app)),
      );
      return refTo(copy);
    },
    createSynchronizable(value: Ref) {
      const cell = { value };
      const holder = () => {
        const ref = refTo((to) => to.__synchronizableUnpacker(holder()));
        shared.set(ref, cell);
        return ref;
      };
      return holder();
    },
    synchronizableGetDirty: (ref: Ref) => readShared(ref, realm),
    synchronizableGetBlocking: (ref: Ref) => readShared(ref, realm),
    synchronizableSetBlocking: (ref: Ref, value: Ref) =>
      Object.assign(shared.get(ref) ?? {}, { value }),
    synchronizableLock() {},
    synchronizableUnlock() {},
    // Each comes with its location and its source map.
    loadUnpackers(...scripts: string[]) {
      for (const code of scripts.filter((_, at) => at % 3 === 0)) make(ui, `(${code})()`);
    },
    runOnUISync: runNow,
    runOnRuntimeSyncWithId: (_id: number, worklet: Ref) => runNow(worklet),
    scheduleOnUI: (worklets: Ref) => onUi(() => read(worklets, ui).map((run: () => void) => run())),
    scheduleOnRuntimeWithId: (_id: number, worklet: Ref) => onUi(() => read(worklet, ui)()),
    scheduleOnRN: (remote: Ref, values?: Ref) =>
      later(() => read(remote, app)(...(read(values, app) ?? [])), 0),
    handlePromise: (settle: Ref, value: Ref) => later(() => read(settle, app)(read(value, app)), 0),
    getStaticFeatureFlag: () => false,
    setDynamicFeatureFlag() {},
    getUIRuntimeHolder: () => ({}),
    getUISchedulerHolder: () => ({}),
  });

  const ui: Realm = createContext({
    __DEV__: true,
    __RUNTIME_KIND: UI_RUNTIME,
    __RUNTIME_NAME: "UI",
    _WORKLET: true,
    performance,
    _toString: String,
    ...reanimated.ui,
    __nativeRequestAnimationFrame: (draw: (time: number) => void) =>
      later(() => draw(performance.now()), 16),
    _createSerializableSynchronizable: (ref: Ref) => ref,
  });
  make(ui, "globalThis.global = globalThis");
  ui.__workletsModuleProxy = proxyFor(ui);
  for (const [name, create] of Object.entries(ui.__workletsModuleProxy)) {
    if (name.startsWith("createSerializable")) ui[`_${name}`] = create;
  }
  Object.assign(app, reanimated.app);
  app.__workletsModuleProxy = proxyFor(app);
  app._WORKLETS_VERSION_CPP = app._WORKLETS_VERSION_JS;
  Object.defineProperty(app, "_REANIMATED_VERSION_CPP", { get: () => app._REANIMATED_VERSION_JS });
}
