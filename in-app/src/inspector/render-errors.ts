// Tells React's kinds of error apart, by the handler of its root that each one goes to.

import type { Fault } from "../generated/protocol";
import { handling, takeLoggedError, tell } from "./console";
import { type Fiber, type FiberRoot, Tag } from "./fiber";
import { inBrowser } from "./run";

const HANDLERS = {
  onUncaughtError: "uncaught",
  onCaughtError: "caught",
  onRecoverableError: "recovered",
} as const;
/** React's flag on a boundary that took over in this render. */
const DID_CAPTURE = 128;

const watched = new WeakSet<FiberRoot>();

/** For each commit. React calls `onRecoverableError` after this, and the other two before. */
export function noteRenderErrors(root: FiberRoot): void {
  const logged = takeLoggedError();
  // A root is first seen at its first commit, and React 18 has no such handler.
  const wasHeard = watched.has(root) && "onCaughtError" in root;
  if (logged && !wasHeard) {
    if (hasBoundaryThatCaught(root.current)) tell(logged, "caught");
    else if (!inBrowser && !root.current.child && didCapture(root.current.flags)) {
      tell(logged, "uncaught");
    }
  }
  watchRenderErrors(root);
}

export function watchRenderErrors(root: FiberRoot): void {
  if (watched.has(root)) return;
  watched.add(root);
  Object.entries(HANDLERS).forEach(([name, fault]) => {
    const original = Reflect.get(root, name);
    if (typeof original !== "function") return;
    Reflect.set(root, name, (error: unknown, ...rest: unknown[]) =>
      handleOnce(error, fault, () => original(error, ...rest)),
    );
  });
}

/** React DOM passes errors to the page's `reportError`, which a debugger takes for uncaught. */
function handleOnce(error: unknown, fault: Fault, handle: () => void): void {
  const keepFromDebugger = (event: ErrorEvent) => {
    if (event.error === error) event.preventDefault();
  };
  if (inBrowser) addEventListener("error", keepFromDebugger);
  try {
    handling(error, fault, handle);
  } finally {
    if (inBrowser) removeEventListener("error", keepFromDebugger);
  }
}

function didCapture(flags: number): boolean {
  return (flags & DID_CAPTURE) !== 0;
}

function hasBoundaryThatCaught(top: Fiber): boolean {
  const waiting = [top];
  for (let fiber = waiting.pop(); fiber; fiber = waiting.pop()) {
    if (fiber.tag === Tag.class && didCapture(fiber.flags)) return true;
    if (fiber.sibling) waiting.push(fiber.sibling);
    if (fiber.child && didCapture(fiber.subtreeFlags)) waiting.push(fiber.child);
  }
  return false;
}
