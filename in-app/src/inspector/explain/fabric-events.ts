// Sees a native app's events before React does, through the emitter that React Native keeps for
// monitoring tools.

import { descend, type Fiber, isHost, propsOf } from "../fiber";
import { exportsOf } from "../modules";
import { topFibers } from "../roots";
import { wasEverSecure } from "../secure";
import { noteSecret } from "./edits";
import { noteHandler, watchPresses } from "./handlers";
import { quietly } from "./quietly";

/** Loaded at the first event otherwise. It only makes an emitter, so it can be loaded early. */
const EMITTER = "Libraries/Core/RawEventEmitter.js";
const DIRECT = ["Change", "SubmitEditing", "Refresh", "RequestClose"] as const;

interface NativeEvent {
  /** The view's tag. */
  target?: number;
  text?: unknown;
}

interface Emitter {
  addListener(type: string, listener: (event: { nativeEvent?: NativeEvent }) => void): unknown;
}

let isWatching = false;

/** Call it once the app has rendered. */
export function watchFabricEvents(): void {
  if (isWatching) return;
  isWatching = true;
  const emitter = (exportsOf(EMITTER) as { default: Emitter }).default;
  const listen = (name: string, heard: (target: Fiber, event: NativeEvent) => void) =>
    emitter.addListener(`top${name}`, ({ nativeEvent }) => {
      const target = hostWithTag(nativeEvent?.target);
      if (target && nativeEvent) quietly(() => heard(target, nativeEvent));
    });
  listen("TouchStart", watchPresses);
  listen("Click", watchPresses);
  DIRECT.forEach((name) => {
    listen(name, (target, { text }) => {
      if (wasEverSecure(target)) noteSecret(text);
      const handler = propsOf(target)[`on${name}`];
      if (handler) noteHandler(target, `on${name}`, handler);
    });
  });
}

function hostWithTag(tag: number | undefined): Fiber | null {
  let found: Fiber | null = null;
  const visit = (fiber: Fiber) => {
    const instance = isHost(fiber) && (fiber.stateNode as { canonical?: { nativeTag: number } });
    if (instance && instance.canonical?.nativeTag === tag) found = fiber;
    return found ? undefined : true;
  };
  if (tag !== undefined) for (const top of topFibers()) descend(top, true, visit);
  return found;
}
