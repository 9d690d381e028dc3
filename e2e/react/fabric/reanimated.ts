// Reanimated's native half. It sets animated props outside React, and hands them to React once they
// have settled. Gestures, layout animations and CSS animations are never delivered.

import type { Props, ShadowNode } from "./nodes.ts";
import type { Engine } from "./runtime.ts";
import type { Surface } from "./surface.ts";

const SETTLING_MS = 1000;

interface Operation {
  shadowNodeWrapper: ShadowNode;
  updates: Props;
}

/** The globals that it defines in the app's runtime, and in the one where worklets run. */
export function reanimatedGlobals(surface: Surface, { copyIn }: Engine) {
  const unsettled = new Map<number, { styleProps: Props; changed: number }>();

  function _updateProps(operations: Operation[]): void {
    for (const { shadowNodeWrapper, updates } of operations) {
      const styleProps = { ...unsettled.get(shadowNodeWrapper.tag)?.styleProps, ...updates };
      unsettled.set(shadowNodeWrapper.tag, { styleProps, changed: performance.now() });
    }
    surface.setNativeProps(operations.map((it) => [it.shadowNodeWrapper, it.updates]));
  }

  const methods = {
    getStaticFeatureFlag: (name: string) => name === "FORCE_REACT_RENDER_FOR_SETTLED_ANIMATIONS",
    getSettledUpdates() {
      const settled = [...unsettled].filter(
        ([, it]) => performance.now() - it.changed > SETTLING_MS,
      );
      for (const [tag] of settled) unsettled.delete(tag);
      return copyIn(settled.map(([viewTag, { styleProps }]) => ({ viewTag, styleProps })));
    },
  };
  const get = (known: object, name: string) => Reflect.get(known, name) ?? (() => {});
  return {
    app: { __reanimatedModuleProxy: new Proxy(methods, { get }) },
    ui: {
      _updateProps,
      _getAnimationTimestamp: () => performance.now(),
      _maybeFlushUIUpdatesQueue() {},
    },
  };
}
