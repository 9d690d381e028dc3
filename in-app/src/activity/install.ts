// Watches the work that input sets off in a web page, so that the server waits for exactly that.
// It runs before the page's own scripts, and watches the top frame only.

import { steadyCaret } from "./caret";
import { forgetCauses, watchInput } from "./cause";
import { motion, revision, roots, takeScrolled, watchChanges } from "./changes";
import { makeDialogLoopsEndable } from "./dialog-loops";
import { isDormant, watchUnfollowedWork } from "./dormancy";
import { firstFrames, isDrawing } from "./first-frames";
import { hasRedrawn, markDrawing } from "./redraws";
import { forgetSlices, takePosted, watchSlices } from "./slices";
import { startupStage, watchStartup } from "./startup";
import { hasRestyled, markStyles, watchStyles } from "./styles";
import { pendingTap, tapDelivered, watchTaps } from "./taps";
import { forgetWork, nextFrame, pendingWork, takeEnded, watchWork } from "./work";

type Pending = { requests: number; timers: number; animations: number; busy: boolean };

const STARTING_FRAMES = 3;

let animationsAtMark = new WeakSet<Animation>();
let fontsAtMark = new WeakSet<FontFace>();

/** An icon shows nothing until its font has come. */
const loadingFonts = () => [...document.fonts].filter(({ status }) => status === "loading");

function mark() {
  forgetCauses();
  forgetWork();
  forgetSlices();
  markDrawing();
  markStyles(roots());
  animationsAtMark = new WeakSet(motion().animations);
  fontsAtMark = new WeakSet(loadingFonts());
}

function pending(): Pending {
  const { animations, scrolling } = motion();
  const begun = animations.filter((animation) => !animationsAtMark.has(animation));
  const work = pendingWork();
  return {
    requests: work.request + loadingFonts().filter((font) => !fontsAtMark.has(font)).length,
    timers: work.timer + Number(pendingTap()),
    animations: work.frame + begun.length + Number(scrolling),
    busy: false,
  };
}

/** Resolves after a whole frame in which nothing was pending, or at the limit with what is. */
async function settle(limitMs: number): Promise<Pending> {
  const deadline = performance.now() + limitMs;
  const isIdle = (work: Pending) => work.requests + work.timers + work.animations === 0;
  for (;;) {
    takeProgress();
    const before = pending();
    await nextFrame();
    const after = pending();
    const hasProgressed = takeProgress();
    if (isIdle(before) && isIdle(after) && !hasProgressed) return after;
    if (performance.now() < deadline) continue;
    // Work that comes in short bursts may have nothing open at this instant.
    return [after, before].find((work) => !isIdle(work)) ?? { ...after, busy: true };
  }
}

/** Whether counted work went on since the last call. */
function takeProgress(): boolean {
  return [takeEnded(), takePosted(), takeScrolled()].includes(true);
}

/** What a tap has set off may not move until its click has come and a frame is drawn. */
async function revisionOnceBegun() {
  if (!isDrawing) return revision();
  await tapDelivered();
  const isStarting = () => motion().animations.some((animation) => animation.pending);
  for (let frames = 0; frames < STARTING_FRAMES && isStarting(); frames++) await nextFrame();
  return revision();
}

/** Touches are given in CSS pixels, so the server must know how far the page is zoomed. */
function reportZoom(drawn: Promise<void>) {
  const viewport = window.visualViewport as VisualViewport;
  const server = window as { __agentSimulatorZoom?: (scale: string) => void };
  const report = () => server.__agentSimulatorZoom?.(String(viewport.scale));
  viewport.addEventListener("resize", report);
  addEventListener("DOMContentLoaded", report);
  addEventListener("pageshow", report);
  // A sandboxed page calls no listener.
  void drawn.then(report);
}

// A frame of the same site shares the thread, so its loop would block the page too.
makeDialogLoopsEndable();

if (window === window.top && !("__agentSimulatorActivity" in window)) {
  const activity = {
    mark,
    settle,
    revision: revisionOnceBegun,
    hasRedrawn: () => hasRedrawn() || hasRestyled(roots()),
    isDormant,
    startupStage,
    tapDelivered,
    firstFrames: firstFrames(),
  };
  Object.defineProperty(window, "__agentSimulatorActivity", { value: activity });
  watchInput();
  watchWork();
  watchUnfollowedWork();
  watchSlices();
  watchStartup();
  watchStyles();
  watchChanges();
  watchTaps();
  reportZoom(activity.firstFrames);
  steadyCaret();
}
