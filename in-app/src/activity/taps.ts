// The browser reports a touch as delivered before it has made the click, which is what moves the
// focus and presses a button. This knows when one is still due.

import { nextFrame } from "./work";

const SLOP_PX = 15;
/** Longer than the browser waits for a second tap. Disabled controls get no click at all. */
const CLICK_DEADLINE_MS = 350;

let start: Touch | undefined;
let lift: { event: TouchEvent; time: number } | undefined;

export function pendingTap(): boolean {
  if (!lift || lift.event.defaultPrevented) return false;
  return performance.now() - lift.time < CLICK_DEADLINE_MS;
}

export async function tapDelivered() {
  while (pendingTap()) await nextFrame();
}

export function watchTaps() {
  const passive = { capture: true, passive: true };
  const forget = () => {
    start = undefined;
    lift = undefined;
  };
  const press = (event: TouchEvent) => {
    start = event.touches.length === 1 ? event.touches[0] : undefined;
  };
  const release = (event: TouchEvent) => {
    const end = event.changedTouches[0];
    if (!start || !end) return;
    const travel = Math.hypot(end.screenX - start.screenX, end.screenY - start.screenY);
    if (travel < SLOP_PX) lift = { event, time: performance.now() };
  };
  addEventListener("touchstart", press, passive);
  // Not passive, so that the browser holds its acknowledgement until this has run.
  addEventListener("touchend", release, { capture: true, passive: false });
  for (const type of ["click", "contextmenu", "pointercancel"]) {
    addEventListener(type, forget, passive);
  }
}
