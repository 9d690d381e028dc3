// Says what keeps a new document from taking input. Spinners, polling and animations do not.

import { hasDelayedCommit, isHydrating, reactRoots } from "./hydration";
import { isSlicingThrough } from "./slices";
import { nextFrame, pendingWork } from "./work";

/** `starting` is certain. `working` is what a starting app does, though others may do it too. */
type Stage = "starting" | "working" | "ready";

/** A run of slices that begins in the first frame only shows as one in the second. */
const QUIET_FRAMES = 2;

const ranScripts = new WeakSet<EventTarget>();

export async function startupStage(): Promise<Stage> {
  for (let frame = 0; frame < QUIET_FRAMES; frame++) {
    const isSlicing = await isSlicingThrough(nextFrame);
    const roots = reactRoots();
    if (roots.some(isHydrating)) return "starting";
    if (isSlicing || roots.some(hasDelayedCommit) || hasScriptToRun() || isBlankForNow()) {
      return "working";
    }
  }
  return "ready";
}

/** A large bundle is compiled for a while after it has arrived. */
function hasScriptToRun(): boolean {
  const hasArrived = (script: HTMLScriptElement) =>
    performance.getEntriesByName(script.src, "resource").length > 0;
  return [...document.scripts].some((script) => !ranScripts.has(script) && hasArrived(script));
}

/** Many apps draw nothing until their fonts or their saved session have loaded. */
function isBlankForNow(): boolean {
  const { request, timer } = pendingWork();
  if (request + timer === 0 && document.fonts.status !== "loading") return false;
  const drawn = "img, svg, canvas, video, iframe, input, textarea, button, [role]";
  // biome-ignore lint/performance/useDomNodeTextContent: scripts and hidden text must not count
  return !document.body?.innerText.trim() && !document.body?.querySelector(drawn);
}

export function watchStartup() {
  const note = ({ target }: Event) => target && ranScripts.add(target);
  for (const type of ["load", "error"]) document.addEventListener(type, note, true);
}
