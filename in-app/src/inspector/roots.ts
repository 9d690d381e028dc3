// Finds React's roots and hears of its commits, leaving React DevTools and Fast Refresh working.

import type { Fiber, FiberRoot } from "./fiber";
import { inBrowser } from "./run";

/** What a renderer tells DevTools of itself. */
export interface RendererInternals {
  version?: string;
  currentDispatcherRef?: object;
  getCurrentFiber?(): Fiber | null;
}

export interface Observer {
  /** Before its first render, if the inspector is there by then. */
  onRenderer(renderer: RendererInternals): void;
  /** One that was mounted before the inspector came. */
  onRoot(root: FiberRoot): void;
  onCommit(root: FiberRoot): void;
}

interface Hook {
  renderers?: Map<number, RendererInternals>;
  supportsFiber?: boolean;
  inject?(renderer: RendererInternals): number;
  getFiberRoots?(renderer: number): Set<FiberRoot>;
  onCommitFiberRoot?(renderer: number, root: FiberRoot, ...rest: unknown[]): void;
  onCommitFiberUnmount?(): void;
}

const host = globalThis as { __REACT_DEVTOOLS_GLOBAL_HOOK__?: Hook };
const roots = new Set<FiberRoot>();
let watched: Hook | undefined;

/** React Native installs the real DevTools hook itself, and would not if it found ours. */
export function watchCommits({ onRenderer, onRoot, onCommit }: Observer): void {
  if (inBrowser && !host.__REACT_DEVTOOLS_GLOBAL_HOOK__) {
    host.__REACT_DEVTOOLS_GLOBAL_HOOK__ = minimalHook();
  }
  const hook = host.__REACT_DEVTOOLS_GLOBAL_HOOK__;
  if (!hook || hook === watched) return;
  watched = hook;
  const previous = hook.onCommitFiberRoot;
  hook.onCommitFiberRoot = (renderer, root, ...rest) => {
    previous?.call(hook, renderer, root, ...rest);
    if (root.current.child) roots.add(root);
    else roots.delete(root);
    onCommit(root);
  };
  const inject = hook.inject;
  if (inject) {
    hook.inject = (renderer) => {
      onRenderer(renderer);
      return inject.call(hook, renderer);
    };
  }
  hook.renderers?.forEach(onRenderer);
  adoptMountedRoots(hook);
  roots.forEach(onRoot);
}

function minimalHook(): Hook {
  const renderers = new Map<number, RendererInternals>();
  return {
    renderers,
    supportsFiber: true,
    inject: (renderer) => renderers.set(renderers.size + 1, renderer).size,
    onCommitFiberRoot() {},
    onCommitFiberUnmount() {},
  };
}

function adoptMountedRoots(hook: Hook): void {
  hook.renderers?.forEach((_, id) => {
    for (const root of hook.getFiberRoots?.(id) ?? []) roots.add(root);
  });
  if (!inBrowser) return;
  for (const element of document.querySelectorAll("*")) {
    const key = Object.keys(element).find((name) => name.startsWith("__reactContainer$"));
    const fiber = key && (Reflect.get(element, key) as Fiber | null);
    if (fiber) roots.add(fiber.stateNode as FiberRoot);
  }
}

/** The top fiber of each mounted root, oldest first. */
export function topFibers(): Fiber[] {
  return Array.from(roots, (root) => root.current).filter((fiber) => fiber.child);
}

export function reactVersion(): string | null {
  return Array.from(watched?.renderers?.values() ?? [])[0]?.version ?? null;
}
