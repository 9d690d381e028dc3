// Keeps an account of handlers, state and renders at all times. The app behaves as it would
// without it: every wrapper passes its call on unchanged, and no fiber's value is altered.

import type { FiberRoot } from "../fiber";
import { inBrowser } from "../run";
import { recordCommit } from "./commits";
import { watchDomEvents } from "./dom-events";
import { watchFabricEvents } from "./fabric-events";
import { noteGap } from "./journal";
import { quietly } from "./quietly";
import { endCommit, watchSetters } from "./setters";

export { watchHooks } from "./hooks";

export function startRecording(): void {
  if (inBrowser) watchDomEvents();
}

/** For a root that React mounted before the inspector came. */
export function adoptRoot(root: FiberRoot): void {
  noteGap();
  watchRoot(root);
}

function watchRoot(root: FiberRoot): void {
  watchSetters(root);
  if (!inBrowser) quietly(watchFabricEvents);
}

export function recordWork(root: FiberRoot): void {
  quietly(() => recordCommit(root));
  watchRoot(root);
  endCommit(root);
}
